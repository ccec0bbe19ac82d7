"""A dataset cut into a sequence of tasks with fixed splits."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from ebbing_engine.arrays import Flags, Ids
from ebbing_engine.data.graph import SPLIT_TYPE, TRIPLE, Graph
from ebbing_engine.errors import InputError

NEVER = 2**15 - 1  # the first task of a name that occurs only in background graphs


class Benchmark(Graph):
    """Its facts also have `task` (from 1) and `split`, and are sorted by the two.

    Entities and relations are numbered in the order in which tasks bring them, so those of tasks
    1..i are always a prefix. Names that only background graphs use come last.
    """

    @classmethod
    def assemble(
        cls,
        source: Graph,
        facts: pd.DataFrame,
        tasks: int,
        needs: Sequence[str] = ("train", "test"),
    ) -> Self:
        """Make a benchmark of `facts`, which use the ids of `source` and have a task and split."""
        facts = facts.filter([*TRIPLE, "time", "task", "split"])
        facts = facts.astype({"task": np.int16, "split": SPLIT_TYPE})
        facts = facts.sort_values(["task", "split"], kind="stable", ignore_index=True)
        _refuse_empty_tasks(facts, tasks, needs)
        kept = []
        for names, columns in ((source.entities, TRIPLE[::2]), (source.relations, TRIPLE[1:2])):
            first = _first_tasks(facts, columns, len(names))
            order = np.argsort(first, kind="stable")[: (first <= NEVER).sum()]
            renumbered = np.empty(len(names), dtype=np.int32)
            renumbered[order] = np.arange(len(order))
            facts[columns] = renumbered[facts[columns].to_numpy()]
            kept.append(names.take(order))
        return cls(facts, *kept)

    @cached_property
    def tasks(self) -> int:
        return int(self.facts["task"].iloc[-1])

    def positions(self, task: int, split: str) -> Ids:
        """Where one split of one task lies in `facts`."""
        section = (task - 1) * len(SPLIT_TYPE.categories) + list(SPLIT_TYPE.categories).index(split)
        return np.arange(self._sections[section], self._sections[section + 1])

    def triples(self, positions: Ids) -> Ids:
        """Head, relation and tail ids [facts, 3]."""
        return self.facts[TRIPLE].iloc[positions].to_numpy(np.int64)

    @cached_property
    def entity_first_task(self) -> Ids:
        return _first_tasks(self.facts, ["head", "tail"], len(self.entities))

    @cached_property
    def relation_first_task(self) -> Ids:
        return _first_tasks(self.facts, ["relation"], len(self.relations))

    @cached_property
    def uses(self) -> dict[str, Ids]:
        """How many of the tasks' facts have each `entity`, and each `relation`."""
        own = self.facts.loc[self.facts["split"] != "background", TRIPLE].to_numpy()
        return {"entity": np.bincount(own[:, ::2].ravel()), "relation": np.bincount(own[:, 1])}

    def entities_until(self, task: int) -> int:
        """How many entities tasks 1..task have between them."""
        return int(np.searchsorted(self.entity_first_task, task, side="right"))

    def relations_until(self, task: int) -> int:
        return int(np.searchsorted(self.relation_first_task, task, side="right"))

    @cached_property
    def novel(self) -> Flags:
        """For each fact: is its triple in no training split and no background graph?"""
        return ~self.occurs_in("train", "background")

    def occurs_in(self, *splits: str) -> Flags:
        """For each fact: does any task have its triple in one of `splits`?"""
        keys = pd.Series(self.triple_keys())
        return keys.isin(keys[self.facts["split"].isin(splits)]).to_numpy()

    @cached_property
    def _sections(self) -> Ids:
        splits = len(SPLIT_TYPE.categories)
        section = (self.facts["task"] - 1) * splits + self.facts["split"].cat.codes
        return np.searchsorted(section.to_numpy(), np.arange(self.tasks * splits + 1))


def _first_tasks(facts: pd.DataFrame, columns: list[str], names: int) -> Ids:
    task = np.where(facts["split"] == "background", NEVER, facts["task"].to_numpy(np.int64))
    first = np.full(names, NEVER + 1)
    for column in columns:
        np.minimum.at(first, facts[column].to_numpy(), task)
    return first


def _refuse_empty_tasks(facts: pd.DataFrame, tasks: int, needs: Sequence[str]) -> None:
    for split in needs:
        empty = np.setdiff1d(
            np.arange(1, tasks + 1), facts["task"][facts["split"] == split].unique()
        )
        if len(empty):
            size = ((facts["task"] == empty[0]) & (facts["split"] != "background")).sum()
            raise InputError(
                f"Task {empty[0]} would have nothing to {split} on: this cut gives it {size} "
                f"fact{'' if size == 1 else 's'}. Ask for fewer tasks or cut another way.",
                "tasks",
            )
