"""The loss on the facts themselves."""

from abc import abstractmethod

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from ebbing_engine.arrays import Flags, Ids, Lottery
from ebbing_engine.model import Model, inverse_lengths
from ebbing_engine.settings import Settings
from ebbing_engine.training.terms import Draw, Inputs, Loss, Tensors

NO_CHANCE = np.float32(-1e4)  # added to a logit


def oriented(relation: Ids, asks_head: Flags, settings: Settings) -> tuple[Ids, np.ndarray]:
    """The relation rows that queries read [...], and the directions for the scorer [..., 1]."""
    inverse = asks_head & settings.inverse_relations  # in the row after the relation's
    direction = np.broadcast_to(asks_head ^ inverse, relation.shape) * np.float32(-2) + 1
    return relation + inverse, direction[..., None]


class FactLoss(Loss):
    """Reads each query's anchor and relation, then candidates that begin with the answers."""

    name = "facts"

    def __init__(
        self, model: Model, settings: Settings, facts: Ids, rng: np.random.Generator
    ) -> None:
        self.settings, self.rng, self.facts = settings, rng, facts
        self.scorer, self.entity_rows = model.scorer, model.entity_rows
        self.n3 = settings.n3
        if settings.n3 and settings.n3_by_repeats:
            self.n3 *= float(1 - pd.DataFrame(facts).duplicated().mean()) ** 2

    def draw(self, batches: Ids) -> Draw:
        if self.settings.corrupt == "both":
            asks_head = np.arange(2 * batches.shape[1])[None] >= batches.shape[1]
            batches = np.tile(batches, (1, 2, 1))
        else:
            chance = 0.5 if self.settings.corrupt == "either" else 0.0
            asks_head = self.rng.random(batches.shape[:2], dtype=np.float32) < chance
        head, relation, tail = np.moveaxis(batches, 2, 0)  # each [steps, queries]
        swap = (tail - head) * asks_head
        anchor, answer = head + swap, tail - swap
        relation_read, direction = oriented(relation, asks_head, self.settings)
        candidates = self.candidates(anchor, relation, answer, asks_head)
        return Draw([anchor, relation_read, *candidates.rows], [direction, *candidates.extras])

    def value(self, vectors: Tensors, extras: Tensors) -> Tensor:
        anchor, relation, *candidates = vectors
        total = self.total(self.scorer.query(anchor, relation, extras[0]), candidates, extras[1:])
        if self.n3:
            factors = anchor, relation, candidates[0][: len(anchor)]
            total = total + self.n3 * sum(map(self.scorer.n3, factors))
        return total / len(anchor) if self.settings.reduction == "mean" else total

    def differentiate(self, vectors: Tensor, inputs: Inputs) -> tuple[Tensor, Tensor]:
        if not self.settings.normalise:
            return super().differentiate(vectors, inputs)
        # The chain rule through scaling to unit length, once for each distinct row.
        scales = inverse_lengths(vectors)
        units = vectors * scales
        gradient, value = super().differentiate(units, inputs)
        along = torch.linalg.vecdot(gradient, units)[:, None]
        return gradient.sub_(units * along).mul_(scales), value

    @abstractmethod
    def candidates(self, anchor: Ids, relation: Ids, answer: Ids, asks_head: Flags) -> Draw: ...

    @abstractmethod
    def total(self, queries: Tensor, candidates: Tensors, extras: Tensors) -> Tensor:
        """The loss summed over queries [n, dim], from what `candidates` drew."""


class MarginLoss(FactLoss):
    """BER's Eq. 2, averaged over each query's negatives."""

    def candidates(self, anchor: Ids, relation: Ids, answer: Ids, asks_head: Flags) -> Draw:
        steps, queries = anchor.shape
        shape = steps, self.settings.negatives, queries
        wrong = self.entity_rows.take(self.rng.integers(len(self.entity_rows), size=shape))
        rows = [np.concatenate([answer, wrong.reshape(steps, -1)], axis=1)]
        if not self.settings.filter_negatives:
            return Draw(rows)
        anchor, relation, asks_head = anchor[:, None], relation[:, None], asks_head[:, None]
        heads, tails = np.where(asks_head, wrong, anchor), np.where(asks_head, anchor, wrong)
        is_false = ~np.isin(self._keys(heads, relation, tails), self._keys(*self.facts.T))
        return Draw(rows, [is_false.astype(np.float32)])

    def total(self, queries: Tensor, candidates: Tensors, extras: Tensors) -> Tensor:
        negatives = self.settings.negatives
        scores = self.scorer.similarity.paired(queries, candidates[0].view(-1, *queries.shape))
        right, wrong = scores.split([1, negatives])
        violations: Tensor = (wrong - right).add_(self.settings.margin).relu_()  # [negatives, n]
        if extras:
            violations = violations * extras[0]
        return violations.sum() / negatives if negatives > 1 else violations.sum()

    def _keys(self, head: Ids, relation: Ids, tail: Ids) -> Ids:
        relations = np.unique(self.facts[:, 1])
        rows = self.entity_rows[-1] + 1
        keys: Ids = (np.searchsorted(relations, relation) * rows + head) * rows + tail
        return keys


class SoftmaxLoss(FactLoss):
    """Cross-entropy over all entities, estimated from negatives that the batch shares.

    A negative that is a query's own answer is left in: its push cancels part of the answer's pull,
    which slows that one query a little and costs less than masking it would.
    """

    def __init__(
        self, model: Model, settings: Settings, facts: Ids, rng: np.random.Generator
    ) -> None:
        super().__init__(model, settings, facts, rng)
        counts = np.bincount(facts[:, ::2].ravel(), minlength=model.rows)[self.entity_rows]
        popular = settings.popular_negatives
        chances = popular * counts / counts.sum() + (1 - popular) / len(counts)
        self.lottery = Lottery(self.entity_rows, chances, rng)
        # A negative stands for as many entities as it is unlikely to be drawn; this is the log.
        self.stands_for = np.zeros(model.rows, dtype=np.float32)
        self.is_exact = settings.negatives >= len(counts)
        if not self.is_exact:
            self.stands_for[self.entity_rows] = -np.log(chances * settings.negatives)

    def candidates(self, anchor: Ids, relation: Ids, answer: Ids, asks_head: Flags) -> Draw:
        if self.is_exact:
            wrong = np.tile(self.entity_rows, (len(anchor), 1))
        else:
            wrong = self.lottery(len(anchor), self.settings.negatives)
        rivals = (anchor != answer) & (self.settings.anchor_negative and not self.is_exact)
        return Draw([answer, anchor, wrong], [self.stands_for[wrong], ~rivals * NO_CHANCE])

    def total(self, queries: Tensor, candidates: Tensors, extras: Tensors) -> Tensor:
        right, own, wrong = self.logits(queries, candidates, extras)
        rivals = torch.logaddexp((wrong + extras[0]).logsumexp(1), own + extras[1])
        return torch.nn.functional.softplus(rivals - right).sum()

    def logits(
        self, queries: Tensor, candidates: Tensors, extras: Tensors
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Of the answers [n], of the queries' own anchors [n], and of the negatives [n, k]."""
        similarity, (answers, anchors, negatives) = self.scorer.similarity, candidates
        right, own = similarity.paired(queries, answers), similarity.paired(queries, anchors)
        return right, own, similarity.crossed(queries, negatives)


def fact_loss(model: Model, settings: Settings, facts: Ids, rng: np.random.Generator) -> FactLoss:
    """`facts` are those in training, as rows."""
    kind = MarginLoss if settings.loss == "margin" else SoftmaxLoss
    return kind(model, settings, facts, rng)
