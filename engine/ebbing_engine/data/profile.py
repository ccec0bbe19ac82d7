"""What makes a benchmark hard, measured before any training."""

from dataclasses import dataclass

import numpy as np

from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.data.graph import SPLITS


@dataclass(frozen=True)
class TaskProfile:
    """Everything is counted within the task."""

    task: int
    facts: int
    entities: int
    relations: int
    train: int
    valid: int
    test: int
    background: int
    new_entities: int
    new_relations: int
    seen: float  # share of test facts whose triple is in the training facts of tasks 1..task
    novel: float  # share of test facts whose triple is in no training split or background graph
    entity_overlap: list[float]  # share of this task's entities that each task has too
    relation_overlap: list[float]


def profile(benchmark: Benchmark) -> list[TaskProfile]:
    numbers = range(1, benchmark.tasks + 1)
    entities = np.zeros((benchmark.tasks, len(benchmark.entities)), dtype=bool)
    relations = np.zeros((benchmark.tasks, len(benchmark.relations)), dtype=bool)
    own = benchmark.facts[benchmark.facts["split"] != "background"]
    for present, column in ((entities, "head"), (relations, "relation"), (entities, "tail")):
        present[own["task"] - 1, own[column]] = True
    trained_in = benchmark.facts["task"].where(benchmark.facts["split"] == "train")
    first_trained = trained_in.groupby(benchmark.triple_keys()).transform("min").to_numpy()

    profiles = []
    for task, has_entity, has_relation in zip(numbers, entities, relations, strict=True):
        sizes = {split: len(benchmark.positions(task, split)) for split in SPLITS}
        test = benchmark.positions(task, "test")
        profiles.append(
            TaskProfile(
                task=task,
                facts=sum(sizes.values()),
                entities=int(has_entity.sum()),
                relations=int(has_relation.sum()),
                **sizes,
                background=len(benchmark.positions(task, "background")),
                new_entities=int((benchmark.entity_first_task == task).sum()),
                new_relations=int((benchmark.relation_first_task == task).sum()),
                seen=float((first_trained[test] <= task).mean()),
                novel=float(benchmark.novel[test].mean()),
                entity_overlap=entities[:, has_entity].mean(axis=1).tolist(),
                relation_overlap=relations[:, has_relation].mean(axis=1).tolist(),
            )
        )
    return profiles
