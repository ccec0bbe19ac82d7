"""Allowing for the way facts arrive, against crowding.

In a growing graph, facts among old names mostly came in earlier tasks. That they are missing from
this one says little against them, yet a plain softmax learns to rank newcomers above them. So their
logits are lowered, in training only, by the log of the share of such facts that this task brings
(the logit adjustment of long-tailed classification), and the model need not lower them itself.
"""

import numpy as np
import torch
from torch import Tensor

from ebbing_engine.arrays import Flags, Floats, Ids
from ebbing_engine.parts.base import Lesson
from ebbing_engine.parts.evidence import Counting
from ebbing_engine.training.losses import FactLoss, SoftmaxLoss
from ebbing_engine.training.terms import Draw, Tensors


class AdjustedLoss(SoftmaxLoss):
    def __init__(self, lesson: Lesson, usual: FactLoss, is_old: Flags, shares: Floats) -> None:
        super().__init__(lesson.model, usual.settings, usual.facts, usual.rng)
        self.is_old, self.log_shares = is_old.astype(np.float32), np.log(shares, dtype=np.float32)

    def candidates(self, anchor: Ids, relation: Ids, answer: Ids, asks_head: Flags) -> Draw:
        rows, extras = super().candidates(anchor, relation, answer, asks_head)
        shift = self.log_shares[relation] * self.is_old[anchor]
        return Draw(rows, [*extras, shift, self.is_old[answer], self.is_old[rows[-1]]])

    def logits(
        self, queries: Tensor, candidates: Tensors, extras: Tensors
    ) -> tuple[Tensor, Tensor, Tensor]:
        right, own, wrong = super().logits(queries, candidates, extras)
        shift, old_answers, old_negatives = extras[2:]
        return right + shift * old_answers, own + shift, torch.addr(wrong, shift, old_negatives)


class Arrivals(Counting):
    """Acts under the softmax loss only. No relation's share is taken to be below `floor`."""

    def __init__(self, floor: float) -> None:
        super().__init__()
        self.floor = floor

    def loss(self, lesson: Lesson, usual: FactLoss) -> FactLoss:
        earlier = self.earlier_touches(lesson)[:, 0].cpu().numpy()
        is_old, relation = earlier > 0, lesson.facts[:, 1]
        arriving = np.bincount(relation, is_old[lesson.facts].all(axis=1), len(earlier)) + 1
        shares = np.ones(len(earlier))  # for the relations that only a memory replays
        shares[relation] = np.maximum(arriving / (arriving + earlier), self.floor)[relation]
        if not isinstance(usual, SoftmaxLoss) or (shares == 1).all():
            return usual
        return AdjustedLoss(lesson, usual, is_old, shares)
