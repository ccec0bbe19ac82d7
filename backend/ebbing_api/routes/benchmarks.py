from typing import Literal

from fastapi import APIRouter

from ebbing_api.context import Ctx
from ebbing_api.schemas.common import Page, Paging, Text
from ebbing_api.schemas.data import BenchmarkIn, BenchmarkOut, CatalogueEntry, NameOut
from ebbing_api.services import catalogue, find, graphs
from ebbing_db import queries
from ebbing_db.tables import BenchmarkRow
from ebbing_engine.analysis.naming import Vocabulary

router = APIRouter(tags=["benchmarks"])


@router.get("/catalogue")
def list_catalogue(context: Ctx, window: Paging) -> Page[CatalogueEntry]:
    return Page[CatalogueEntry].cut(list(catalogue.entries(context).values()), window)


@router.get("/catalogue/{name}")
def get_catalogue_entry(context: Ctx, name: Text) -> CatalogueEntry:
    return catalogue.entry(context, name)


@router.post("/catalogue/{name}/install", status_code=202)
def install_benchmark(context: Ctx, name: Text) -> CatalogueEntry:
    """Start installing, unless it is there. Follow the entry's `state`."""
    return catalogue.start_installing(context, name)


@router.get("/benchmarks")
def list_benchmarks(context: Ctx, window: Paging) -> Page[BenchmarkOut]:
    with context.database.read() as session:
        return Page[BenchmarkOut].of(*queries.graphs(session, BenchmarkRow, window), window)


@router.post("/benchmarks", status_code=201)
def create_benchmark(context: Ctx, request: BenchmarkIn) -> BenchmarkOut:
    return BenchmarkOut.model_validate(graphs.create_benchmark(context, request))


@router.get("/benchmarks/{name}")
def get_benchmark(context: Ctx, name: Text) -> BenchmarkOut:
    return BenchmarkOut.model_validate(find.benchmark(context, name))


@router.delete("/benchmarks/{name}", status_code=204)
def delete_benchmark(context: Ctx, name: Text) -> None:
    graphs.delete(context, find.benchmark(context, name))


@router.get("/benchmarks/{name}/names")
def search_names(
    context: Ctx,
    name: Text,
    window: Paging,
    kind: Literal["entity", "relation"] = "entity",
    search: Text = "",
) -> Page[NameOut]:
    """The entities or relations whose name contains `search`, most used first."""
    vocabulary = Vocabulary(context.benchmark(find.benchmark(context, name)), kind)
    ids = vocabulary.search(search)
    return Page[NameOut].of(vocabulary.describe(ids[window.slice]), len(ids), window)
