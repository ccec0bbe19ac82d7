"""Which facts are ranked when, and against what."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
import pandas as pd

from ebbing_engine.arrays import stream
from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.data.graph import SPLITS
from ebbing_engine.evaluation.metrics import MEASURES
from ebbing_engine.evaluation.queries import KnownAnswers, Queries
from ebbing_engine.evaluation.ranker import Horizon, Ranker
from ebbing_engine.model import Embedding
from ebbing_engine.settings import Settings


class Evaluator:
    def __init__(self, benchmark: Benchmark, settings: Settings, *, compiled: bool = False) -> None:
        self.benchmark, self.settings, self.compiled = benchmark, settings, compiled

    @cached_property
    def known_without_test(self) -> KnownAnswers:
        """Test facts must not reach a choice of epoch or option, not even as a filter."""
        return KnownAnswers(self.benchmark, ["train", "valid"])

    @cached_property
    def known(self) -> KnownAnswers:
        if self.settings.evaluate_on == "valid":
            return self.known_without_test
        return KnownAnswers(self.benchmark, SPLITS)

    def ranks(self, embedding: Embedding, now: int, tasks: Iterable[int]) -> pd.DataFrame:
        """One line for each query of `tasks`, ranked as of task `now` under every protocol.

        `fact` is a position in the benchmark's facts.
        """
        ranker = Ranker(embedding, self.known, now, compiled=self.compiled)
        tables = []
        for task in tasks:
            positions = self.benchmark.positions(task, self.settings.evaluate_on)
            queries = Queries.of(self.benchmark.triples(positions))
            ranks = ranker(queries, Horizon(task, self.benchmark.entities_until(task)))
            columns = {
                "task": np.int16(task),
                "fact": positions.repeat(2).astype(np.int32),
                "relation": queries.relation.astype(np.int32),
                "asks_head": queries.asks_head,
                "novel": self.benchmark.novel[positions].repeat(2),
            }
            tables.append(pd.DataFrame(columns | ranks._asdict()))
        return pd.concat(tables, ignore_index=True)

    def check(self, now: int, seed: int, *, all_tasks: bool) -> Callable[[Embedding], float] | None:
        """The validation check for task `now`, if the settings ask for one and it has facts."""
        settings = self.settings
        tasks = range(1, now + 1) if all_tasks or settings.validation_tasks == "all" else [now]
        positions = np.concatenate([self.benchmark.positions(task, "valid") for task in tasks])
        if not settings.validate_every or not len(positions):
            return None
        if 0 < settings.validation_facts < len(positions):
            rng = stream(seed, "validation", now)
            positions = rng.choice(positions, settings.validation_facts, replace=False)
        queries = Queries.of(self.benchmark.triples(positions))

        def score(embedding: Embedding) -> float:
            ranks = Ranker(embedding, self.known_without_test, now, compiled=self.compiled)(queries)
            return float(MEASURES[settings.validation_metric](ranks.default).mean())

        return score
