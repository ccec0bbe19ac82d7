"""Self-distillation: answer made-up old queries as the model did before this task."""

import numpy as np
from torch import Tensor
from torch.nn import functional

from ebbing_engine.arrays import Ids, Lottery
from ebbing_engine.model import as_scored
from ebbing_engine.parts.base import Lesson
from ebbing_engine.parts.evidence import Counting
from ebbing_engine.training.losses import NO_CHANCE, oriented
from ebbing_engine.training.terms import Draw, Loss, Tensors, Term

CANDIDATES = 512
FACTS_PER_QUERY = 2


class DistillationLoss(Loss):
    """Cross-entropy against the earlier model, which gives a new entity no chance at all.

    An anchor and a relation are drawn apart, each by its number of earlier facts, so no fact is
    needed. Half of the candidates are drawn like anchors, and half evenly from all entities.
    """

    name = "distillation"

    def __init__(self, lesson: Lesson, touches: Tensor, weight: float) -> None:
        model, self.settings, self.rng = lesson.model, lesson.settings, lesson.rng("distillation")
        self.scorer, self.weight = model.scorer, weight * lesson.fact_weight
        self.teacher = as_scored(model.table, self.settings).clone()
        counts = touches[:, 0].cpu().numpy().astype(np.float64)
        self.is_new = counts == 0
        entities, relations = model.entity_rows, model.relation_rows[:, 0]
        self.anchors = Lottery(entities, counts[entities], self.rng)
        self.relations = Lottery(relations, counts[relations], self.rng)
        self.candidates = Lottery(entities, counts[entities] + counts[entities].mean(), self.rng)

    def draw(self, batches: Ids) -> Draw:
        shape = len(batches), -(-batches.shape[1] // FACTS_PER_QUERY)
        asks_head = self.rng.random(shape) < 0.5
        candidates, anchors = self.candidates(len(batches), CANDIDATES), self.anchors(*shape)
        relations, direction = oriented(self.relations(*shape), asks_head, self.settings)
        rows = [anchors, relations, candidates]
        return Draw(rows, [direction, self.is_new[candidates] * NO_CHANCE, *rows])

    def value(self, vectors: Tensors, extras: Tensors) -> Tensor:
        direction, exclusions, *rows = extras
        before = self._scores([self.teacher.index_select(0, own) for own in rows], direction)
        now = self._scores([as_scored(own, self.settings) for own in vectors], direction)
        wanted = (before + exclusions).softmax(1)
        return self.weight * functional.cross_entropy(now, wanted, reduction="sum")

    def _scores(self, vectors: Tensors, direction: Tensor) -> Tensor:
        anchor, relation, candidates = vectors
        queries = self.scorer.query(anchor, relation, direction)
        return self.scorer.similarity.crossed(queries, candidates)


class SelfDistillation(Counting):
    """Acts under the softmax loss only: margin scores are not log-probabilities."""

    def __init__(self, weight: float) -> None:
        super().__init__()
        self.weight = weight

    def terms(self, lesson: Lesson) -> list[Term]:
        if lesson.settings.loss != "softmax" or not lesson.old_rows or not self.weight:
            return []
        return [DistillationLoss(lesson, self.earlier_touches(lesson), self.weight)]
