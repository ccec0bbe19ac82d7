"""LKGE's autoencoder for TransE: a row should be where its neighbours put it."""

import torch
from torch import Tensor

from ebbing_engine.model import as_scored
from ebbing_engine.parts.base import Lesson, Part
from ebbing_engine.parts.penalty import Pull
from ebbing_engine.training.terms import Term

FACTS_AT_ONCE = 2048


def reconstruct(lesson: Lesson, known_rows: int) -> Tensor:
    """Each row as the mean of t - r, t - h or h + r over the task's facts: [rows, dim].

    A fact counts where its other two rows are among the first `known_rows`. A row with no such
    fact stays as it is.
    """
    model = lesson.model
    vectors = as_scored(model.table, lesson.settings)
    sums, counts = torch.zeros_like(vectors), vectors.new_zeros(len(vectors))
    for facts in model.tensor(lesson.facts).split(FACTS_AT_ONCE):
        head, relation, tail = (vectors.index_select(0, rows) for rows in facts.T)
        known = (facts < known_rows).to(vectors.dtype)
        for place, estimate in enumerate([tail - relation, tail - head, head + relation]):
            usable = known[:, place - 1] * known[:, place - 2]
            sums.index_add_(0, facts[:, place], estimate.mul_(usable[:, None]))
            counts.index_add_(0, facts[:, place], usable)
    means = sums / counts.clamp_min(1)[:, None]
    if lesson.settings.normalise:  # only directions count; lengths set the pace of learning
        means = as_scored(means, lesson.settings) * model.table.norm(dim=1, keepdim=True)
    return torch.where(counts[:, None] > 0, means, model.table)


class Transfer(Part):
    """New rows start at their reconstruction from old neighbours."""

    def begin(self, lesson: Lesson) -> None:
        new = slice(lesson.old_rows, None)
        lesson.model.table[new] = reconstruct(lesson, lesson.old_rows)[new]


class ReconstructionPull(Pull):
    name = "reconstruction"


class Reconstruction(Part):
    """Pulls the task's rows to their reconstruction, which is renewed after each epoch."""

    def __init__(self, weight: float) -> None:
        super().__init__()
        self.weight = weight

    def terms(self, lesson: Lesson) -> list[Term]:
        self.pull = ReconstructionPull(lesson.model.table, self.weight * (lesson.touches() > 0))
        self.end_epoch(lesson)
        return [self.pull]

    def end_epoch(self, lesson: Lesson) -> None:
        self.pull.anchors.copy_(reconstruct(lesson, lesson.model.rows))
