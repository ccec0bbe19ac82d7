"""What a scorer is."""

from abc import ABC, abstractmethod
from typing import ClassVar

from torch import Tensor

from ebbing_engine.scorers.similarity import Similarity


class Scorer(ABC):
    """A fact's score is the similarity of its answer to a query made from the rest of it.

    Training, ranking and prediction all go through these two pieces. A scorer holds no vectors.
    """

    name: ClassVar[str]
    similarity: ClassVar[Similarity]
    is_complex: ClassVar[bool] = False  # vectors are real parts, then imaginary parts

    @abstractmethod
    def query(self, anchor: Tensor, relation: Tensor, direction: Tensor) -> Tensor:
        """[n, dim], [n, dim], [n, 1] -> [n, dim].

        `direction` is 1 where the anchor is the head and the tail is asked for, otherwise -1.
        """

    def n3(self, vectors: Tensor) -> Tensor:
        """The sum of cubed moduli (Lacroix, Usunier and Obozinski 2018)."""
        squares = vectors * vectors
        if self.is_complex:
            squares = squares.unflatten(-1, (2, -1)).sum(-2)
        return (squares * (squares + 1e-20).sqrt()).sum()  # the root has no gradient at 0
