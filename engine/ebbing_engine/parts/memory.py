"""Keeping some of each task's facts, and replaying them."""

from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from ebbing_engine.arrays import Ids, place_in_group
from ebbing_engine.errors import InputError
from ebbing_engine.options import Options
from ebbing_engine.parts.attention import AttentionSelector
from ebbing_engine.parts.base import NO_FACTS, Lesson, Part
from ebbing_engine.parts.selectors import (
    BalancedSelector,
    FrequentSelector,
    RandomSelector,
    Selector,
)

SelectorName = Literal["attention", "random", "balanced", "frequent"]
Schedule = Literal["shuffle", "share", "wave"]


class MemoryOptions(Options):
    """The options of every method that stores facts."""

    budget: float = Field(0.12, ge=0, le=10**9)
    """Up to 1: the share of each task's training facts to keep. Above 1: facts to keep in all."""
    selector: SelectorName = "random"
    """Keep the most attended facts, any, equally many of each relation, or those that recur."""
    distinct: bool = False
    """Keep a triple once, however often it recurs."""
    top_n: int = Field(10, ge=1, le=65_536)
    """Attention selector: facts of each relation that are chosen in each batch."""
    strict: bool = False
    """Attention selector: keep only facts that were chosen in every epoch."""

    @model_validator(mode="after")
    def _total_is_whole(self) -> Self:
        if self.budget > 1 and self.budget % 1:
            raise InputError(
                "A budget above 1 is a number of facts, so it must be whole.", "budget"
            )
        return self


class ReplayOptions(MemoryOptions):
    schedule: Schedule = "shuffle"
    """When kept facts are replayed: once an epoch, as a share of the batches, or in bursts."""
    replay_share: float = Field(0.25, gt=0, le=0.9)
    """Schedule share: the part of an epoch's facts that comes from memory."""
    wave_period: int = Field(4, ge=1, le=100)
    """Schedule wave: epochs between bursts. A burst replays the memory this many times."""


class Memory(Part):
    """Holds `facts` [n, 3] and the task that each came from, each task's best first."""

    def __init__(self, options: MemoryOptions) -> None:
        super().__init__()
        self.options = options
        self.candidates: pd.DataFrame | None = None  # the verdict on the task that just ended

    def begin(self, lesson: Lesson) -> None:
        self.facts, self.tasks = NO_FACTS, NO_FACTS[:, 0]
        if self.state:
            self.facts, self.tasks = (
                self.state[key].cpu().numpy().astype(np.int64) for key in ("facts", "tasks")
            )
        self.selector = self._selector(lesson) if self.options.budget else None

    def end_epoch(self, lesson: Lesson) -> None:
        if self.selector:
            self.selector.watch()

    def end(self, lesson: Lesson) -> None:
        if not self.selector:
            return
        verdict, budget = self.selector.verdict(), self.options.budget
        order = verdict.order
        eligible = order[: verdict.most]
        if self.options.distinct:
            together = pd.DataFrame(np.concatenate([self.facts, lesson.facts[eligible]]))
            eligible = eligible[~together.duplicated().to_numpy()[len(self.facts) :]]
        if budget <= 1:
            eligible = eligible[: max(int(budget * len(order) + 1e-9), verdict.fewest)]
        facts = np.concatenate([self.facts, lesson.facts[eligible]])
        tasks = np.concatenate([self.tasks, np.full(len(eligible), lesson.task)])
        if budget > 1:  # the tasks take turns, so each holds an equal part if it has the facts
            stays = np.sort(np.argsort(place_in_group(tasks), kind="stable")[: int(budget)])
            facts, tasks = facts[stays], tasks[stays]
        self.state["facts"] = lesson.model.tensor(facts.astype(np.int32))
        self.state["tasks"] = lesson.model.tensor(tasks.astype(np.int16))
        self.candidates = pd.DataFrame(
            {
                "fact": order,
                "score": verdict.score[order],
                "count": np.nan if verdict.votes is None else verdict.votes[order],
                "kept": np.isin(order, eligible[: (tasks == lesson.task).sum()]),
            }
        ).astype({"count": "Int32"})

    def held(self) -> dict[int, int]:
        """How many facts of each task are in memory."""
        tasks, counts = np.unique(self.state["tasks"].cpu().numpy(), return_counts=True)
        return dict(zip(tasks.tolist(), counts.tolist(), strict=True))

    def _selector(self, lesson: Lesson) -> Selector:
        options = self.options
        if options.selector == "attention":
            return AttentionSelector(lesson, options.top_n, strict=options.strict)
        kinds = {
            "random": RandomSelector,
            "balanced": BalancedSelector,
            "frequent": FrequentSelector,
        }
        return kinds[options.selector](lesson)


class Replay(Memory):
    options: ReplayOptions

    def replayed(self, lesson: Lesson, epoch: int) -> Ids:
        options = self.options
        if options.schedule == "shuffle" or not len(self.facts):
            return self.facts
        if options.schedule == "wave":  # counted back from the last epoch, so there is always one
            is_burst = (lesson.settings.epochs - epoch) % options.wave_period == 0
            return np.tile(self.facts, (options.wave_period * is_burst, 1))
        wanted = round(len(lesson.facts) * options.replay_share / (1 - options.replay_share))
        return np.resize(lesson.rng(f"replay {epoch}").permutation(self.facts), (wanted, 3))
