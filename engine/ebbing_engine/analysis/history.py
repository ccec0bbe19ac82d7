"""Each test query's rank after every task."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ebbing_engine.arrays import Flags, Ids
from ebbing_engine.data.benchmark import Benchmark


class RankHistory:
    """`tables` are the ranks after tasks 1, 2, ...; each one's queries begin with the last's."""

    def __init__(self, benchmark: Benchmark, tables: Sequence[pd.DataFrame]) -> None:
        self.benchmark = benchmark
        self.queries = tables[-1][["task", "fact", "relation", "asks_head"]]
        self.triples = benchmark.triples(self.queries["fact"].to_numpy())
        self.ranks = np.full((len(self.queries), len(tables)), np.nan, dtype=np.float32)
        for after, table in enumerate(tables):
            self.ranks[: len(table), after] = table["default"]
        own = self.queries["task"].to_numpy() - 1
        self.learned = self.ranks[np.arange(len(own)), own].astype(np.float64)
        self.final = self.ranks[:, -1].astype(np.float64)
        self.loss = 1 / self.learned - 1 / self.final

    @cached_property
    def copies(self) -> Ids:
        """How often a task asks the query, on its first occurrence; 0 on the others."""
        keys = self.benchmark.triple_keys()[self.queries["fact"]]
        groups = self.queries.assign(key=keys).groupby(["task", "key", "asks_head"])["fact"]
        return np.where(groups.cumcount() == 0, groups.transform("size"), 0)

    def changed(
        self, task: int | None, relation: int | None, entities: Ids | None, *, improved: bool
    ) -> Ids:
        """The queries that lost reciprocal rank (or gained it), most first."""
        change = -self.loss if improved else self.loss
        chosen = (change > 0) & (self.copies > 0)
        if task is not None:
            chosen &= self.queries["task"].to_numpy() == task
        if relation is not None:
            chosen &= self.triples[:, 1] == relation
        if entities is not None:
            chosen &= self.touches(entities)
        found = np.flatnonzero(chosen)
        return found[np.argsort(-change[found], kind="stable")]

    def touches(self, entities: Ids) -> Flags:
        return np.asarray(np.isin(self.triples[:, ::2], entities).any(axis=1))

    def describe(self, chosen: Ids) -> pd.DataFrame:
        queries = self.queries.iloc[chosen]
        facts = queries["fact"].to_numpy()
        return self.benchmark.named(facts).assign(
            side=np.where(queries["asks_head"], "head", "tail"),
            task=queries["task"].to_numpy(),
            fact=facts,
            novel=self.benchmark.novel[facts],
            rank_learned=self.learned[chosen],
            rank_final=self.final[chosen],
        )
