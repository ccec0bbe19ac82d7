"""Datasets, benchmarks and the catalogue."""

from datetime import datetime
from typing import Literal

from fastapi import UploadFile
from pydantic import Field

from ebbing_api.schemas.common import Name, ResponseModel, Text
from ebbing_engine import Cut
from ebbing_engine.data.profile import LookupScore, TaskProfile
from ebbing_engine.data.reading.options import ImportOptions
from ebbing_engine.data.reading.report import Report


class Fact(ResponseModel):
    head: str
    relation: str
    tail: str
    time: str | int | None


class GraphOut(ResponseModel):
    name: str
    facts: int
    entities: int
    relations: int
    terms: str | None
    citation: str | None
    created_at: datetime


class DatasetOut(GraphOut):
    first_time: str | None
    last_time: str | None
    has_splits: bool
    snapshots: int | None
    report: Report | None


class Uploads(ImportOptions):
    files: list[UploadFile] = Field(min_length=1)
    names: UploadFile | None = Field(None, description="A table of ids and readable names.")


class DatasetIn(Uploads):
    name: Name


class Preview(ResponseModel):
    """What an import would store. `problem` says why it would be refused, if it would."""

    problem: str | None
    field: str | None
    cells: list[list[str]]
    """The first table's first rows, as they are in the file."""
    facts: list[Fact]
    report: Report


class BenchmarkIn(Cut):
    name: Name
    dataset: Text


class BenchmarkOut(GraphOut):
    dataset: str
    description: str
    cut: Cut | None
    tasks: list[TaskProfile]
    lookup: list[LookupScore]
    """The scores of a table of training triples with no model, if any test fact repeats one."""


class NameOut(ResponseModel):
    name: str
    first_task: int


class Installation(ResponseModel):
    state: Literal["available", "installing", "installed", "failed"]
    fraction: float = 0.0
    message: str | None = None


class CatalogueEntry(Installation):
    name: str
    description: str
    terms: str
    citation: str
