"""A run's stored files, loaded on demand."""

import pandas as pd

from ebbing_api.context import Context
from ebbing_api.errors import ApiError
from ebbing_api.services import find
from ebbing_db.tables import RunTask
from ebbing_engine.analysis.history import RankHistory
from ebbing_engine.analysis.naming import Vocabulary
from ebbing_engine.files import CHECKPOINT, RANKS, SELECTION, read_table, read_tensors
from ebbing_engine.model import Embedding
from ebbing_engine.settings import Settings


class RunFiles:
    """Covers the tasks that have finished so far."""

    def __init__(self, context: Context, run_id: int) -> None:
        self.context, self.run = context, find.run(context, run_id)
        self.benchmark = context.benchmark(self.run.benchmark)
        self.entities = Vocabulary(self.benchmark, "entity")
        self.relations = Vocabulary(self.benchmark, "relation")

    def task(self, number: int | None = None, field: str = "after_task") -> RunTask:
        """A finished task; by default the last."""
        tasks = self.run.tasks
        if not tasks:
            raise ApiError(409, f"Run {self.run.id} is {self.run.state} and has finished no task.")
        if number is not None and number > len(tasks):
            raise ApiError(422, f"Run {self.run.id} has finished tasks 1 to {len(tasks)}.", field)
        return tasks[(number or 0) - 1]

    def relation(self, name: str | None) -> int | None:
        return None if name is None else self.relations.resolve(name, "relation")

    @property
    def selecting_tasks(self) -> list[RunTask]:
        return self.run.tasks if self.run.options.get("budget") else []

    def embedding(self, task: RunTask) -> Embedding:
        def load() -> Embedding:
            tensors = read_tensors(self.context.store.read(task.folder, CHECKPOINT))
            return Embedding.of(
                tensors["entities"], tensors["relations"], Settings(**self.run.settings)
            )

        size = 4 * self.run.settings["dim"] * self.benchmark.entities_until(task.task)
        return self.context.cached((task.folder, CHECKPOINT), size, load)

    def history(self) -> RankHistory:
        def load() -> RankHistory:
            return RankHistory(
                self.benchmark, [self._table(task, RANKS) for task in self.run.tasks]
            )

        queries = 2 * sum(
            task[self.run.settings["evaluate_on"]] for task in self.run.benchmark.tasks
        )
        size = queries * (80 + 4 * len(self.run.tasks))
        return self.context.cached((self.task().folder, RANKS), size, load)

    def candidates(self, task: RunTask) -> pd.DataFrame:
        if not self.selecting_tasks:
            raise ApiError(409, f"Run {self.run.id} ({self.run.method}) selects no facts.")

        def load() -> pd.DataFrame:
            return self._table(task, SELECTION).assign(task=task.task)

        size = 40 * self.run.benchmark.tasks[task.task - 1]["train"]
        return self.context.cached((task.folder, SELECTION), size, load)

    def _table(self, task: RunTask, name: str) -> pd.DataFrame:
        return read_table(self.context.store.read(task.folder, name))
