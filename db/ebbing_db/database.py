"""Connections and transactions, alike on SQLite and PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlalchemy import Connection, Double, Select, create_engine, event, func, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.orm import Session
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from ebbing_db.settings import ServiceSettings


class Now(FunctionElement[float]):
    """Seconds since 1970 on the database's clock, the only one that all machines share."""

    type = Double()
    inherit_cache = True


@compiles(Now)
def _now(element: Now, compiler: SQLCompiler, **_: Any) -> str:
    if compiler.dialect.name == "sqlite":
        return "((julianday('now') - 2440587.5) * 86400)"
    return "CAST(EXTRACT(EPOCH FROM clock_timestamp()) AS DOUBLE PRECISION)"


class Database:
    def __init__(self, settings: ServiceSettings) -> None:
        if settings.database.get_backend_name() == "sqlite":
            self.engine = create_engine(
                settings.database, max_overflow=-1, connect_args={"timeout": 30}
            )
            event.listen(self.engine, "connect", _prepare_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)
        else:
            # A process frozen inside a transaction must not hold its run's row for ever.
            idle = f"-c idle_in_transaction_session_timeout={int(settings.lease_seconds * 2000)}"
            self.engine = create_engine(
                settings.database,
                pool_pre_ping=True,
                max_overflow=40,
                connect_args={"connect_timeout": 5, "options": idle},
            )
        self._writer = self.engine.execution_options(writes=True)

    def read(self) -> Session:
        return Session(self.engine)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """A transaction that commits unless its block raises."""
        with Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session


class Window(NamedTuple):
    """The part of a list that is asked for."""

    offset: int
    limit: int

    @property
    def slice(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


def paged(session: Session, query: Select[Any], window: Window) -> tuple[list[Any], int]:
    """One window of a query's results, and how many there are in all."""
    total = session.scalar(select(func.count()).select_from(query.order_by(None).subquery()))
    return list(session.scalars(query.offset(window.offset).limit(window.limit))), total or 0


def _prepare_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # `_begin_sqlite` opens transactions, not the driver
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA foreign_keys = ON")


def _begin_sqlite(connection: Connection) -> None:
    # A reader that turns writer fails at once if another wrote meanwhile; IMMEDIATE waits its turn.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
