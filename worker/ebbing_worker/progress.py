"""How far a run has come, and how long the rest should take."""

from itertools import accumulate
from time import monotonic

from ebbing_db.tables import Json
from ebbing_engine import Benchmark, Recipe
from ebbing_engine.events import EpochEnded


class Progress:
    """Work is counted in facts. Early stopping can only make the estimate come down."""

    def __init__(self, benchmark: Benchmark, recipe: Recipe) -> None:
        self._epochs, self._sizes = recipe.settings.epochs, recipe.task_sizes(benchmark)
        self._before = [0, *accumulate(self._sizes)]
        self._started, self._trained = monotonic(), 0

    def advance(self, event: EpochEnded) -> None:
        self._last = event
        self._trained += self._sizes[event.task - 1]

    def report(self) -> Json:
        task, epoch = self._last.task, self._last.epoch
        done = self._epochs * self._before[task - 1] + epoch * self._sizes[task - 1]
        total = self._epochs * self._before[-1]
        return {
            "task": task,
            "epoch": epoch,
            "fraction": done / total,
            "seconds_left": (total - done) * (monotonic() - self._started) / self._trained,
        }
