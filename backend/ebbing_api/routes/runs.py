from fastapi import APIRouter

from ebbing_api.context import Ctx
from ebbing_api.schemas.common import Id, IdempotencyKey, Page, Paging, Text
from ebbing_api.schemas.runs import Continuation, EpochOut, RunOut, TaskMetricOut
from ebbing_api.services import continuation, find, runs
from ebbing_db import queries, results
from ebbing_db.tables import Epoch, State, TaskMetric
from ebbing_engine.evaluation.metrics import Protocol, Side, Subset

router = APIRouter(prefix="/runs", tags=["runs"])


@router.get("")
def list_runs(
    context: Ctx,
    window: Paging,
    experiment: Id | None = None,
    benchmark: Text | None = None,
    method: Text | None = None,
    state: State | None = None,
) -> Page[RunOut]:
    with context.database.read() as session:
        rows, total = queries.runs(
            session, window, benchmark, experiment_id=experiment, method=method, state=state
        )
    return Page[RunOut].of(runs.describe(context, rows), total, window)


@router.get("/{run_id}")
def get_run(context: Ctx, run_id: Id) -> RunOut:
    return runs.show(context, run_id)


@router.post("/{run_id}/cancel")
def cancel_run(context: Ctx, run_id: Id) -> RunOut:
    runs.cancel(context, [run_id])
    return runs.show(context, run_id)


@router.post("/{run_id}/resume", status_code=202)
def resume_run(context: Ctx, run_id: Id) -> RunOut:
    """Queue a failed or cancelled run again, from its last finished task."""
    return runs.resume(context, run_id)


@router.post("/{run_id}/continue", status_code=202)
def continue_run(
    context: Ctx, run_id: Id, request: Continuation, idempotency_key: IdempotencyKey = None
) -> RunOut:
    """Start a new run that trains one more task after this one's last."""
    return continuation.continue_run(context, run_id, request, idempotency_key)


@router.delete("/{run_id}", status_code=204)
def delete_run(context: Ctx, run_id: Id) -> None:
    runs.delete(context, [find.run(context, run_id).id])


@router.get("/{run_id}/epochs")
def list_epochs(context: Ctx, run_id: Id, window: Paging) -> Page[EpochOut]:
    run = find.run(context, run_id)
    with context.database.read() as session:
        return Page[EpochOut].of(*results.page(session, Epoch, run.id, window), window)


@router.get("/{run_id}/metrics")
def list_metrics(
    context: Ctx,
    run_id: Id,
    window: Paging,
    protocol: Protocol = "default",
    side: Side = "both",
    subset: Subset = "all",
) -> Page[TaskMetricOut]:
    """Each task after each later one, and just before its own (forward transfer)."""
    run = find.run(context, run_id)
    with context.database.read() as session:
        found = results.page(
            session, TaskMetric, run.id, window, protocol=protocol, side=side, subset=subset
        )
        return Page[TaskMetricOut].of(*found, window)
