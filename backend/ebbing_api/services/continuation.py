"""Adding a task after a finished run.

The new run starts with copies of the old one's results, and then resumes like any other.
"""

from contextlib import ExitStack
from functools import partial
from itertools import count

from ebbing_api.context import Context
from ebbing_api.errors import ApiError
from ebbing_api.schemas.runs import Continuation, RunOut
from ebbing_api.services import experiments, find, graphs
from ebbing_db import folders, queries, results
from ebbing_db.tables import BenchmarkRow, Experiment, Run, RunTask
from ebbing_engine import Recipe
from ebbing_engine.data.extension import extend


def continue_run(context: Context, run_id: int, request: Continuation, key: str | None) -> RunOut:
    experiment = Experiment(name=f"Run {run_id} continued with {request.dataset}")
    store = partial(_store, context, run_id, request)
    return experiments.once(context, experiment, key, (run_id, request), store).runs[0]


def _store(context: Context, run_id: int, request: Continuation, experiment: Experiment) -> None:
    parent, dataset = find.run(context, run_id), find.dataset(context, request.dataset)
    if parent.state != "finished":
        raise ApiError(409, f"Run {run_id} is {parent.state}; only a finished run can go on.")
    name = find.free_name(context, BenchmarkRow, request.name or _next_name(context, parent))
    benchmark = extend(
        context.benchmark(parent.benchmark), context.dataset(dataset), request.hold_out
    )
    row = graphs.benchmark_row(
        benchmark,
        name=name,
        dataset=parent.benchmark.dataset,
        terms=parent.benchmark.terms,
        citation=parent.benchmark.citation,
    )
    repeated = dataset.facts - row.tasks[-1]["facts"]
    row.description = f"{parent.benchmark.name}, then {dataset.name} as task {benchmark.tasks}"
    row.description += (
        f", less {repeated:,} facts that it had already in some split." if repeated else "."
    )
    recipe = Recipe.stored(parent.method, parent.options, parent.settings, parent.seed)
    experiments.refuse_impossible(context, row, [recipe])

    database, store = context.database, context.store
    with ExitStack() as stack:
        row.folder = stack.enter_context(
            folders.staged(database, store, "benchmarks", benchmark.to_files())
        )
        tasks = [
            _copy(
                task,
                stack.enter_context(
                    folders.staged(database, store, "runs", store.read_all(task.folder))
                ),
            )
            for task in parent.tasks
        ]
        with database.write() as session:
            session.add(row)
            session.flush()
            run = experiments.new_run(row, parent.preset, recipe)
            run.continues, run.tasks = parent.id, tasks
            experiment.runs = [run]
            session.add(experiment)
            session.flush()
            if not queries.lock_runs(session, [parent.id]):
                raise ApiError(409, f"Run {run_id} was deleted meanwhile.")
            results.copy(session, parent.id, run.id)
            for folder in (row.folder, *(task.folder for task in tasks)):
                folders.keep(session, folder)


def _copy(task: RunTask, folder: str) -> RunTask:
    values = {name: getattr(task, name) for name in task.__table__.columns.keys()}  # noqa: SIM118
    return RunTask(**values | {"run_id": None, "folder": folder})


def _next_name(context: Context, parent: Run) -> str:
    with context.database.read() as session:
        taken = queries.names(session, BenchmarkRow)
    candidates = (f"{parent.benchmark.name[:80]}.{number}" for number in count(2))
    return next(name for name in candidates if name not in taken)
