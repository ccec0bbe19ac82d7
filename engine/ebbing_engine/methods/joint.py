import numpy as np

from ebbing_engine.arrays import Ids
from ebbing_engine.methods.base import Method
from ebbing_engine.parts.base import Lesson, Part

BYTES_PER_FACT = 3 * np.dtype(np.int32).itemsize


class Everything(Part):
    """Its store is the benchmark itself, so a checkpoint needs no copy."""

    def begin(self, lesson: Lesson) -> None:
        self.total = len(lesson.earlier) + len(lesson.facts)

    def replayed(self, lesson: Lesson, epoch: int) -> Ids:
        return lesson.earlier

    @property
    def stored_facts(self) -> int:
        return self.total

    @property
    def stored_bytes(self) -> int:
        return self.total * BYTES_PER_FACT


class Joint(Method):
    """Goes on training on all tasks so far: the bound that continual methods aim at."""

    name = "joint"
    citation = "The usual upper bound"
    needs_earlier_tasks = True

    def parts(self) -> list[Part]:
        return [Everything()]
