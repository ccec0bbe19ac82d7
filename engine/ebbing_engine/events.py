"""What a run reports as it goes. Each task ends with `CheckpointReady`."""

from dataclasses import dataclass

import pandas as pd
from torch import Tensor


@dataclass(frozen=True)
class EpochEnded:
    task: int
    epoch: int
    losses: dict[str, float]  # each term's mean over the steps
    validation: float | None  # on epochs with a check
    seconds: float
    facts: int


@dataclass(frozen=True)
class FactsKept:
    """A selector's verdict on every training fact of a task.

    `candidates` is in order of preference, with `fact` (a position in the benchmark's facts),
    `score`, `count` (epochs in which it was chosen) and `kept`.
    """

    task: int
    candidates: pd.DataFrame
    held: dict[int, int]  # facts still held of each task; a total budget squeezes earlier tasks


@dataclass(frozen=True)
class TaskEvaluated:
    """`metrics` has M[task][1..task] and, for forward transfer, M[task - 1][task]."""

    task: int
    metrics: pd.DataFrame
    relations: pd.DataFrame
    ranks: pd.DataFrame


@dataclass(frozen=True)
class Cost:
    epochs: int
    best_epoch: int
    train_seconds: float  # in epochs, without compiling or evaluating
    facts_trained: int
    stored_facts: int
    stored_bytes: int  # all that the method carries to the next task, besides the model


@dataclass(frozen=True)
class Checkpoint:
    """The model after a task, and the method's state: enough to go on from there.

    `tensors` has `entities` [entities, dim], `relations` [relations, 1 or 2, dim] and `part.*`.
    """

    task: int
    tensors: dict[str, Tensor]


@dataclass(frozen=True)
class CheckpointReady:
    checkpoint: Checkpoint
    cost: Cost


Event = EpochEnded | FactsKept | TaskEvaluated | CheckpointReady
