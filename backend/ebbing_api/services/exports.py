"""A run's results as whole files."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from ebbing_api.downloads import csv_bytes
from ebbing_api.errors import ApiError
from ebbing_api.schemas.common import records
from ebbing_api.services import forgetting, replay
from ebbing_api.services.run_files import RunFiles
from ebbing_db import results
from ebbing_db.tables import Epoch, TaskMetric
from ebbing_engine.analysis.archive import embeddings_npz

EMBEDDINGS = "embeddings.npz"


def _rows(table: results.Result, files: RunFiles) -> pd.DataFrame:
    with files.context.database.read() as session:
        rows = results.frame(session, table, [files.run.id]).drop(columns="run_id")
    return pd.json_normalize(records(rows)) if table is Epoch else rows


TABLES: dict[str, Callable[[RunFiles], pd.DataFrame]] = {
    "metrics.csv": partial(_rows, TaskMetric),
    "relations.csv": forgetting.relation_metrics,
    "ranks.csv": forgetting.all_ranks,
    "epochs.csv": partial(_rows, Epoch),
}
SELECTOR_TABLES = {"replay.csv": replay.all_kept, "candidates.csv": replay.all_candidates}


def names(files: RunFiles) -> list[str]:
    files.task()
    return [EMBEDDINGS, *TABLES, *(SELECTOR_TABLES if files.selecting_tasks else [])]


def content(files: RunFiles, name: str, after_task: int | None) -> bytes:
    if name not in names(files):
        raise ApiError(
            404, f"Run {files.run.id} has these files: {', '.join(names(files))}.", "file"
        )
    if name == EMBEDDINGS:
        task = files.task(after_task)
        return embeddings_npz(files.benchmark, files.embedding(task), task.task)
    return csv_bytes({**TABLES, **SELECTOR_TABLES}[name](files))
