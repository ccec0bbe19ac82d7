"""Showing, stopping and deleting runs."""

from collections.abc import Sequence

from ebbing_api.context import Context
from ebbing_api.errors import ApiError
from ebbing_api.schemas.runs import RunOut
from ebbing_api.services import find, system
from ebbing_db import lifecycle, queries
from ebbing_db.tables import Run
from ebbing_db.workers import LiveWorker


def describe(context: Context, rows: Sequence[Run]) -> list[RunOut]:
    workers = system.live_workers(context) if any(row.state == "queued" for row in rows) else []
    return [
        RunOut.model_validate(
            {
                **vars(row),
                "benchmark": row.benchmark.name,
                "task_count": len(row.benchmark.tasks),
                "waiting_for": _waiting_for(row, workers) if row.state == "queued" else None,
            }
        )
        for row in rows
    ]


def show(context: Context, run_id: int) -> RunOut:
    return describe(context, [find.run(context, run_id)])[0]


def cancel(context: Context, run_ids: Sequence[int]) -> None:
    """Runs that have ended stay as they are."""
    with context.database.write() as session:
        for run_id in run_ids:
            lifecycle.cancel(session, run_id)


def resume(context: Context, run_id: int) -> RunOut:
    with context.database.write() as session:
        resumed = lifecycle.retry(session, run_id)
    run = show(context, run_id)
    if not resumed:
        raise ApiError(409, f"Run {run_id} is {run.state}; only failed or cancelled runs resume.")
    context.reconciler.wake()
    return run


def delete(context: Context, run_ids: Sequence[int]) -> None:
    with context.database.write() as session:
        queries.delete_runs(session, run_ids)
    context.reconciler.wake()


def _waiting_for(row: Run, workers: Sequence[LiveWorker]) -> str:
    if row.needs_gpu and not any(worker.gpu for worker in workers):
        return "Waiting for a worker with a GPU. Start `ebbing worker` on a machine that has one."
    if not workers:
        return "No worker is running. Start one with `ebbing worker`."
    return (
        "Waiting for a free worker with a GPU." if row.needs_gpu else "Waiting for a free worker."
    )
