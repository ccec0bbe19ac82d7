"""Ways to cut a dataset into tasks."""

from collections.abc import Callable
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field

from ebbing_engine.arrays import Ids, place_in_group, stream
from ebbing_engine.data import limits
from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.data.dataset import Dataset
from ebbing_engine.data.graph import printable
from ebbing_engine.data.splits import split_at_random
from ebbing_engine.data.windows import windowed
from ebbing_engine.errors import InputError

Partition = Literal["time", "relation", "random", "entity", "given", "class-il", "expansive"]
Weight = Annotated[float, Field(ge=0, le=100)]
PositiveWeight = Annotated[float, Field(gt=0, le=100)]


class Cut(BaseModel):
    """How to make a benchmark from a dataset."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    partition: Partition
    tasks: int | None = Field(
        None, ge=1, le=limits.TASKS, description="5, unless snapshots or boundaries say otherwise."
    )
    windows: Literal["span", "size"] = Field(
        "span", description="Cuts by time: windows of equal length, or with equally many facts."
    )
    boundaries: list[str | int] = Field(
        [], max_length=limits.TASKS - 1, description="Cuts by time: when tasks 2, 3, ... begin."
    )
    ratios: tuple[PositiveWeight, Weight, PositiveWeight] = Field(
        (0.8, 0.1, 0.1), description="Training, validation and test, if there are no official ones."
    )
    seed: int = Field(0, ge=0, lt=2**31)
    new_relations: int = Field(3, ge=1, le=1000, description="class-il, expansive: for each task.")
    persistent_relations: int = Field(5, ge=1, le=1000, description="expansive: in every task.")


def cut(dataset: Dataset, how: Cut) -> Benchmark:
    tasks = _task_count(dataset, how)
    if how.partition in ("class-il", "expansive"):
        window = by_time(dataset, how, tasks)
        relations = _frequent_relations(dataset, how, window, tasks)
        return windowed(dataset, window, relations, how.ratios, how.seed)
    task = PARTITIONS[how.partition](dataset, how, tasks)
    facts = dataset.facts.assign(task=task)
    if "split" not in facts:
        facts["split"] = split_at_random(task, how.ratios, how.seed)
    return Benchmark.assemble(dataset, facts, tasks)


def by_time(dataset: Dataset, how: Cut, tasks: int) -> Ids:
    if "time" not in dataset.facts:
        raise InputError(
            f"A {how.partition} cut needs dates, and this dataset has none.", "partition"
        )
    times = dataset.facts["time"]
    moments = times.to_numpy().astype(np.int64)
    if how.boundaries:
        starts = _given_starts(times, how.boundaries)
    elif how.windows == "size":
        starts = _starts_of_equal_sizes(moments, tasks)
    else:
        first, last = int(moments.min()), int(moments.max())
        starts = np.array([first - (first - last - 1) * n // tasks for n in range(1, tasks)])
    return np.searchsorted(starts, moments, side="right") + 1


def by_relation(dataset: Dataset, how: Cut, tasks: int) -> Ids:
    """Relations are dealt round-robin, most frequent in training first, ties by name."""
    facts = dataset.facts
    training = facts[facts["split"] == "train"] if "split" in facts else facts
    counts = np.bincount(training["relation"], minlength=len(dataset.relations))
    if tasks > len(counts):
        raise InputError(f"{len(counts)} relations cannot fill {tasks} tasks.", "tasks")
    place = np.argsort(np.argsort(-counts, kind="stable"))
    return place[facts["relation"]] % tasks + 1


def at_random(dataset: Dataset, how: Cut, tasks: int) -> Ids:
    """Each official split is dealt evenly."""
    facts = dataset.facts
    order = stream(how.seed, "deal").permutation(len(facts))
    split = facts["split"].cat.codes.to_numpy() if "split" in facts else np.zeros_like(order)
    task = np.empty_like(order)
    task[order] = place_in_group(split[order].astype(np.int64)) % tasks + 1
    return task


def by_entity(dataset: Dataset, how: Cut, tasks: int) -> Ids:
    """Equally many entities arrive with each task, and a fact with the later of its two.

    Their order is that of the shuffled facts, so hubs tend to come early, as in a growing graph.
    """
    ends = dataset.facts[["head", "tail"]].to_numpy()
    arrivals = pd.unique(stream(how.seed, "growth").permutation(ends).ravel())
    arrives = np.empty(len(arrivals), dtype=np.int64)
    arrives[arrivals] = np.arange(len(arrivals)) * tasks // len(arrivals) + 1
    task: Ids = arrives[ends].max(axis=1)
    return task


def as_given(dataset: Dataset, how: Cut, tasks: int) -> Ids:
    return dataset.facts["snapshot"].to_numpy(np.int64)


PARTITIONS: dict[str, Callable[[Dataset, Cut, int], Ids]] = {
    "time": by_time,
    "relation": by_relation,
    "random": at_random,
    "entity": by_entity,
    "given": as_given,
}


def _task_count(dataset: Dataset, how: Cut) -> int:
    if how.boundaries and how.partition not in ("time", "class-il", "expansive"):
        raise InputError(f"A {how.partition} cut takes no boundaries.", "boundaries")
    if how.partition == "given":
        if "snapshot" not in dataset.facts:
            raise InputError(
                "A given cut needs a dataset imported from numbered snapshot folders.", "partition"
            )
        implied, cause = int(dataset.facts["snapshot"].max()), "snapshots"
    elif how.boundaries:
        implied, cause = len(how.boundaries) + 1, "boundaries"
    else:
        return how.tasks or 5
    if how.tasks not in (None, implied):
        raise InputError(f"The {cause} make {implied} tasks, not {how.tasks}.", "tasks")
    if implied > limits.TASKS:
        raise InputError(f"The {cause} make {implied} tasks; the limit is {limits.TASKS}.", "tasks")
    return implied


def _given_starts(times: pd.Series, boundaries: list[str | int]) -> Ids:
    try:
        starts = np.array([str(start).strip() for start in boundaries]).astype(
            times.to_numpy().dtype
        )
    except (ValueError, OverflowError):
        example = printable(times.iloc[:1])[0]
        raise InputError(
            f"Write boundaries as the dataset writes its times, such as {example}.", "boundaries"
        ) from None
    if not (starts[1:] > starts[:-1]).all():
        raise InputError("Each boundary must be later than the one before.", "boundaries")
    return starts.astype(np.int64)


def _starts_of_equal_sizes(moments: Ids, tasks: int) -> Ids:
    """Facts of one moment stay together, and every task gets a moment."""
    values, counts = np.unique(moments, return_counts=True)
    if len(values) < tasks:
        raise InputError(f"{len(values)} distinct times cannot fill {tasks} tasks.", "tasks")
    middles = counts.cumsum() - counts / 2
    number = np.arange(1, tasks)
    ideal = np.searchsorted(middles, number * len(moments) / tasks)
    slack = np.maximum.accumulate(np.clip(ideal - number, 0, len(values) - tasks))
    return values[slack + number]


def _frequent_relations(dataset: Dataset, how: Cut, window: Ids, tasks: int) -> list[list[int]]:
    """Each task in turn takes the unused relation that is most frequent in its window."""
    counts = np.zeros((tasks, len(dataset.relations)), dtype=np.int64)
    np.add.at(counts, (window - 1, dataset.facts["relation"].to_numpy()), 1)
    persistent = how.persistent_relations if how.partition == "expansive" else 0
    needed = persistent + tasks * how.new_relations
    if needed > len(dataset.relations):
        raise InputError(
            f"This cut needs {needed} relations and the dataset has {len(dataset.relations)}.",
            "new_relations",
        )
    lasting = np.argsort(-counts.min(axis=0), kind="stable")[:persistent].tolist()
    counts[:, lasting] = -1
    chosen = [list(lasting) for _ in range(tasks)]
    for task in list(range(tasks)) * how.new_relations:
        chosen[task].append(int(counts[task].argmax()))
        counts[:, chosen[task][-1]] = -1
    return chosen
