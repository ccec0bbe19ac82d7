"""A selector's choice among one relation's facts in one task."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from ebbing_engine.analysis.history import RankHistory
from ebbing_engine.analysis.maps import plane
from ebbing_engine.arrays import Flags, Ids, stream
from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.model import Embedding
from ebbing_engine.parts.attention import attention

MOST_POINTS = 1500
BINS = 30


@dataclass(frozen=True)
class Histogram:
    edges: list[float]
    kept: list[int]
    passed_over: list[int]


@dataclass(frozen=True)
class Outcome:
    """MRR on some test queries, just after their task and at the end."""

    queries: int
    learned: float
    final: float


@dataclass(frozen=True)
class Overlap:
    shared: int
    other_kept: int
    by_chance: float  # what two random choices of these sizes would share


def overview(benchmark: Benchmark, candidates: pd.DataFrame) -> pd.DataFrame:
    """For each relation: candidates, kept facts, its entities, and those that kept facts cover."""
    head, relation, tail = benchmark.triples(candidates["fact"].to_numpy()).T
    kept = candidates["kept"].to_numpy()
    table = pd.DataFrame({"candidates": 1, "kept": kept}).groupby(relation).sum()
    covered = (
        pd.Series(np.tile(kept, 2)).groupby([np.tile(relation, 2), np.append(head, tail)]).max()
    )
    table = table.join(covered.groupby(level=0).agg(entities="size", entities_covered="sum"))
    table = table.sort_values("candidates", ascending=False, kind="stable")
    return table.assign(relation=benchmark.relations[table.index.to_numpy()])


class Selection:
    def __init__(
        self, benchmark: Benchmark, candidates: pd.DataFrame, task: int, relation: int
    ) -> None:
        self.benchmark, self.task, self.relation = benchmark, task, relation
        self.candidates = candidates[
            benchmark.facts["relation"].to_numpy()[candidates["fact"]] == relation
        ]
        self.kept = self.candidates[self.candidates["kept"]]

    def histogram(self) -> Histogram:
        # Rounded, because scores that differ in their last digits only cannot fill the bins.
        scores, kept = self.candidates["score"].round(6), self.candidates["kept"]
        edges = np.histogram_bin_edges(scores, BINS)
        counts = (np.histogram(scores[chosen], edges)[0].tolist() for chosen in (kept, ~kept))
        return Histogram(edges.tolist(), *counts)

    def map(self, embedding: Embedding) -> pd.DataFrame:
        """The facts, encoded as the selector does, on a plane. At most MOST_POINTS, at random."""
        shown = self.candidates.iloc[
            stream(0, "map").permutation(len(self.candidates))[:MOST_POINTS]
        ]
        x, y = plane(self._encoded(embedding, shown["fact"].to_numpy())).T
        return describe(self.benchmark, shown).assign(x=x, y=y)

    def attention(self, embedding: Embedding, most: int) -> tuple[pd.DataFrame, list[list[float]]]:
        """The best distinct kept facts, and Eq. 4 among them."""
        triples = pd.DataFrame(self.benchmark.triples(self.kept["fact"].to_numpy()))
        top = self.kept[~triples.duplicated().to_numpy()].head(most)
        encoded = self._encoded(embedding, top["fact"].to_numpy())[None]
        weights = attention(encoded, encoded, torch.ones(encoded.shape[:2]))[0]
        return describe(self.benchmark, top), weights.tolist()

    def outcomes(self, history: RankHistory) -> tuple[Outcome | None, Outcome | None]:
        """For the relation's test facts that share an entity with a kept fact, and the rest."""

        def outcome(chosen: Flags) -> Outcome | None:
            if not chosen.any():
                return None
            mrr = (float((1 / ranks[chosen]).mean()) for ranks in (history.learned, history.final))
            return Outcome(int(chosen.sum()), *mrr)

        own = (history.queries["task"] == self.task).to_numpy() & (
            history.triples[:, 1] == self.relation
        )
        near = history.touches(self.benchmark.triples(self.kept["fact"].to_numpy())[:, ::2])
        return outcome(own & near), outcome(own & ~near)

    def overlap(self, other: "Selection") -> Overlap:
        shared = int(self.kept["fact"].isin(other.kept["fact"]).sum())
        return Overlap(
            shared, len(other.kept), len(self.kept) * len(other.kept) / len(self.candidates)
        )

    def _encoded(self, embedding: Embedding, facts: Ids) -> Tensor:
        return embedding.entities[torch.tensor(self.benchmark.triples(facts)[:, ::2])].flatten(1)


def describe(benchmark: Benchmark, rows: pd.DataFrame) -> pd.DataFrame:
    """`rows` with the names of each one's `fact` in front."""
    named = benchmark.named(rows["fact"].to_numpy(np.int64))
    return named.join(rows.drop(columns="relation", errors="ignore").reset_index(drop=True))
