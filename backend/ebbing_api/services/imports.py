"""Importing uploads as a dataset, and exporting one."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np

from ebbing_api.context import Context
from ebbing_api.schemas.common import records
from ebbing_api.schemas.data import DatasetIn, Preview, Uploads
from ebbing_api.services import find, graphs
from ebbing_db.tables import DatasetRow
from ebbing_engine import Dataset
from ebbing_engine.data.reading.importer import SAMPLE_ROWS, Importer
from ebbing_engine.errors import InputError

FACTS_AT_ONCE = 100_000


def add(context: Context, request: DatasetIn) -> DatasetRow:
    name = find.free_name(context, DatasetRow, request.name)
    importer = Importer(request)
    dataset = _read(importer, request)
    return graphs.add_dataset(context, dataset, name=name, report=asdict(importer.report))


def preview(request: Uploads) -> Preview:
    importer = Importer(request)
    facts, problem, field = [], None, None
    try:
        dataset = _read(importer, request)
        facts = records(dataset.named(np.arange(min(SAMPLE_ROWS, len(dataset.facts)))))
    except InputError as error:
        problem, field = str(error), error.field
    return Preview(
        problem=problem, field=field, cells=importer.sample, facts=facts, report=importer.report
    )


def json_lines(dataset: Dataset) -> Iterator[str]:
    for start in range(0, len(dataset.facts), FACTS_AT_ONCE):
        positions = np.arange(start, min(start + FACTS_AT_ONCE, len(dataset.facts)))
        lines = dataset.named(positions).to_json(orient="records", lines=True, force_ascii=False)
        # Some readers take these three for line ends.
        yield (
            lines.replace("\x85", r"\u0085")
            .replace("\u2028", r"\u2028")
            .replace("\u2029", r"\u2029")
        )


def _read(importer: Importer, request: Uploads) -> Dataset:
    uploads = ((upload.filename or "", upload.file.read()) for upload in request.files)
    names = request.names and (request.names.filename or "", request.names.file.read())
    return importer.read(uploads, names or None)
