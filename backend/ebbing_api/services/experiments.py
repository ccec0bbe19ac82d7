"""Launching runs together."""

from collections.abc import Callable, Sequence
from functools import partial
from hashlib import sha256

import psutil
from sqlalchemy.exc import IntegrityError

from ebbing_api.context import Context
from ebbing_api.errors import ApiError
from ebbing_api.schemas.runs import ExperimentBrief, ExperimentOut, Launch
from ebbing_api.services import find, runs, system
from ebbing_db import queries
from ebbing_db.database import Window
from ebbing_db.tables import BenchmarkRow, Experiment, Run
from ebbing_engine import Recipe
from ebbing_engine.footprint import bytes_needed
from ebbing_engine.recipes import sweep


def plan(context: Context, request: Launch) -> list[Run]:
    """The runs that a request asks for, checked but not stored."""
    benchmark = find.benchmark(context, request.benchmark)
    recipes = sweep(request.methods, request.preset, request.seeds, request.set)
    refuse_impossible(context, benchmark, recipes)
    return [new_run(benchmark, request.preset, recipe) for recipe in recipes]


def new_run(benchmark: BenchmarkRow, preset: str, recipe: Recipe) -> Run:
    return Run(
        benchmark_id=benchmark.id,
        method=recipe.method.name,
        preset=preset,
        seed=recipe.seed,
        changes=recipe.changes_from(preset),
        settings=recipe.settings.model_dump(),
        options=recipe.method.model_dump(),
        needs_gpu=recipe.settings.device == "cuda",
    )


def refuse_impossible(context: Context, benchmark: BenchmarkRow, recipes: Sequence[Recipe]) -> None:
    memories = [worker.memory_bytes for worker in system.live_workers(context)]
    memory = max(memories, default=psutil.virtual_memory().total)
    sizes = benchmark.entities, benchmark.relations, benchmark.facts
    for recipe in recipes:
        if (needed := bytes_needed(recipe, *sizes)) > memory:
            message = (
                f"{recipe.method.name} would need about {needed / 2**30:,.0f} GiB with these "
                f"settings, and no worker has more than {memory / 2**30:,.0f}. "
                "Lower dim, batch_size or negatives."
            )
            raise ApiError(422, message, "set")
        if recipe.settings.evaluate_on == "valid" and not any(t["valid"] for t in benchmark.tasks):
            raise ApiError(422, f"{benchmark.name} has no validation facts.", "evaluate_on")


def launch(context: Context, request: Launch, key: str | None) -> ExperimentOut:
    name = request.name or f"{', '.join(dict.fromkeys(request.methods))} on {request.benchmark}"
    return once(
        context,
        Experiment(name=name),
        key,
        request,
        partial(submit, context, plan(context, request)),
    )


def submit(context: Context, planned: list[Run], experiment: Experiment) -> None:
    """Store the runs as queued. The reconciler publishes their jobs."""
    with context.database.write() as session:
        experiment.runs = planned
        session.add(experiment)


def once(
    context: Context,
    experiment: Experiment,
    key: str | None,
    request: object,
    store: Callable[[Experiment], None],
) -> ExperimentOut:
    """`store` the experiment, unless `request` has come with this idempotency key before."""

    def earlier() -> Experiment | None:
        with context.database.read() as session:
            return queries.experiment_with_key(session, key) if key else None

    digest = sha256(repr(request).encode()).hexdigest()
    experiment.idempotency_key, experiment.request_digest = key or None, digest
    if not (found := earlier()):
        try:
            store(experiment)
            found = experiment
        except IntegrityError:  # its twin may have come first
            if not (found := earlier()):
                raise
    if found.request_digest != digest:
        message = "This idempotency key was used for a different request."
        raise ApiError(409, message, "Idempotency-Key")
    context.reconciler.wake()
    return show(context, found.id)


def show(context: Context, experiment_id: int, *, with_runs: bool = True) -> ExperimentOut:
    with context.database.read() as session:
        row = session.get(Experiment, experiment_id)
        if row is None:
            raise ApiError(404, f"There is no experiment {experiment_id}.")
        brief = _brief(row, queries.state_counts(session, [row.id])[row.id])
        return ExperimentOut(
            **dict(brief), runs=runs.describe(context, row.runs if with_runs else [])
        )


def listing(context: Context, window: Window) -> tuple[list[ExperimentBrief], int]:
    with context.database.read() as session:
        rows, total = queries.experiments(session, window)
        counts = queries.state_counts(session, [row.id for row in rows])
    return [_brief(row, counts[row.id]) for row in rows], total


def _brief(row: Experiment, states: dict[str, int]) -> ExperimentBrief:
    return ExperimentBrief.model_validate({**vars(row), "states": states})
