"""The contributions to a step's gradient."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ebbing_engine.arrays import Ids

Tensors = Sequence[Tensor]


class Draw(NamedTuple):
    """A term's inputs for several steps, drawn on the host ahead of them."""

    rows: Sequence[Ids] = ()  # each [steps, n]: table rows that it reads, repeats allowed
    extras: Sequence[np.ndarray] = ()  # each [steps, ...]


class Inputs(NamedTuple):
    """One step's part of a draw, on the device."""

    reads: Tensors  # the rows drawn, as positions in the block
    extras: Tensors


class Block(NamedTuple):
    """The distinct rows that one step reads. Only these are differentiated and updated."""

    rows: Tensor  # [distinct]
    vectors: Tensor  # [distinct, dim]


class Term:
    """Terms are applied in order, each to the gradient that those before it left."""

    name: ClassVar[str | None] = None  # under which its value is reported, if it has one
    ragged: ClassVar[int] = 0  # how many of its last sets of rows vary in size from draw to draw

    def draw(self, batches: Ids) -> Draw:
        """`batches` [steps, facts, 3] are the steps' facts, as rows."""
        return Draw()

    def apply(self, block: Block, inputs: Inputs, gradient: Tensor) -> tuple[Tensor, Tensor]:
        """The new gradient [distinct, dim], and a value to report."""
        return gradient, gradient.new_zeros(())

    def observe(self, block: Block, fact_gradient: Tensor, change: Tensor) -> None:
        """Told of each update, with the gradient of the facts' own loss."""


class Loss(Term, ABC):
    """A term given by its value, and differentiated automatically."""

    @abstractmethod
    def value(self, vectors: Tensors, extras: Tensors) -> Tensor:
        """A scalar. `vectors` has one [n, dim] for each set of rows drawn."""

    def differentiate(self, vectors: Tensor, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """The gradient with respect to the block's `vectors`, and the value.

        Gathering and scattering are kept out of autograd, which would copy each piece twice more.
        """
        pieces = [vectors.index_select(0, read) for read in inputs.reads]
        if torch.compiler.is_compiling():  # torch.func can be traced, but is slow when it is not
            gradients, value = torch.func.grad_and_value(self.value)(pieces, inputs.extras)
        else:
            value = self.value([piece.requires_grad_() for piece in pieces], inputs.extras)
            gradients = torch.autograd.grad(value, pieces)
        total = torch.zeros_like(vectors)
        for read, gradient in zip(inputs.reads, gradients, strict=True):
            total.index_add_(0, read, gradient)
        return total, value.detach()

    def apply(self, block: Block, inputs: Inputs, gradient: Tensor) -> tuple[Tensor, Tensor]:
        own, value = self.differentiate(block.vectors, inputs)
        return own.add_(gradient), value
