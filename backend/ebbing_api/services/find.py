"""Rows by name or id, or a 404 that helps."""

from ebbing_api.context import Context
from ebbing_api.errors import ApiError
from ebbing_db import queries
from ebbing_db.queries import Stored
from ebbing_db.tables import BenchmarkRow, DatasetRow, Run
from ebbing_engine.data.catalogue import CATALOGUE
from ebbing_engine.errors import unknown


def dataset(context: Context, name: str) -> DatasetRow:
    return _graph(context, DatasetRow, "dataset", name)


def benchmark(context: Context, name: str) -> BenchmarkRow:
    return _graph(context, BenchmarkRow, "benchmark", name)


def run(context: Context, run_id: int) -> Run:
    with context.database.read() as session:
        row = session.get(Run, run_id)
    if row is None:
        raise ApiError(404, f"There is no run {run_id}.")
    return row


def free_name(context: Context, table: type[Stored], name: str) -> str:
    """`name`, unless it is taken."""
    kind = table.__tablename__.removesuffix("s")
    if table is BenchmarkRow and name in CATALOGUE:
        raise ApiError(409, f"{name!r} is a catalogue benchmark. Choose another name.", "name")
    with context.database.read() as session:
        if queries.named(session, table, name):
            raise ApiError(409, f"There is a {kind} {name!r} already. Choose another name.", "name")
    return name


def _graph(context: Context, table: type[Stored], kind: str, name: str) -> Stored:
    with context.database.read() as session:
        if row := queries.named(session, table, name):
            return row
        if table is BenchmarkRow and name in CATALOGUE:
            hint = f"{name} is not installed yet. Run: ebbing benchmarks install {name}"
            raise ApiError(404, hint, kind)
        raise ApiError(404, str(unknown(kind, name, queries.names(session, table))), kind)
