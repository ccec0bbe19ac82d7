"""The contributions to a step's gradient."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ebbing_engine.arrays import Ids


class Draw(NamedTuple):
    """A term's inputs for several steps, drawn on the host ahead of them."""

    rows: Ids  # [steps, reads]: the table rows that it reads, repeats allowed
    extras: Sequence[np.ndarray] = ()  # each [steps, ...]


class Block(NamedTuple):
    """The distinct rows that one step reads. Only these are differentiated and updated."""

    rows: Tensor  # [distinct]
    vectors: Tensor  # [distinct, dim]


class Term:
    """Terms are applied in order, each to the gradient that those before it left."""

    name: ClassVar[str | None] = None  # under which its value is reported, if it has one

    def draw(self, batches: Ids) -> Draw:
        """`batches` [steps, facts, 3] are the steps' facts, as rows."""
        return Draw(np.empty((len(batches), 0), dtype=np.int64))

    def apply(
        self, block: Block, inputs: Sequence[Tensor], gradient: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The new gradient [distinct, dim], and a value to report.

        `inputs` are the positions in the block of the rows drawn, followed by the extras.
        """
        return gradient, gradient.new_zeros(())

    def observe(self, block: Block, fact_gradient: Tensor, change: Tensor) -> None:
        """Told of each update, with the gradient of the facts' own loss."""


class Loss(Term, ABC):
    """A term given by its value, and differentiated automatically."""

    @abstractmethod
    def value(self, vectors: Tensor, inputs: Sequence[Tensor]) -> Tensor:
        """A scalar, from the block's vectors [distinct, dim]."""

    def differentiate(self, vectors: Tensor, inputs: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        if torch.compiler.is_compiling():  # torch.func can be traced, but is slower when it is not
            gradient, value = torch.func.grad_and_value(self.value)(vectors, inputs)
            return gradient, value
        leaf = vectors.detach().requires_grad_()
        value = self.value(leaf, inputs)
        return torch.autograd.grad(value, leaf)[0], value.detach()

    def apply(
        self, block: Block, inputs: Sequence[Tensor], gradient: Tensor
    ) -> tuple[Tensor, Tensor]:
        own, value = self.differentiate(block.vectors, inputs)
        return gradient + own, value
