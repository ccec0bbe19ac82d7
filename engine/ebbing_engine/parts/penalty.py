"""Penalties on drift: strength · Σ importance · (w - w*)², with w* the vectors before the task."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor

from ebbing_engine.parts.base import Lesson, Part
from ebbing_engine.training.terms import Block, Inputs, Term


class Pull(Term):
    """The penalty's gradient, for the block's rows only.

    A row stands still between the steps that read it. So when it is next read it is charged for
    all the steps since, and its total is that of a penalty on every row at every step.
    """

    name = "penalty"

    def __init__(self, table: Tensor, weights: Tensor) -> None:
        self.anchors = table.clone()
        self.weights = torch.nn.functional.pad(weights, (0, 0, 0, len(table) - len(weights)))
        self.last_read = table.new_zeros(len(table), dtype=torch.int64)
        self.clock = table.new_zeros((), dtype=torch.int64)

    def apply(self, block: Block, inputs: Inputs, gradient: Tensor) -> tuple[Tensor, Tensor]:
        waited = self.clock.add_(1) - self.last_read.index_select(0, block.rows)
        self.last_read.index_put_((block.rows,), self.clock)
        drift = block.vectors - self.anchors.index_select(0, block.rows)
        pull = drift * (self.weights.index_select(0, block.rows) * waited[:, None])
        return gradient.add(pull, alpha=2), torch.dot(pull.view(-1), drift.view(-1))


class Penalty(Part, ABC):
    """Penalties differ only in their importance."""

    def __init__(self, strength: float) -> None:
        super().__init__()
        self.strength = strength

    @abstractmethod
    def importance(self, lesson: Lesson) -> Tensor:
        """[rows, 1] or [rows, dim]. Only the old rows count."""

    def terms(self, lesson: Lesson) -> list[Term]:
        if not self.strength or not lesson.old_rows:
            return []
        weights = self.strength * self.importance(lesson)[: lesson.old_rows]
        return [Pull(lesson.model.table, weights)]


class Uniform(Penalty):
    def importance(self, lesson: Lesson) -> Tensor:
        return lesson.model.table.new_ones(lesson.model.rows, 1)


class RelationsOnly(Penalty):
    """BER's embedding distillation (Eq. 10)."""

    def importance(self, lesson: Lesson) -> Tensor:
        model = lesson.model
        rows = model.tensor(model.relation_rows.ravel())
        return model.table.new_zeros(model.rows, 1).index_fill_(0, rows, 1)
