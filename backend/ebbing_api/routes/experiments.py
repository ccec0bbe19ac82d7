from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from ebbing_api.context import Ctx
from ebbing_api.downloads import DOWNLOAD, download
from ebbing_api.schemas.common import Id, IdempotencyKey, Page, Paging
from ebbing_api.schemas.comparison import Comparison, ComparisonQuery
from ebbing_api.schemas.runs import (
    ExperimentBrief,
    ExperimentOut,
    Launch,
    PaperTableOut,
    Plan,
    Reproduction,
)
from ebbing_api.services import comparison, comparison_files, experiments, reproductions, runs

router = APIRouter(tags=["experiments"])


@router.post("/experiments", status_code=202)
def launch_experiment(
    context: Ctx,
    request: Launch,
    idempotency_key: IdempotencyKey = None,
) -> ExperimentOut:
    """Queue methods x values x seeds."""
    return experiments.launch(context, request, idempotency_key)


@router.post("/experiments/plan")
def plan_experiment(context: Ctx, request: Launch) -> Plan:
    """Check a launch and count its runs, without starting any."""
    return Plan(runs=len(experiments.plan(context, request)))


@router.get("/experiments")
def list_experiments(context: Ctx, window: Paging) -> Page[ExperimentBrief]:
    return Page[ExperimentBrief].of(*experiments.listing(context, window), window)


@router.get("/experiments/{experiment_id}")
def get_experiment(context: Ctx, experiment_id: Id, with_runs: bool = True) -> ExperimentOut:
    return experiments.show(context, experiment_id, with_runs=with_runs)


@router.post("/experiments/{experiment_id}/cancel")
def cancel_experiment(context: Ctx, experiment_id: Id) -> ExperimentOut:
    runs.cancel(context, [run.id for run in experiments.show(context, experiment_id).runs])
    return experiments.show(context, experiment_id)


@router.delete("/experiments/{experiment_id}", status_code=204)
def delete_experiment(context: Ctx, experiment_id: Id) -> None:
    runs.delete(context, [run.id for run in experiments.show(context, experiment_id).runs])


@router.get("/reproductions")
def list_paper_tables(window: Paging) -> Page[PaperTableOut]:
    return Page[PaperTableOut].cut(reproductions.tables(), window)


@router.post("/reproductions", status_code=202)
def reproduce(
    context: Ctx, request: Reproduction, idempotency_key: IdempotencyKey = None
) -> ExperimentOut:
    """Launch a paper's table. Its benchmarks must be installed."""
    return reproductions.launch(context, request, idempotency_key)


@router.get("/comparison")
def compare_runs(context: Ctx, query: Annotated[ComparisonQuery, Query()]) -> Comparison:
    return comparison.compare(context, query)


@router.get("/comparison/{file}", **DOWNLOAD)
def download_comparison(
    context: Ctx,
    file: Literal["comparison.csv", "comparison.tex"],
    query: Annotated[ComparisonQuery, Query()],
) -> Response:
    write = comparison_files.as_csv if file == "comparison.csv" else comparison_files.as_latex
    return download(file, write(comparison.compare(context, query)))
