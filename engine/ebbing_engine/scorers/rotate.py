"""RotatE (Sun et al. 2019): the relation turns the head onto the tail in each complex plane.

The distance is Euclidean over all planes, as in PyKEEN; the paper sums the planes' distances.
"""

from torch import Tensor

from ebbing_engine.scorers.base import Scorer
from ebbing_engine.scorers.complex import multiply
from ebbing_engine.scorers.similarity import Euclidean


class RotatE(Scorer):
    name = "rotate"
    similarity = Euclidean()
    is_complex = True

    def query(self, anchor: Tensor, relation: Tensor, direction: Tensor) -> Tensor:
        real, imaginary = relation.chunk(2, dim=-1)
        to_unit = (real.square() + imaginary.square() + 1e-12).rsqrt()
        return multiply(anchor, real * to_unit, direction * imaginary * to_unit)
