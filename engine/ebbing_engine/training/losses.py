"""The loss on the facts themselves."""

import math
from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ebbing_engine.arrays import Flags, Ids
from ebbing_engine.model import Model, as_scored
from ebbing_engine.settings import Settings
from ebbing_engine.training.terms import Draw, Loss


class FactLoss(Loss):
    """Reads each query's anchor, relation and answer, then the negatives."""

    name = "facts"

    def __init__(
        self, model: Model, settings: Settings, facts: Ids, rng: np.random.Generator
    ) -> None:
        self.settings, self.rng, self.facts = settings, rng, facts
        self.scorer, self.entity_rows = model.scorer, model.entity_rows

    def draw(self, batches: Ids) -> Draw:
        if self.settings.corrupt == "both":
            asks_head = np.arange(2 * batches.shape[1])[None] >= batches.shape[1]
            batches = np.tile(batches, (1, 2, 1))
        else:
            chance = 0.5 if self.settings.corrupt == "either" else 0.0
            asks_head = self.rng.random(batches.shape[:2]) < chance
        head, relation, tail = np.moveaxis(batches, 2, 0)  # each [steps, queries]
        anchor, answer = np.where(asks_head, tail, head), np.where(asks_head, head, tail)
        inverse = asks_head & self.settings.inverse_relations  # in the row after the relation's
        direction = np.broadcast_to(1 - 2 * (asks_head ^ inverse), anchor.shape)
        negatives = self.negatives(anchor, relation, asks_head)
        return Draw(
            np.concatenate([anchor, relation + inverse, answer, negatives.rows], axis=1),
            [direction[..., None].astype(np.float32), *negatives.extras],
        )

    def value(self, vectors: Tensor, inputs: Sequence[Tensor]) -> Tensor:
        reads, direction, *_ = inputs
        queries = len(direction)
        vectors = as_scored(vectors, self.settings)
        anchor, relation, candidates = vectors.index_select(0, reads).split(
            [queries, queries, len(reads) - 2 * queries]
        )
        total = self.total(self.scorer.query(anchor, relation, direction), candidates, inputs)
        if self.settings.n3:
            cubes = self.scorer.cubed_moduli(vectors).index_select(0, reads[: 3 * queries])
            total = total + self.settings.n3 * cubes.sum()
        return total / queries if self.settings.reduction == "mean" else total

    @abstractmethod
    def negatives(self, anchor: Ids, relation: Ids, asks_head: Flags) -> Draw: ...

    @abstractmethod
    def total(self, queries: Tensor, candidates: Tensor, inputs: Sequence[Tensor]) -> Tensor:
        """The loss summed over queries [n, dim]; `candidates` are their answers, then negatives."""

    def random_entities(self, *shape: int) -> Ids:
        return self.entity_rows[self.rng.integers(len(self.entity_rows), size=shape)]


class MarginLoss(FactLoss):
    """BER's Eq. 2, averaged over each query's negatives."""

    def negatives(self, anchor: Ids, relation: Ids, asks_head: Flags) -> Draw:
        steps, queries = anchor.shape
        wrong = self.random_entities(steps, self.settings.negatives, queries)
        if not self.settings.filter_negatives:
            return Draw(wrong.reshape(steps, -1))
        anchor, relation, asks_head = anchor[:, None], relation[:, None], asks_head[:, None]
        heads, tails = np.where(asks_head, wrong, anchor), np.where(asks_head, anchor, wrong)
        is_false = ~np.isin(self._keys(heads, relation, tails), self._keys(*self.facts.T))
        return Draw(wrong.reshape(steps, -1), [is_false.astype(np.float32)])

    def total(self, queries: Tensor, candidates: Tensor, inputs: Sequence[Tensor]) -> Tensor:
        negatives = self.settings.negatives
        scores = self.scorer.similarity.paired(queries, candidates.view(-1, *queries.shape))
        right, wrong = scores.split([1, negatives])
        violations = (wrong - right).add_(self.settings.margin).relu()  # [negatives, n]
        if self.settings.filter_negatives:
            violations = violations * inputs[2]
        return violations.sum() / negatives if negatives > 1 else violations.sum()

    def _keys(self, head: Ids, relation: Ids, tail: Ids) -> Ids:
        relations = np.unique(self.facts[:, 1])
        rows = self.entity_rows[-1] + 1
        return (np.searchsorted(relations, relation) * rows + head) * rows + tail


class SoftmaxLoss(FactLoss):
    """Cross-entropy over all entities, estimated from negatives that the batch shares."""

    def negatives(self, anchor: Ids, relation: Ids, asks_head: Flags) -> Draw:
        if self.settings.negatives >= len(self.entity_rows):
            return Draw(np.tile(self.entity_rows, (len(anchor), 1)))
        return Draw(self.random_entities(len(anchor), self.settings.negatives))

    def total(self, queries: Tensor, candidates: Tensor, inputs: Sequence[Tensor]) -> Tensor:
        sizes = [len(queries), len(candidates) - len(queries)]
        answers, negatives = candidates.split(sizes)
        answer_ids, negative_ids = inputs[0][2 * len(queries) :].split(sizes)
        right = self.scorer.similarity.paired(queries, answers)
        wrong = self.scorer.similarity.crossed(queries, negatives)  # [n, negatives]
        wrong = wrong.masked_fill(answer_ids[:, None] == negative_ids, -1e9)
        stands_for = math.log(len(self.entity_rows) / sizes[1])
        return torch.nn.functional.softplus(wrong.logsumexp(1) + stands_for - right).sum()


def fact_loss(model: Model, settings: Settings, facts: Ids, rng: np.random.Generator) -> FactLoss:
    """`facts` are those in training, as rows."""
    kind = MarginLoss if settings.loss == "margin" else SoftmaxLoss
    return kind(model, settings, facts, rng)
