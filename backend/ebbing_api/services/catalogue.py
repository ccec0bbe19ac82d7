"""Installing catalogue benchmarks, in the background."""

import logging
from collections.abc import Callable
from threading import Lock, Thread

from ebbing_api.context import Context
from ebbing_api.errors import ApiError
from ebbing_api.schemas.data import CatalogueEntry, Installation
from ebbing_api.services import graphs
from ebbing_db import queries
from ebbing_db.store import StoreError
from ebbing_db.tables import BenchmarkRow, DatasetRow
from ebbing_engine.data.catalogue import CATALOGUE
from ebbing_engine.data.download import Downloader
from ebbing_engine.errors import EngineError, unknown

_one_at_a_time = Lock()  # benchmarks share their downloads and datasets


def entries(context: Context) -> dict[str, CatalogueEntry]:
    under_way = dict(context.installations)  # first, or one that ends just now would be missed
    with context.database.read() as session:
        installed = queries.names(session, BenchmarkRow)
    states = under_way | dict.fromkeys(installed, Installation(state="installed", fraction=1))
    return {
        name: CatalogueEntry(
            name=name,
            description=entry.description,
            terms=entry.source.terms,
            citation=entry.source.citation,
            **dict(states.get(name, Installation(state="available"))),
        )
        for name, entry in CATALOGUE.items()
    }


def entry(context: Context, name: str) -> CatalogueEntry:
    if name not in CATALOGUE:
        raise ApiError(404, str(unknown("catalogue benchmark", name, CATALOGUE)), "name")
    return entries(context)[name]


def start_installing(context: Context, name: str) -> CatalogueEntry:
    if entry(context, name).state in ("available", "failed"):
        context.installations[name] = Installation(state="installing", message="Starting")
        Thread(target=_install_and_report, args=[context, name], daemon=True).start()
    return entry(context, name)


def install(
    context: Context, name: str, report: Callable[[float, str], None] = lambda *_: None
) -> None:
    """Nothing is stored until every file has arrived and the cut has been made."""
    source = CATALOGUE[name].source

    def downloading(path: str, received: int) -> None:
        report(
            source.files.index(path) / (len(source.files) + 1), f"{path}: {received / 1e6:.1f} MB"
        )

    with _one_at_a_time:
        with context.database.read() as session:
            if queries.named(session, BenchmarkRow, name):
                return
            has_dataset = queries.named(session, DatasetRow, source.name) is not None
        settings = context.settings
        dataset = source.load(Downloader(settings.home / "downloads", settings.mirror, downloading))
        report(0.9, "Cutting into tasks")
        benchmark, description = CATALOGUE[name].cut(dataset), CATALOGUE[name].description
        credit = {"terms": source.terms, "citation": source.citation}
        if not has_dataset:
            graphs.add_dataset(context, dataset, name=source.name, **credit)
        graphs.add_benchmark(
            context, benchmark, name=name, dataset=source.name, description=description, **credit
        )


def _install_and_report(context: Context, name: str) -> None:
    def report(fraction: float, message: str) -> None:
        progress = Installation(state="installing", fraction=fraction, message=message)
        context.installations[name] = progress

    try:
        install(context, name, report)
        context.installations.pop(name, None)
    except Exception as error:
        if not isinstance(error, EngineError | StoreError):
            logging.exception("Installing %s failed.", name)
        message = context.settings.redact(str(error))
        context.installations[name] = Installation(state="failed", message=message)
