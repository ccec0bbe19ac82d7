from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from ebbing_api.context import Ctx
from ebbing_api.downloads import DOWNLOAD, download
from ebbing_api.schemas.common import Id, Page, Paging, Text
from ebbing_api.schemas.explorer import (
    Answer,
    Candidate,
    ChangedFact,
    Coverage,
    Movement,
    QuerySide,
    RelationLoss,
    ReplayFactOut,
    Rival,
    SelectionOut,
)
from ebbing_api.schemas.runs import RelationMetricOut
from ebbing_api.services import asking, exports, forgetting, replay
from ebbing_api.services.run_files import RunFiles

router = APIRouter(prefix="/runs/{run_id}", tags=["explorer"])


def _open(context: Ctx, run_id: Id) -> RunFiles:
    return RunFiles(context, run_id)


Files = Annotated[RunFiles, Depends(_open)]


@router.get("/relation-metrics")
def list_relation_metrics(
    files: Files, window: Paging, relation: Text | None = None
) -> Page[RelationMetricOut]:
    return Page[RelationMetricOut].cut(forgetting.relation_metrics(files, relation), window)


@router.get("/relations")
def list_relations_by_loss(
    files: Files, window: Paging, task: Id | None = None
) -> Page[RelationLoss]:
    return Page[RelationLoss].cut(forgetting.relations_by_loss(files, task), window)


@router.get("/forgotten")
def list_forgotten(
    files: Files,
    window: Paging,
    relation: Text | None = None,
    task: Id | None = None,
    entity: Text | None = None,
    improved: bool = False,
) -> Page[ChangedFact]:
    """The queries that lost most reciprocal rank, or gained. `entity` is any part of a name."""
    return forgetting.changed_facts(files, window, task, relation, entity, improved=improved)


@router.get("/rivals")
def list_rivals(
    files: Files, window: Paging, fact: Annotated[int, Query(ge=0, lt=2**31)], side: QuerySide
) -> Page[Rival]:
    """The wrong answers that now outrank a test fact's right one."""
    return Page[Rival].cut(forgetting.rivals(files, fact, side), window)


@router.get("/replay")
def list_replay_facts(
    files: Files, window: Paging, task: Id | None = None, relation: Text | None = None
) -> Page[ReplayFactOut]:
    return replay.kept(files, window, task, relation)


@router.get("/candidates")
def list_candidates(
    files: Files, window: Paging, task: Id, relation: Text | None = None
) -> Page[Candidate]:
    """Every training fact of a task, kept or not, in the selector's order of preference."""
    return replay.candidates(files, window, task, relation)


@router.get("/coverage")
def list_coverage(files: Files, window: Paging) -> Page[Coverage]:
    """How much the selector kept of each relation in each task."""
    return Page[Coverage].cut(replay.coverage(files), window)


@router.get("/selection")
def explain_selection(
    files: Files, task: Id, relation: Text, versus: Id | None = None
) -> SelectionOut:
    """`versus` is another run, to compare choices with."""
    return replay.explain(files, task, relation, versus)


@router.get("/predict")
def predict(
    files: Files,
    window: Paging,
    relation: Text,
    head: Text | None = None,
    tail: Text | None = None,
    after_task: Id | None = None,
) -> Page[Answer]:
    return Page[Answer].cut(asking.predict(files, head, relation, tail, after_task), window)


@router.get("/movement")
def get_movement(files: Files, entity: Text) -> Movement:
    return asking.movement(files, entity)


@router.get("/files")
def list_files(files: Files, window: Paging) -> Page[str]:
    return Page[str].cut(exports.names(files), window)


@router.get("/files/{file}", **DOWNLOAD)
def download_file(files: Files, file: Text, after_task: Id | None = None) -> Response:
    """`after_task` chooses the checkpoint of embeddings.npz."""
    return download(file, exports.content(files, file, after_task))
