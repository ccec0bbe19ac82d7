import torch

from ebbing_engine.methods.base import Method
from ebbing_engine.parts.base import Lesson, Part


class ResetAndMerge(Part):
    def begin(self, lesson: Lesson) -> None:
        model, rng = lesson.model, lesson.rng("fresh table")
        self.kept = model.table.clone()
        for rows in (model.entity_rows[:, None], model.relation_rows):
            old = rows[rows < lesson.old_rows]
            model.table[model.tensor(old)] = model.fresh(len(old), len(rows), rng)

    def end(self, lesson: Lesson) -> None:
        table, merges = lesson.model.table, self.per_row("merges", lesson)
        touched = lesson.touches() > 0
        table.copy_(torch.where(touched, (merges * self.kept + table) / (merges + 1), self.kept))
        self.state["merges"] = merges + touched


class Cwr(Method):
    """Trains fresh vectors on each task, and keeps each row's mean over the tasks that used it."""

    name = "cwr"
    citation = "Lomonaco and Maltoni 2017, as adapted to embeddings by Daruna et al. 2021"

    def parts(self) -> list[Part]:
        return [ResetAndMerge()]
