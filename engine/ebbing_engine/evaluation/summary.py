"""A run's headline figures. M[i][j] is a metric on task j after training task i, of T tasks."""

from dataclasses import dataclass
from functools import cached_property
from math import isnan
from statistics import fmean

import numpy as np
import pandas as pd

from ebbing_engine.arrays import Floats
from ebbing_engine.evaluation.metrics import Metric, Protocol, Side, Subset


@dataclass(frozen=True)
class Matrix:
    """M for one metric, protocol, side and subset; NaN where there are no such queries."""

    values: Floats  # [after task, task], both from 0
    queries: Floats  # [task]
    protocol: Protocol

    @classmethod
    def of(
        cls,
        cells: pd.DataFrame,
        metric: Metric = "mrr",
        protocol: Protocol = "default",
        side: Side = "both",
        subset: Subset = "all",
    ) -> "Matrix":
        """`cells` are the task metrics of a run, with a column `after_task`."""
        tasks = int(cells["after_task"].max())
        chosen = cells[
            (cells["protocol"] == protocol) & (cells["side"] == side) & (cells["subset"] == subset)
        ]
        values, queries = np.full((tasks, tasks), np.nan), np.zeros(tasks)
        values[chosen["after_task"] - 1, chosen["task"] - 1] = chosen[metric]
        queries[chosen["task"] - 1] = chosen["queries"]
        return cls(values, queries, protocol)

    @cached_property
    def so_far(self) -> list[float | None]:
        """For each i, the mean over j <= i of M[i][j]. The LKGE protocol weights it by queries."""
        counts = np.tri(len(self.values), dtype=bool) & ~np.isnan(self.values)
        weights = np.where(counts, self.queries if self.protocol == "lkge" else 1.0, 0.0)
        sums = (np.where(counts, self.values, 0.0) * weights).sum(axis=1).tolist()
        return [
            s / w if w else None for s, w in zip(sums, weights.sum(axis=1).tolist(), strict=True)
        ]

    @property
    def final(self) -> float | None:
        return self.so_far[-1]

    @property
    def forgetting(self) -> float | None:
        """Mean over j < T of M[j][j] - M[T][j]."""
        return _mean((self.values.diagonal() - self.values[-1])[:-1])

    @property
    def forward_transfer(self) -> float | None:
        """Mean over j > 1 of M[j-1][j]."""
        return _mean(self.values.diagonal(1))


@dataclass(frozen=True)
class Summary:
    """Metrics are fractions, by the default protocol on both sides unless their name says so."""

    mrr: float | None
    hits1: float | None
    hits3: float | None
    hits10: float | None
    mean_rank: float | None
    novel_mrr: float | None
    novel_hits10: float | None
    tail_mrr: float | None
    head_mrr: float | None
    raw_mrr: float | None
    lkge_mrr: float | None
    lkge_hits10: float | None
    forgetting: float | None
    backward_transfer: float | None
    forward_transfer: float | None
    last_task_cost: float | None  # the mean MRR that earlier tasks lost to the last one alone
    drift: float | None
    crowding: float | None
    stored_facts: int
    stored_bytes: int
    train_seconds: float
    facts_trained: int


def summarise(cells: pd.DataFrame, costs: pd.DataFrame) -> Summary:
    """`costs` has a line for each task, in order, with the fields of `events.Cost`."""
    default, lkge = Matrix.of(cells), Matrix.of(cells, protocol="lkge")
    forgetting = default.forgetting
    return Summary(
        mrr=default.final,
        hits1=Matrix.of(cells, "hits1").final,
        hits3=Matrix.of(cells, "hits3").final,
        hits10=Matrix.of(cells, "hits10").final,
        mean_rank=Matrix.of(cells, "mean_rank").final,
        novel_mrr=Matrix.of(cells, subset="novel").final,
        novel_hits10=Matrix.of(cells, "hits10", subset="novel").final,
        tail_mrr=Matrix.of(cells, side="tail").final,
        head_mrr=Matrix.of(cells, side="head").final,
        raw_mrr=Matrix.of(cells, protocol="raw").final,
        lkge_mrr=lkge.final,
        lkge_hits10=Matrix.of(cells, "hits10", "lkge").final,
        forgetting=forgetting,
        backward_transfer=None if forgetting is None else -forgetting,
        forward_transfer=default.forward_transfer,
        last_task_cost=_mean(np.diff(-default.values[-2:, :-1], axis=0).ravel()),
        drift=lkge.forgetting,  # the two protocols agree on M[j][j]
        crowding=_mean((lkge.values[-1] - default.values[-1])[:-1]),
        stored_facts=int(costs["stored_facts"].iloc[-1]),
        stored_bytes=int(costs["stored_bytes"].iloc[-1]),
        train_seconds=float(costs["train_seconds"].sum()),
        facts_trained=int(costs["facts_trained"].sum()),
    )


def _mean(values: Floats) -> float | None:
    defined = [value for value in values.tolist() if not isnan(value)]
    return fmean(defined) if defined else None
