"""Importances that come from counting the earlier facts that touched each row."""

from torch import Tensor

from ebbing_engine.parts.base import Lesson
from ebbing_engine.parts.penalty import Penalty


class Evidence(Penalty):
    """Over an epoch, a row is pulled back once for each earlier fact that touched it."""

    def importance(self, lesson: Lesson) -> Tensor:
        return self.per_row("touches", lesson) * lesson.fact_weight / lesson.steps

    def end(self, lesson: Lesson) -> None:
        self.state["touches"] = self.per_row("touches", lesson) + lesson.touches()


class OldShare(Evidence):
    """LKGE's c², with c the share of a row's facts that are from earlier tasks."""

    def importance(self, lesson: Lesson) -> Tensor:
        old = self.per_row("touches", lesson)
        return (old / (old + lesson.touches()).clamp_min(1)).square()
