"""What a run's selector kept, and why."""

import pandas as pd

from ebbing_api.errors import ApiError
from ebbing_api.schemas.common import Page, records
from ebbing_api.schemas.explorer import Candidate, ReplayFactOut, SelectionOut
from ebbing_api.services.run_files import RunFiles
from ebbing_db import results
from ebbing_db.database import Window
from ebbing_db.tables import ReplayFact
from ebbing_engine.analysis.selection import Selection, describe, overview

ATTENTION_FACTS = 14
KEPT_COLUMNS = ["task", "fact", "score", "count", "dropped_after"]


def kept(
    files: RunFiles, window: Window, task: int | None, relation: str | None
) -> Page[ReplayFactOut]:
    """By task, and within one in the selector's order of preference."""
    with files.context.database.read() as session:
        rows, total = results.page(
            session, ReplayFact, files.run.id, window, task=task, relation=files.relation(relation)
        )
    table = pd.DataFrame(
        [[getattr(row, name) for name in KEPT_COLUMNS] for row in rows], columns=KEPT_COLUMNS
    )
    return Page[ReplayFactOut].of(_named(files, table.assign(kept=True)), total, window)


def all_kept(files: RunFiles) -> pd.DataFrame:
    with files.context.database.read() as session:
        return _named(files, results.frame(session, ReplayFact, [files.run.id])[KEPT_COLUMNS])


def candidates(files: RunFiles, window: Window, task: int, relation: str | None) -> Page[Candidate]:
    table = (
        _selection(files, task, relation).candidates
        if relation
        else files.candidates(files.task(task, "task"))
    )
    return Page[Candidate].of(_named(files, table[window.slice]), len(table), window)


def all_candidates(files: RunFiles) -> pd.DataFrame:
    tasks = files.run.tasks or [files.task()]
    return _named(files, pd.concat(map(files.candidates, tasks)))


def coverage(files: RunFiles) -> pd.DataFrame:
    def load() -> pd.DataFrame:
        return pd.concat(
            overview(files.benchmark, files.candidates(task)).assign(task=task.task)
            for task in files.selecting_tasks
        )

    if not files.selecting_tasks:
        return pd.DataFrame()
    size = 200 * len(files.run.tasks) * files.relations.size
    return files.context.cached((files.task().folder, "coverage"), size, load)


def explain(files: RunFiles, task: int, relation: str, versus: int | None) -> SelectionOut:
    selection, embedding = _selection(files, task, relation), files.embedding(files.task(task))
    overlap = None
    if versus is not None:
        other = RunFiles(files.context, versus)
        if other.run.benchmark_id != files.run.benchmark_id:
            raise ApiError(422, f"Run {versus} is on another benchmark.", "versus")
        overlap = selection.overlap(_selection(other, task, relation))
    top, attention = selection.attention(embedding, ATTENTION_FACTS)
    near_kept, elsewhere = selection.outcomes(files.history())
    return SelectionOut(
        **records(overview(files.benchmark, selection.candidates))[0],
        task=task,
        histogram=selection.histogram(),
        points=records(selection.map(embedding)),
        top=records(top),
        attention=attention,
        near_kept=near_kept,
        elsewhere=elsewhere,
        overlap=overlap,
    )


def _selection(files: RunFiles, task: int, relation: str) -> Selection:
    table = files.candidates(files.task(task, "task"))
    selection = Selection(
        files.benchmark, table, task, files.relations.resolve(relation, "relation")
    )
    if selection.candidates.empty:
        raise ApiError(422, f"Task {task} has no training facts of {relation!r}.", "relation")
    return selection


def _named(files: RunFiles, rows: pd.DataFrame) -> pd.DataFrame:
    epochs = rows["task"].map({task.task: task.epochs for task in files.run.tasks})
    return describe(
        files.benchmark, rows.assign(share=rows["count"].astype(float) / epochs.to_numpy(float))
    )
