"""TransE (Bordes et al. 2013): the relation moves the head onto the tail."""

from typing import ClassVar

import torch
from torch import Tensor

from ebbing_engine.scorers.base import Scorer
from ebbing_engine.scorers.similarity import Euclidean, Manhattan, Similarity


class TransE(Scorer):
    name = "transe"
    similarity: ClassVar[Similarity] = Euclidean()

    def query(self, anchor: Tensor, relation: Tensor, direction: Tensor) -> Tensor:
        return torch.addcmul(anchor, direction, relation)


class TransEL1(TransE):
    name = "transe-l1"
    similarity = Manhattan()
