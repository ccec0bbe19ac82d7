import numpy as np
from torch import Tensor

from ebbing_engine.methods.base import Method
from ebbing_engine.parts.base import Lesson, Part
from ebbing_engine.training.terms import Block, Inputs, Term


class NewRowsOnly(Term):
    def __init__(self, old_rows: Tensor) -> None:
        self.old_rows = old_rows

    def apply(self, block: Block, inputs: Inputs, gradient: Tensor) -> tuple[Tensor, Tensor]:
        return super().apply(block, inputs, gradient * (block.rows >= self.old_rows)[:, None])


class Freeze(Part):
    def terms(self, lesson: Lesson) -> list[Term]:
        return [NewRowsOnly(lesson.model.tensor(np.array(lesson.old_rows)))]


class Pnn(Method):
    """Freezes every old vector and trains only the new ones."""

    name = "pnn"
    citation = "Rusu et al. 2016, as adapted to embeddings by Daruna et al. 2021"

    def parts(self) -> list[Part]:
        return [Freeze()]
