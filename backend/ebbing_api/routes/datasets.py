from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import StreamingResponse

from ebbing_api.context import Ctx
from ebbing_api.downloads import DOWNLOAD, MEDIA_TYPES
from ebbing_api.schemas.common import Page, Paging, Text
from ebbing_api.schemas.data import DatasetIn, DatasetOut, Preview, Uploads
from ebbing_api.services import find, graphs, imports
from ebbing_db import queries
from ebbing_db.tables import DatasetRow

router = APIRouter(prefix="/datasets", tags=["datasets"])
MULTIPART = Form(media_type="multipart/form-data")


@router.get("")
def list_datasets(context: Ctx, window: Paging) -> Page[DatasetOut]:
    with context.database.read() as session:
        return Page[DatasetOut].of(*queries.graphs(session, DatasetRow, window), window)


@router.post("", status_code=201)
def add_dataset(context: Ctx, request: Annotated[DatasetIn, MULTIPART]) -> DatasetOut:
    return DatasetOut.model_validate(imports.add(context, request))


@router.post("/-/preview")
def preview_dataset(request: Annotated[Uploads, MULTIPART]) -> Preview:
    """Read the files as an import would, and store nothing."""
    return imports.preview(request)


@router.get("/{name}")
def get_dataset(context: Ctx, name: Text) -> DatasetOut:
    return DatasetOut.model_validate(find.dataset(context, name))


@router.delete("/{name}", status_code=204)
def delete_dataset(context: Ctx, name: Text) -> None:
    """Benchmarks that were cut from it stay."""
    graphs.delete(context, find.dataset(context, name))


@router.get("/{name}/export", **DOWNLOAD)
def export_dataset(context: Ctx, name: Text) -> Response:
    """Every fact, as JSON Lines."""
    lines = imports.json_lines(context.dataset(find.dataset(context, name)))
    return StreamingResponse(lines, media_type=MEDIA_TYPES[".jsonl"])
