"""The one ranker: early stopping, evaluation and the explorer all use it."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ebbing_engine.arrays import Floats, Ids
from ebbing_engine.errors import DivergedError
from ebbing_engine.evaluation.queries import KnownAnswers, Queries
from ebbing_engine.model import Embedding

SCORES_AT_ONCE = 1 << 21
SCORES_IN_CACHE = 1 << 17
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
        keys = queries.keys()
        by_key = np.argsort(keys, kind="stable")
        # Queries that differ only in their answer share one line of scores.
        _, starts = np.unique(keys[by_key], return_index=True)
        ranks = np.empty((3, len(queries)))
        for start, end in pairwise([*starts[:: self.chunk], len(queries)]):
            ranks[:, by_key[start:end]] = self._rank(queries[by_key[start:end]], own)
        return Ranks(*ranks)

    def _rank(self, queries: Queries, own: Horizon) -> Ranks:
        keys, first, line = np.unique(queries.keys(), return_index=True, return_inverse=True)
        scores = self._scores(queries[first])  # [lines, entities]
        right = scores[self._tensor(line), self._tensor(queries.answer)]
        # A rival ahead of the answer costs one place and a tie half a place: (sign + 1) / 2.
        signs = self._sum_signs(scores, self._tensor(line), right, own.entities)
        among_own = (signs[0] + own.entities + 1) / 2
        raw = (signs[0] + signs[1] + scores.shape[1] + 1) / 2

        counts, answers, since = self.known.of(keys)
        exists = since <= self.task
        lines, answers = np.arange(len(keys)).repeat(counts)[exists], answers[exists]
        known = _sortable(lines, scores[self._tensor(lines), self._tensor(answers)])
        asked = _sortable(line, right)
        filtered = _places_taken(known, asked, line)
        filtered_then = _places_taken(known[since[exists] <= own.task], asked, line)
        return Ranks(raw - filtered, among_own - filtered_then, raw)

    def _scores(self, queries: Queries) -> Tensor:
        vectors = self.embedding.queries(queries.anchor, queries.relation, queries.asks_head)
        # No score can exceed this bound, which is far cheaper to check than the scores are.
        bound = (vectors.abs().max() + self.largest).square() * vectors.shape[1]
        if not bound.isfinite():
            raise DivergedError
        return self.order(vectors)

    def _sum_signs(self, scores: Tensor, line: Tensor, right: Tensor, split: int) -> Floats:
        """Σ sign(score - right) for each query, before and from entity `split`: [2, queries]."""
        size = max(
            (SCORES_IN_CACHE if scores.is_cpu else 16 * SCORES_AT_ONCE) // scores.shape[1], 1
        )
        sums = scores.new_zeros(2, len(line))
        pieces = (whole.split(size) for whole in (line, right[:, None], *sums))
        for lines, answers, before, after in zip(*pieces, strict=True):
            signs = scores.index_select(0, lines).sub_(answers).sign_()
            if split < scores.shape[1]:
                torch.sum(signs[:, split:], 1, out=after)
                signs = signs[:, :split]
            torch.sum(signs, 1, out=before)
        return sums.cpu().numpy().astype(np.float64)

    def _tensor(self, ids: Ids) -> Tensor:
        return torch.as_tensor(ids, device=self.embedding.entities.device)


def _sortable(lines: Ids, scores: Tensor) -> Ids:
    """Integers in the order of (line, score)."""
    bits = scores.cpu().numpy().view(np.int32).astype(np.int64)
    keys: Ids = (lines << 32) + np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)
    return keys


def _places_taken(known: Ids, asked: Ids, line: Ids) -> Floats:
    """What a query's other true answers cost it. Its own answer is among `known`, as a tie."""
    known = np.sort(known)
    ties_begin, ties_end = np.searchsorted(known, asked), np.searchsorted(known, asked, "right")
    line_ends = np.searchsorted(known, (line << 32) + (1 << 31))
    places: Floats = line_ends - ties_end + (ties_end - ties_begin - 1) / 2
    return places
