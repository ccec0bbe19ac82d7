"""A whole run: a benchmark and a recipe in, a stream of events out."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
import pandas as pd

from ebbing_engine.arrays import Ids, stream
from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.evaluation.metrics import relation_metrics, task_metrics
from ebbing_engine.evaluation.protocol import Evaluator
from ebbing_engine.evaluation.summary import Summary, summarise
from ebbing_engine.events import Checkpoint, CheckpointReady, Cost, Event, FactsKept, TaskEvaluated
from ebbing_engine.model import Model
from ebbing_engine.parts.base import NO_FACTS, Lesson
from ebbing_engine.parts.memory import Memory
from ebbing_engine.recipes import Recipe
from ebbing_engine.runtime import Runtime, choose_runtime
from ebbing_engine.training.loop import TaskLoop


def train(
    benchmark: Benchmark,
    recipe: Recipe,
    runtime: Runtime | None = None,
    resume: Checkpoint | None = None,
) -> Iterator[Event]:
    """Train each task in turn, or those after `resume`."""
    runtime = runtime or choose_runtime(benchmark, recipe)
    with runtime.applied():
        run = _Run(benchmark, recipe, runtime)
        if resume:
            run.restore(resume)
        for task in range(resume.task + 1 if resume else 1, benchmark.tasks + 1):
            yield from run.learn(task)


def evaluate(benchmark: Benchmark, recipe: Recipe) -> Summary:
    """Train to the end, keeping only the headline figures."""
    return summarise(*measure(benchmark, recipe))


def measure(benchmark: Benchmark, recipe: Recipe) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Train to the end, keeping the task metrics and each task's cost."""
    cells, costs = [], []
    for event in train(benchmark, recipe):
        if isinstance(event, TaskEvaluated):
            cells.append(event.metrics)
        elif isinstance(event, CheckpointReady):
            costs.append(asdict(event.cost))
    return pd.concat(cells), pd.DataFrame(costs)


class _Run:
    def __init__(self, benchmark: Benchmark, recipe: Recipe, runtime: Runtime) -> None:
        self.benchmark, self.method, self.seed = benchmark, recipe.method, recipe.seed
        self.runtime = runtime
        self.model = Model(recipe.settings, runtime.device)
        self.evaluator = Evaluator(benchmark, recipe.settings, compiled=runtime.compiled)
        self.parts = recipe.method.parts()

    def learn(self, task: int) -> Iterator[Event]:
        model, old_rows = self.model, self.model.rows
        self._grow(task)
        metrics = []
        if task > 1:
            untrained = self.evaluator.ranks(model.embedding(), task, [task])
            metrics.append(task_metrics(untrained).assign(after_task=task - 1))

        check = self.evaluator.check(task, self.seed, all_tasks=self.method.needs_earlier_tasks)
        loop = TaskLoop(
            self._lesson(task, old_rows), self.parts, check, compiled=self.runtime.compiled
        )
        yield from loop
        for part in self.parts:
            if isinstance(part, Memory) and part.candidates is not None:
                positions = self.benchmark.positions(task, "train")[part.candidates["fact"]]
                yield FactsKept(task, part.candidates.assign(fact=positions), part.held())

        ranks = self.evaluator.ranks(model.embedding(), task, range(1, task + 1))
        metrics.append(task_metrics(ranks).assign(after_task=task))
        relations = relation_metrics(ranks).assign(after_task=task)
        yield TaskEvaluated(task, pd.concat(metrics, ignore_index=True), relations, ranks)
        cost = Cost(
            epochs=len(loop.epochs),
            best_epoch=loop.best_epoch,
            train_seconds=sum(epoch.seconds for epoch in loop.epochs),
            facts_trained=sum(epoch.facts for epoch in loop.epochs),
            stored_facts=sum(part.stored_facts for part in self.parts),
            stored_bytes=sum(part.stored_bytes for part in self.parts),
        )
        yield CheckpointReady(self._checkpoint(task), cost)

    def restore(self, checkpoint: Checkpoint) -> None:
        for task in range(1, checkpoint.task + 1):
            self._grow(task)
        self.model.load(checkpoint.tensors["entities"], checkpoint.tensors["relations"])
        for name, tensor in checkpoint.tensors.items():
            if name.startswith("part."):
                _, number, key = name.split(".")
                self.parts[int(number)].state[key] = tensor.to(self.runtime.device, copy=True)

    def _checkpoint(self, task: int) -> Checkpoint:
        entities, relations = self.model.vectors()
        tensors = {"entities": entities.cpu(), "relations": relations.cpu()}
        for number, part in enumerate(self.parts):
            for key, tensor in part.state.items():
                tensors[f"part.{number}.{key}"] = tensor.to("cpu", copy=True).contiguous()
        return Checkpoint(task, tensors)

    def _grow(self, task: int) -> None:
        sizes = self.benchmark.entities_until(task), self.benchmark.relations_until(task)
        self.model.grow(*sizes, stream(self.seed, "new rows", task))

    def _lesson(self, task: int, old_rows: int) -> Lesson:
        def training_facts(task: int) -> Ids:
            return self.model.rows_of(
                self.benchmark.triples(self.benchmark.positions(task, "train"))
            )

        earlier = range(1, task) if self.method.needs_earlier_tasks else []
        return Lesson(
            task,
            self.seed,
            self.model,
            old_rows,
            facts=training_facts(task),
            earlier=np.concatenate([NO_FACTS, *map(training_facts, earlier)]),
            background=self._background(task) if self.method.needs_background else NO_FACTS,
        )

    def _background(self, task: int) -> Ids:
        """The task's background graph as rows, with names that have no row yet numbered on."""
        model = self.model
        facts = self.benchmark.triples(self.benchmark.positions(task, "background")).copy()
        free = model.rows
        for ids, rows in (
            (facts[:, ::2], model.entity_rows),
            (facts[:, 1], model.relation_rows[:, 0]),
        ):
            is_known = ids < len(rows)
            strangers, places = np.unique(ids[~is_known], return_inverse=True)
            ids[is_known], ids[~is_known] = rows[ids[is_known]], free + places
            free += len(strangers)
        return facts
