"""Row-wise optimisers: a step reads and writes the state of its own rows only."""

from abc import ABC, abstractmethod

import numpy as np
import torch
from torch import Tensor

from ebbing_engine.arrays import Floats, Ids
from ebbing_engine.kernels import put_rows

EPSILON = 1e-16  # under the root, so the usual 1e-8


class Optimiser(ABC):
    def __init__(self, table: Tensor) -> None:
        self.squares = torch.zeros_like(table)

    def rate_factors(self, steps: Ids) -> Floats:
        """What the learning rate is multiplied by at each of these steps, counted from 1."""
        return np.ones(len(steps))

    @abstractmethod
    def direction(self, rows: Tensor, gradient: Tensor) -> Tensor:
        """Take in the gradient [rows, dim] and return the update at a rate of 1."""


class Adam(Optimiser):
    """The moments of a row stand still while it is not read, as in `torch.optim.SparseAdam`."""

    BETAS = 0.9, 0.999

    def __init__(self, table: Tensor) -> None:
        super().__init__(table)
        self.means = torch.zeros_like(table)

    def rate_factors(self, steps: Ids) -> Floats:
        factors: Floats = np.sqrt(1 - self.BETAS[1] ** steps) / (1 - self.BETAS[0] ** steps)
        return factors

    def direction(self, rows: Tensor, gradient: Tensor) -> Tensor:
        means = self.means.index_select(0, rows).lerp_(gradient, 1 - self.BETAS[0])
        squares = self.squares.index_select(0, rows).lerp_(gradient * gradient, 1 - self.BETAS[1])
        put_rows(self.means, rows, means)
        put_rows(self.squares, rows, squares)
        return squares.add_(EPSILON).rsqrt_().mul_(means)


class Adagrad(Optimiser):
    def direction(self, rows: Tensor, gradient: Tensor) -> Tensor:
        squares = self.squares.index_select(0, rows).addcmul_(gradient, gradient)
        put_rows(self.squares, rows, squares)
        return squares.add_(EPSILON).rsqrt_().mul_(gradient)


OPTIMISERS: dict[str, type[Optimiser]] = {"adam": Adam, "adagrad": Adagrad}
