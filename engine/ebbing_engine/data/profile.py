"""What makes a benchmark hard, measured before any training."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.data.graph import SPLITS
from ebbing_engine.evaluation.metrics import tally
from ebbing_engine.evaluation.queries import KnownAnswers, Queries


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
                seen=float((first_trained[test] <= task).sum() / max(len(test), 1)),
                novel=float(benchmark.novel[test].sum() / max(len(test), 1)),
                entity_overlap=entities[:, has_entity].mean(axis=1).tolist(),
                relation_overlap=relations[:, has_relation].mean(axis=1).tolist(),
            )
        )
    return profiles


@dataclass(frozen=True)
class LookupScore:
    """What memory alone scores by the default protocol, keeping the most frequent triples."""

    budget: float  # as a share of each task's training facts
    stored_facts: int
    mrr: float
    hits10: float
    novel_mrr: float | None


def lookup_scores(benchmark: Benchmark) -> list[LookupScore]:
    """Empty unless test facts repeat training facts.

    Other true answers are filtered, so a stored triple ranks first and any other ties with all.
    """
    is_test = (benchmark.facts["split"] == "test").to_numpy()
    if not (is_test & benchmark.occurs_in("train")).any():
        return []
    test, keys = np.flatnonzero(is_test), pd.Series(benchmark.triple_keys())
    answers = KnownAnswers(benchmark, SPLITS).count(Queries.of(benchmark.triples(test)).keys())
    tied = (benchmark.entities_until(benchmark.tasks) - answers + 2) / 2
    task, novel = (
        benchmark.facts["task"].to_numpy()[test].repeat(2),
        benchmark.novel[test].repeat(2),
    )
    training = [keys.iloc[benchmark.positions(n + 1, "train")] for n in range(benchmark.tasks)]
    scores = []
    for budget in (0.12, 1.0):
        kept = [own.value_counts().index[: int(budget * len(own))] for own in training]
        ranks = np.where(keys.iloc[test].isin(np.concatenate(kept)).to_numpy().repeat(2), 1, tied)
        overall = tally(ranks, task).mean()
        novel_mrr = float(tally(ranks[novel], task[novel])["mrr"].mean()) if novel.any() else None
        mrr, hits10 = float(overall["mrr"]), float(overall["hits10"])
        scores.append(LookupScore(budget, sum(map(len, kept)), mrr, hits10, novel_mrr))
    return scores
