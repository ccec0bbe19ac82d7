"""What a part is, and what it is allowed to see."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ebbing_engine.arrays import Ids, stream
from ebbing_engine.model import Model
from ebbing_engine.settings import Settings
from ebbing_engine.training.losses import FactLoss
from ebbing_engine.training.terms import Term

NO_FACTS: Ids = np.empty((0, 3), dtype=np.int64)


@dataclass(frozen=True)
class Lesson:
    """All that a method is handed for one task. Facts are rows of the model's table, [n, 3]."""

    task: int
    seed: int
    model: Model
    old_rows: int  # this many rows existed before the task
    facts: Ids  # the task's training facts
    earlier: Ids  # those of earlier tasks; empty unless the method declares that it needs them
    background: Ids  # likewise; names that the model lacks follow its last row

    @property
    def settings(self) -> Settings:
        return self.model.settings

    @property
    def steps(self) -> int:
        """Steps in an epoch of the task's own facts."""
        return -(-len(self.facts) // self.settings.batch_size)

    @property
    def fact_weight(self) -> float:
        """What one fact's loss counts for in a step."""
        return 1 / self.settings.batch_size if self.settings.reduction == "mean" else 1.0

    def rng(self, purpose: str) -> np.random.Generator:
        return stream(self.seed, purpose, self.task)

    def touches(self) -> Tensor:
        """How many of the task's facts touch each row: [rows, 1]."""
        counts = np.bincount(self.facts.ravel(), minlength=self.model.rows)
        counts[self.model.relation_rows] = counts[self.model.relation_rows[:, :1]]
        return self.model.tensor(counts.astype(np.float32))[:, None]


class Part:
    """Override the hooks that you need; they are called in this order for each task.

    Whatever must outlast a task goes into `state`, which is saved with each checkpoint.
    """

    def __init__(self) -> None:
        self.state: dict[str, Tensor] = {}

    def begin(self, lesson: Lesson) -> None:
        """The table has its new rows, and may be changed."""

    def loss(self, lesson: Lesson, usual: FactLoss) -> FactLoss:
        """The loss on the facts themselves."""
        return usual

    def terms(self, lesson: Lesson) -> list[Term]:
        """What to add to, or do with, each step's gradient."""
        return []

    def replayed(self, lesson: Lesson, epoch: int) -> Ids:
        """Facts to shuffle in among the task's own."""
        return NO_FACTS

    def end_epoch(self, lesson: Lesson) -> None:
        """The table has had one more pass."""

    def end(self, lesson: Lesson) -> None:
        """The table holds the task's best vectors, and may be changed."""

    @property
    def stored_facts(self) -> int:
        return len(self.state.get("facts", ()))

    @property
    def stored_bytes(self) -> int:
        return sum(tensor.nbytes for tensor in self.state.values())

    def per_row(self, key: str, lesson: Lesson, width: int = 1) -> Tensor:
        """`state[key]` as [rows, width], with zeros for the rows that it has not met."""
        table = lesson.model.table
        known = self.state.get(key, table.new_zeros(0, width))
        return torch.nn.functional.pad(known, (0, 0, 0, lesson.model.rows - len(known)))
