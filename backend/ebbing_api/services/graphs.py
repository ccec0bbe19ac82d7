"""Storing and deleting datasets and benchmarks."""

from dataclasses import asdict
from typing import Any

import numpy as np

from ebbing_api.context import Context
from ebbing_api.errors import ApiError
from ebbing_api.schemas.data import BenchmarkIn
from ebbing_api.services import find
from ebbing_db import folders, queries
from ebbing_db.database import Window
from ebbing_db.queries import Stored
from ebbing_db.tables import BenchmarkRow, DatasetRow, StoredGraph
from ebbing_engine import Benchmark, Dataset, cut
from ebbing_engine.data.graph import Graph
from ebbing_engine.data.profile import lookup_scores, profile


def add_dataset(context: Context, dataset: Dataset, **columns: Any) -> DatasetRow:
    facts = dataset.facts
    ends: list[Any] = [None, None]
    if "time" in facts:
        extremes = np.array([facts["time"].argmin(), facts["time"].argmax()])
        ends = dataset.named(extremes)["time"].astype(str).tolist()
    row = DatasetRow(
        facts=len(facts),
        entities=len(dataset.entities),
        relations=len(dataset.relations),
        first_time=ends[0],
        last_time=ends[1],
        has_splits="split" in facts,
        snapshots=int(facts["snapshot"].max()) if "snapshot" in facts else None,
        **columns,
    )
    return _add(context, row, dataset)


def benchmark_row(benchmark: Benchmark, **columns: Any) -> BenchmarkRow:
    tasks = profile(benchmark)
    return BenchmarkRow(
        facts=sum(task.facts for task in tasks),
        entities=benchmark.entities_until(benchmark.tasks),
        relations=benchmark.relations_until(benchmark.tasks),
        tasks=[asdict(task) for task in tasks],
        lookup=[asdict(score) for score in lookup_scores(benchmark)],
        **columns,
    )


def add_benchmark(context: Context, benchmark: Benchmark, **columns: Any) -> BenchmarkRow:
    return _add(context, benchmark_row(benchmark, **columns), benchmark)


def create_benchmark(context: Context, request: BenchmarkIn) -> BenchmarkRow:
    name = find.free_name(context, BenchmarkRow, request.name)
    source = find.dataset(context, request.dataset)
    benchmark = cut(context.dataset(source), request)
    return add_benchmark(
        context,
        benchmark,
        name=name,
        dataset=source.name,
        description=f"{source.name} in {benchmark.tasks} tasks ({request.partition} cut).",
        cut=request.model_dump(exclude={"name", "dataset"}),
        terms=source.terms,
        citation=source.citation,
    )


def delete(context: Context, row: StoredGraph) -> None:
    with context.database.write() as session:
        if isinstance(row, BenchmarkRow):
            _, runs = queries.runs(session, Window(0, 1), benchmark_id=row.id)
            if runs:
                raise ApiError(409, f"{row.name} still has runs ({runs}). Delete those first.")
        folders.discard(session, [row.folder])
        session.delete(row)
    context.reconciler.wake()


def _add(context: Context, row: Stored, graph: Graph) -> Stored:
    with (
        folders.staged(
            context.database, context.store, row.__tablename__, graph.to_files()
        ) as folder,
        context.database.write() as session,
    ):
        folders.keep(session, folder)
        row.folder = folder
        session.add(row)
        session.flush()
        session.refresh(row)
    return row
