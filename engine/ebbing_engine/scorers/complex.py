"""ComplEx (Trouillon et al. 2016): Re⟨h, r, conj(t)⟩."""

import torch
from torch import Tensor

from ebbing_engine.scorers.base import Scorer
from ebbing_engine.scorers.similarity import DotProduct


def multiply(anchor: Tensor, real: Tensor, imaginary: Tensor) -> Tensor:
    """anchor [n, dim] times real + i·imaginary, each [n, dim / 2]."""
    a, b = anchor.chunk(2, dim=-1)
    return torch.cat([a * real - b * imaginary, a * imaginary + b * real], dim=-1)


class ComplEx(Scorer):
    name = "complex"
    similarity = DotProduct()
    is_complex = True

    def query(self, anchor: Tensor, relation: Tensor, direction: Tensor) -> Tensor:
        real, imaginary = relation.chunk(2, dim=-1)
        return multiply(anchor, real, direction * imaginary)
