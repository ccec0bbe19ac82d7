"""Queries, and the index of their true answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ebbing_engine.arrays import Flags, Ids, spans
from ebbing_engine.data.benchmark import Benchmark

ANCHOR_BITS = 32


@dataclass(frozen=True)
class Queries:
    """Facts with one entity hidden. Every field is [queries]."""

    anchor: Ids
    relation: Ids
    asks_head: Flags
    answer: Ids

    @classmethod
    def of(cls, triples: Ids) -> Self:
        """Two queries for each fact, side by side: its tail, then its head."""
        return cls(
            anchor=triples[:, [0, 2]].ravel(),
            relation=triples[:, 1].repeat(2),
            asks_head=np.tile([False, True], len(triples)),
            answer=triples[:, [2, 0]].ravel(),
        )

    def __len__(self) -> int:
        return len(self.anchor)

    def __getitem__(self, chosen: Ids | slice) -> Self:
        return type(self)(**{name: field[chosen] for name, field in vars(self).items()})

    def keys(self) -> Ids:
        """Equal for queries that differ in their answer at most."""
        return ((2 * self.relation + self.asks_head) << ANCHOR_BITS) | self.anchor


class KnownAnswers:
    """Every true answer to every query, sorted, with the first task that has it."""

    def __init__(self, benchmark: Benchmark, splits: Sequence[str]) -> None:
        facts = benchmark.facts
        positions = np.flatnonzero(facts["split"].isin(splits))
        # Facts are in task order, so the first copy of a triple is the earliest.
        positions = positions[~pd.Index(benchmark.triple_keys()[positions]).duplicated()]
        queries = Queries.of(benchmark.triples(positions))
        keys = queries.keys()
        order = np.argsort(keys)
        self._keys = keys[order]
        self._answers = queries.answer[order].astype(np.int32)
        self._since = facts["task"].to_numpy()[positions].repeat(2)[order]

    def count(self, keys: Ids) -> Ids:
        return self._places(keys)[1]

    def of(self, keys: Ids) -> tuple[Ids, Ids, Ids]:
        """How many answers each key has; the answers, end to end; and their first tasks."""
        starts, counts = self._places(keys)
        found = spans(starts, counts)
        return counts, self._answers[found].astype(np.int64), self._since[found]

    def _places(self, keys: Ids) -> tuple[Ids, Ids]:
        starts = np.searchsorted(self._keys, keys)
        return starts, np.searchsorted(self._keys, keys, side="right") - starts
