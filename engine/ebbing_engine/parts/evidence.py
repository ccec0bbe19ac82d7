"""Parts that count the earlier facts that touched each row."""

from torch import Tensor

from ebbing_engine.parts.base import Lesson, Part
from ebbing_engine.parts.penalty import Penalty


class Counting(Part):
    def earlier_touches(self, lesson: Lesson) -> Tensor:
        """[rows, 1]"""
        return self.per_row("touches", lesson)

    def end(self, lesson: Lesson) -> None:
        self.state["touches"] = self.earlier_touches(lesson) + lesson.touches()


class Evidence(Counting, Penalty):
    """Over an epoch, a row is pulled back once for each earlier fact that touched it."""

    def __init__(self, strength: float, relation_hold: float = 1.0) -> None:
        super().__init__(strength)
        self.relation_hold = relation_hold

    def importance(self, lesson: Lesson) -> Tensor:
        weights = self.earlier_touches(lesson) * lesson.fact_weight / lesson.steps
        weights[lesson.model.tensor(lesson.model.relation_rows.ravel())] *= self.relation_hold
        return weights


class OldShare(Counting, Penalty):
    """LKGE's c², with c the share of a row's facts that are from earlier tasks."""

    def importance(self, lesson: Lesson) -> Tensor:
        old = self.earlier_touches(lesson)
        return (old / (old + lesson.touches()).clamp_min(1)).square()
