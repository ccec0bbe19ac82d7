"""The one ranker: early stopping, evaluation and the explorer all use it."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ebbing_engine.arrays import Floats
from ebbing_engine.errors import DivergedError
from ebbing_engine.evaluation.queries import KnownAnswers, Queries
from ebbing_engine.model import Embedding

SCORES_AT_ONCE = 1 << 22
FEWEST_QUERIES, MOST_QUERIES = 64, 1024


class Ranks(NamedTuple):
    """The rank of each query's answer, from 1. Ties take the mean of the ranks that they span."""

    default: Floats  # among all entities so far, less the other true answers so far
    lkge: Floats  # the same, as of the query's own task
    raw: Floats  # among all entities so far


class Horizon(NamedTuple):
    """What exists once a task has arrived."""

    task: int
    entities: int


class Ranker:
    """Ranks among all of an embedding's entities, which are those of tasks 1..task."""

    def __init__(
        self, embedding: Embedding, known: KnownAnswers, task: int, *, compiled: bool = False
    ) -> None:
        self.embedding, self.known, self.task = embedding, known, task
        self.order = embedding.scorer.similarity.orderer(embedding.entities, compiled=compiled)
        self.largest = float(embedding.entities.abs().max())
        self.chunk = min(
            max(SCORES_AT_ONCE // len(embedding.entities), FEWEST_QUERIES), MOST_QUERIES
        )

    def __call__(self, queries: Queries, own: Horizon | None = None) -> Ranks:
        """`own` is the horizon of the queries' task, if that is an earlier one."""
        own = own or Horizon(self.task, len(self.embedding.entities))
        by_key = np.argsort(queries.keys(), kind="stable")  # equal queries share one product
        ranks = np.empty((3, len(queries)))
        for start in range(0, len(queries), self.chunk):
            chosen = by_key[start : start + self.chunk]
            ranks[:, chosen] = self._rank(queries[chosen], own)
        return Ranks(*ranks)

    def _rank(self, queries: Queries, own: Horizon) -> Ranks:
        # A rival ahead of the answer costs one place and a tie half a place: (sign + 1) / 2.
        signs = self._signs(queries)  # [queries, entities]
        width = signs.shape[1]
        among_own = (signs[:, : own.entities].sum(1).cpu().numpy() + own.entities + 1.0) / 2
        later = (signs[:, own.entities :].sum(1).cpu().numpy() + (width - own.entities)) / 2

        counts, answers, since = self.known.of(queries.keys())
        query = np.arange(len(queries)).repeat(counts)
        others = (since <= self.task) & (answers != queries.answer[query])
        query, answers, since = query[others], answers[others], since[others]
        cost = (signs.take(self._tensor(query * width + answers)).cpu().numpy() + 1) / 2
        filtered = np.bincount(query, cost, len(queries))
        filtered_then = np.bincount(query, cost * (since <= own.task), len(queries))
        raw = among_own.astype(np.float64) + later
        return Ranks(raw - filtered, among_own - filtered_then, raw)

    def _signs(self, queries: Queries) -> Tensor:
        _, first, copies = np.unique(queries.keys(), return_index=True, return_inverse=True)
        asked = queries[first]
        vectors = self.embedding.queries(asked.anchor, asked.relation, asked.asks_head)
        # No score can exceed this bound, which is far cheaper to check than the scores are.
        bound = (vectors.abs().max() + self.largest).square() * vectors.shape[1]
        if not bound.isfinite():
            raise DivergedError
        scores = self.order(vectors)
        if len(first) < len(queries):
            scores = scores.index_select(0, self._tensor(copies))
        return scores.sub_(scores.gather(1, self._tensor(queries.answer)[:, None])).sign_()

    def _tensor(self, ids: np.ndarray) -> Tensor:
        return torch.as_tensor(ids, device=self.embedding.entities.device)
