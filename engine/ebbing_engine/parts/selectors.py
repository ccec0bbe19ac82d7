"""Selectors put a task's training facts in the order in which they deserve keeping."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from ebbing_engine.arrays import Floats, Ids, place_in_group
from ebbing_engine.parts.base import Lesson


class Verdict(NamedTuple):
    order: Ids  # positions among the task's facts, best first
    score: Floats  # of each fact, in the task's order
    votes: Ids | None = None  # epochs in which each was chosen, if the selector votes
    fewest: int = 1  # keep this many even if a share of the task is fewer
    most: int | None = None  # and no more than this many


class Selector(ABC):
    """Made anew for each task."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.rng = lesson.rng("selector")

    def watch(self) -> None:  # noqa: B027
        """Called after each epoch."""

    @abstractmethod
    def verdict(self) -> Verdict: ...


class RandomSelector(Selector):
    """The score is a lottery ticket."""

    def verdict(self) -> Verdict:
        score = self.rng.random(len(self.lesson.facts))
        return Verdict(np.argsort(-score), score)


class FrequentSelector(RandomSelector):
    """The triples that recur most in the task, with ties broken at random."""

    def verdict(self) -> Verdict:
        order = super().verdict().order
        _, triple, copies = np.unique(
            self.lesson.facts, axis=0, return_inverse=True, return_counts=True
        )
        score = copies[triple].astype(np.float64)
        return Verdict(order[np.argsort(-score[order], kind="stable")], score)


class BalancedSelector(RandomSelector):
    """Relations take turns, each giving a random fact for as long as it has any."""

    def verdict(self) -> Verdict:
        order, score, *_ = super().verdict()
        turn = place_in_group(self.lesson.facts[order, 1])
        return Verdict(order[np.argsort(turn, kind="stable")], score)
