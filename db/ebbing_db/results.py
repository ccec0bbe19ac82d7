"""Writing and reading what runs produce."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from sqlalchemy import ColumnElement, insert, literal, select, update
from sqlalchemy.orm import Session

from ebbing_db.database import Window, paged
from ebbing_db.tables import Base, Epoch, RelationMetric, ReplayFact, RunTask, TaskMetric

Result = type[Epoch | RelationMetric | ReplayFact | RunTask | TaskMetric]


def add(session: Session, table: Result, run_id: int, rows: Sequence[Mapping[Any, Any]]) -> None:
    if rows:
        session.connection().execute(insert(table), [{"run_id": run_id, **row} for row in rows])


def frame(session: Session, table: Result, run_ids: Sequence[int], **equal: object) -> pd.DataFrame:
    """The runs' rows in key order, where each column named in `equal` has the value given."""
    query = select(table.__table__).where(table.run_id.in_(run_ids), *matching(table, equal))
    rows = session.execute(query.order_by(*table.__table__.primary_key))
    return pd.DataFrame(rows.all(), columns=list(rows.keys()))


def page(
    session: Session, table: Result, run_id: int, window: Window, **equal: object
) -> tuple[list[Any], int]:
    query = select(table).where(table.run_id == run_id, *matching(table, equal))
    return paged(session, query.order_by(*table.__table__.primary_key), window)


def cells(
    session: Session, run_ids: Sequence[int], metric: str, protocol: str, side: str
) -> list[tuple[float, ...]]:
    """(run, is novel, after task, task, queries, the metric, Hits@10) for every cell."""
    table = TaskMetric
    place = table.run_id, table.subset == "novel", table.after_task, table.task
    query = select(*place, table.queries, getattr(table, metric).label("chosen"), table.hits10)
    query = query.where(table.run_id.in_(run_ids), table.protocol == protocol, table.side == side)
    return list(map(tuple, session.connection().execute(query)))


def matching(table: type[Base], equal: Mapping[str, object]) -> list[ColumnElement[bool]]:
    """Conditions for the values that are not None."""
    return [getattr(table, name) == value for name, value in equal.items() if value is not None]


def squeeze_replay_facts(session: Session, run_id: int, now: int, held: Mapping[int, int]) -> None:
    """Note that only the best `held[task]` facts of each earlier task outlasted task `now`."""
    for task in range(1, now):
        session.execute(
            update(ReplayFact)
            .filter_by(run_id=run_id, task=task, dropped_after=None)
            .where(ReplayFact.place >= held.get(task, 0))
            .values(dropped_after=now)
        )


def copy(session: Session, source: int, target: int) -> None:
    """Give `target` the epochs, metrics and replay facts of `source`."""
    for table in (Epoch, TaskMetric, RelationMetric, ReplayFact):
        columns = [column for column in table.__table__.columns if column.name != "run_id"]
        rows = select(literal(target), *columns).where(table.run_id == source)
        session.execute(insert(table).from_select(["run_id", *columns], rows))
