"""DistMult (Yang et al. 2015): a product of three vectors, the same in both directions."""

from torch import Tensor

from ebbing_engine.scorers.base import Scorer
from ebbing_engine.scorers.similarity import DotProduct


class DistMult(Scorer):
    name = "distmult"
    similarity = DotProduct()

    def query(self, anchor: Tensor, relation: Tensor, direction: Tensor) -> Tensor:
        return anchor * relation
