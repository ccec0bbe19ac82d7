"""EWC's importance: the diagonal of the empirical Fisher information."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ebbing_engine.arrays import distinct
from ebbing_engine.model import as_scored
from ebbing_engine.parts.base import Lesson
from ebbing_engine.parts.penalty import Penalty
from ebbing_engine.training.losses import fact_loss

MOST_NEGATIVES = 16  # here no batch shares them, so each fact pays for its own
NUMBERS_AT_ONCE = 1 << 20


def fisher(lesson: Lesson) -> Tensor:
    """The mean over the task's facts of each fact's own squared gradient: [rows, dim]."""
    model = lesson.model
    negatives = min(lesson.settings.negatives, MOST_NEGATIVES)
    settings = lesson.settings.model_copy(update={"negatives": negatives, "reduction": "sum"})
    loss = fact_loss(model, settings, lesson.facts, lesson.rng("fisher"))
    total = torch.zeros_like(model.table[: model.rows])
    size = max(NUMBERS_AT_ONCE // ((3 + negatives) * settings.dim), 1)
    for facts in np.split(lesson.facts, range(size, len(lesson.facts), size)):
        # Each fact is a batch of its own, with its own copy of every row that it reads.
        draw = loss.draw(facts[:, None])
        values, counts, positions = distinct(np.concatenate(draw.rows, axis=1))
        rows = model.tensor(values)
        copies = model.table.index_select(0, rows).requires_grad_()
        reads = model.tensor(positions + (counts.cumsum() - counts)[:, None])
        pieces = [
            functional.embedding(read, as_scored(copies, settings))
            for read in reads.split([piece.shape[1] for piece in draw.rows], dim=1)
        ]
        losses = torch.vmap(loss.value)(pieces, [model.tensor(extra) for extra in draw.extras])
        total.index_add_(0, rows, torch.autograd.grad(losses.sum(), copies)[0].square_())
    return total / len(lesson.facts)


class Fisher(Penalty):
    """λ/2 · F. Earlier tasks' F is multiplied by `decay` after each task: 0 forgets it."""

    def __init__(self, strength: float, decay: float) -> None:
        super().__init__(strength)
        self.decay = decay

    def importance(self, lesson: Lesson) -> Tensor:
        return self.state["fisher"] / 2

    def end(self, lesson: Lesson) -> None:
        if self.strength:
            earlier = self.per_row("fisher", lesson, lesson.settings.dim)
            self.state["fisher"] = self.decay * earlier + fisher(lesson)
