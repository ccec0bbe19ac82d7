"""Finding datasets, benchmarks, experiments and runs."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from sqlalchemy import delete, exists, func, select
from sqlalchemy.orm import Session

from ebbing_db import folders
from ebbing_db.database import Window, paged
from ebbing_db.results import matching
from ebbing_db.tables import BenchmarkRow, Experiment, Json, Run, RunTask, StoredGraph

Stored = TypeVar("Stored", bound=StoredGraph)


def named(session: Session, table: type[Stored], name: str) -> Stored | None:
    return session.scalar(select(table).where(table.name == name))


def names(session: Session, table: type[Stored]) -> Sequence[str]:
    return session.scalars(select(table.name).order_by(table.name)).all()


def graphs(session: Session, table: type[Stored], window: Window) -> tuple[list[Stored], int]:
    return paged(session, select(table).order_by(table.name), window)


def experiments(session: Session, window: Window) -> tuple[list[Experiment], int]:
    return paged(session, select(Experiment).order_by(Experiment.id.desc()), window)


def experiment_with_key(session: Session, key: str) -> Experiment | None:
    return session.scalar(select(Experiment).where(Experiment.idempotency_key == key))


def state_counts(session: Session, experiment_ids: Sequence[int]) -> dict[int, dict[str, int]]:
    query = select(Run.experiment_id, Run.state, func.count()).group_by(
        Run.experiment_id, Run.state
    )
    counts: dict[int, dict[str, int]] = {number: {} for number in experiment_ids}
    for number, state, count in session.execute(query.where(Run.experiment_id.in_(experiment_ids))):
        counts[number][state] = count
    return counts


def runs(
    session: Session, window: Window, benchmark: str | None = None, **equal: object
) -> tuple[list[Run], int]:
    """Newest first."""
    query = select(Run).where(*matching(Run, equal)).order_by(Run.id.desc())
    if benchmark is not None:
        query = query.join(Run.benchmark).where(BenchmarkRow.name == benchmark)
    return paged(session, query, window)


class RunFacts(NamedTuple):
    """What a comparison needs of a run. It loads much faster than the whole row."""

    id: int
    experiment_id: int
    benchmark_id: int
    method: str
    preset: str
    seed: int
    state: str
    changes: Json
    settings: Json
    options: Json
    summary: Json
    reproduces: str | None


def run_facts(
    session: Session, experiment_ids: Sequence[int], ids: Sequence[int]
) -> list[RunFacts]:
    columns = (getattr(Run, name) for name in RunFacts._fields[:-1])
    query = select(*columns, Experiment.reproduces).join(Experiment).order_by(Run.id)
    chosen = Run.experiment_id.in_(experiment_ids) | Run.id.in_(ids)
    return [RunFacts._make(row) for row in session.execute(query.where(chosen))]


def lock_runs(session: Session, ids: Sequence[int]) -> Sequence[int]:
    """Hold the runs' rows until the transaction ends. Returns the experiment of each."""
    return session.scalars(select(Run.experiment_id).where(Run.id.in_(ids)).with_for_update()).all()


def delete_runs(session: Session, ids: Sequence[int]) -> None:
    """Delete runs with their results, and any experiment that is left without a run."""
    owners = lock_runs(session, ids)  # so that no trainer commits a folder that we then miss
    folders.discard(session, session.scalars(select(RunTask.folder).where(RunTask.run_id.in_(ids))))
    session.execute(delete(Run).where(Run.id.in_(ids)))
    has_runs = exists().where(Run.experiment_id == Experiment.id)
    session.execute(delete(Experiment).where(Experiment.id.in_(set(owners)), ~has_runs))
