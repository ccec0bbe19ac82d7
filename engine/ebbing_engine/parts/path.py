"""Synaptic intelligence's importance: how much each number's path lowered the loss."""

import torch
from torch import Tensor

from ebbing_engine.parts.base import Lesson
from ebbing_engine.parts.penalty import Penalty
from ebbing_engine.training.terms import Block, Term


class PathTracker(Term):
    def __init__(self, table: Tensor) -> None:
        self.start, self.work = table.clone(), torch.zeros_like(table)

    def observe(self, block: Block, fact_gradient: Tensor, change: Tensor) -> None:
        self.work.index_add_(0, block.rows, (fact_gradient * change).neg_())


class PathIntegral(Penalty):
    def __init__(self, strength: float, damping: float = 0.1) -> None:
        super().__init__(strength)
        self.damping = damping

    def importance(self, lesson: Lesson) -> Tensor:
        return self.state["omega"]

    def terms(self, lesson: Lesson) -> list[Term]:
        self.tracker = PathTracker(lesson.model.table)
        return [*super().terms(lesson), self.tracker]

    def end(self, lesson: Lesson) -> None:
        moved = lesson.model.table - self.tracker.start
        # A negative importance would reward drift without bound.
        gain = self.tracker.work.clamp_min(0) / (moved.square() + self.damping)
        earlier = self.per_row("omega", lesson, lesson.settings.dim)
        self.state["omega"] = earlier + gain[: lesson.model.rows]
