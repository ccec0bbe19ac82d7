"""What a checkpoint answers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ebbing_engine.arrays import Flags, Floats
from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.model import Embedding


@dataclass(frozen=True)
class Query:
    benchmark: Benchmark
    anchor: int
    relation: int
    asks_head: bool

    def scores(self, embedding: Embedding) -> Floats:
        query = embedding.queries(
            *(np.array([x]) for x in (self.anchor, self.relation, self.asks_head))
        )
        scores = embedding.scorer.similarity.paired(query, embedding.entities)
        return scores.numpy().astype(np.float64)

    def known(self, until: int, splits: Sequence[str]) -> Flags:
        """For each entity of tasks 1..until: is it a true answer there?"""
        facts = self.benchmark.facts
        given, asked = ("tail", "head") if self.asks_head else ("head", "tail")
        same = facts[(facts[given] == self.anchor) & (facts["relation"] == self.relation)]
        answers = same.loc[(same["task"] <= until) & same["split"].isin(splits), asked]
        return np.isin(np.arange(self.benchmark.entities_until(until)), answers)

    def answers(self, embedding: Embedding, after_task: int, splits: Sequence[str]) -> pd.DataFrame:
        """Every entity, best first, indexed by id."""
        scores = self.scores(embedding)
        table = pd.DataFrame(
            {
                "entity": self.benchmark.entities.readable[: len(scores)],
                "score": scores,
                "known": self.known(after_task, splits),
                "first_task": self.benchmark.entity_first_task[: len(scores)],
            }
        )
        return table.sort_values("score", ascending=False, kind="stable")


def rivals(then: pd.DataFrame, now: pd.DataFrame, answer: int) -> pd.DataFrame:
    """The wrong answers that are ahead of the right one `now`, and where each stood `then`."""
    ahead: pd.DataFrame = now[(now["score"] > now["score"].loc[answer]) & ~now["known"]]
    earlier = then["score"].reindex(ahead.index)
    cases = [earlier.isna(), earlier > then["score"].loc[answer]]
    return ahead.assign(origin=np.select(cases, ["newcomer", "already ahead"], "overtook"))
