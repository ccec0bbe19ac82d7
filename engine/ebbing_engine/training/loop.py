"""Training one task, for every method."""

import math
from collections.abc import Callable, Iterator, Sequence
from time import perf_counter

import numpy as np

from ebbing_engine.errors import DivergedError
from ebbing_engine.events import EpochEnded
from ebbing_engine.model import Embedding
from ebbing_engine.parts.base import Lesson, Part
from ebbing_engine.training.losses import fact_loss
from ebbing_engine.training.step import Stepper


class TaskLoop:
    """Iterate it to train. It leaves the model at its best validation check."""

    def __init__(
        self,
        lesson: Lesson,
        parts: Sequence[Part],
        check: Callable[[Embedding], float] | None,
        *,
        compiled: bool = False,
    ) -> None:
        self.lesson, self.parts, self.check = lesson, parts, check
        self.compiled = compiled
        self.epochs: list[EpochEnded] = []
        self.best_epoch = 0

    def __iter__(self) -> Iterator[EpochEnded]:
        lesson, model, settings = self.lesson, self.lesson.model, self.lesson.settings
        for part in self.parts:
            part.begin(lesson)
        in_hand = np.concatenate([lesson.facts, lesson.earlier])
        loss = fact_loss(model, settings, in_hand, lesson.rng("negatives"))
        for part in self.parts:
            loss = part.loss(lesson, loss)
        terms = [term for part in self.parts for term in part.terms(lesson)]
        stepper = Stepper(model, loss, terms, compiled=self.compiled)
        order = lesson.rng("order")
        best_score, best_table = -math.inf, None

        for epoch in range(1, settings.epochs + 1):
            started = perf_counter() - stepper.compile_seconds
            replayed = [part.replayed(lesson, epoch) for part in self.parts]
            facts = np.concatenate([lesson.facts, *replayed])
            losses = stepper.epoch(facts.take(order.permutation(len(facts)), axis=0))
            if not all(map(math.isfinite, losses.values())):
                raise DivergedError
            for part in self.parts:
                part.end_epoch(lesson)
            seconds = perf_counter() - stepper.compile_seconds - started

            score = None
            if self.check is None:
                self.best_epoch = epoch
            elif epoch % settings.validate_every == 0 or epoch == settings.epochs:
                score = self.check(model.embedding())
                if score > best_score:
                    best_score, best_table, self.best_epoch = score, model.table.clone(), epoch
            self.epochs.append(EpochEnded(lesson.task, epoch, losses, score, seconds, len(facts)))
            yield self.epochs[-1]
            waited = epoch - self.best_epoch
            if score is not None and waited >= settings.patience * settings.validate_every:
                break

        if best_table is not None:
            model.table.copy_(best_table)
        for part in self.parts:
            part.end(lesson)
        model.drop_borrowed()
