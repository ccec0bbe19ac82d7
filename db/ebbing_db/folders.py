"""Keeping the store and the database in step, so that a crash leaves no orphan file."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from uuid import uuid4

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from ebbing_db.database import Database, Now
from ebbing_db.lifecycle import Claim, ClaimLostError
from ebbing_db.store import Store
from ebbing_db.tables import Discard, Run

ABANDONED_AFTER = 6 * 3600


@contextmanager
def staged(
    database: Database, store: Store, kind: str, files: Mapping[str, bytes], by: Claim | None = None
) -> Iterator[str]:
    """Write a new folder. It is removed again unless the block commits `keep` for it."""
    folder = f"{kind}/{uuid4().hex}"
    owner = by._asdict() if by else {}
    with database.write() as session:
        session.add(Discard(folder=folder, due_at=Now() + ABANDONED_AFTER, **owner))
    try:
        store.write(folder, files)
        yield folder
    except BaseException as error:
        # A commit that seemed to fail may have gone through, so the database decides. But a claim
        # that is lost can have committed nothing, and a sweep may have come before our write.
        with suppress(Exception), database.write() as session:
            if session.get(Discard, folder) or isinstance(error, ClaimLostError):
                session.merge(Discard(folder=folder, due_at=0))
        with suppress(Exception):
            sweep(database, store)
        raise


def keep(session: Session, folder: str) -> None:
    """Call in the transaction that makes a row own `folder`."""
    session.execute(delete(Discard).where(Discard.folder == folder))


def discard(session: Session, folders: Iterable[str]) -> None:
    """Call in the transaction that deletes the rows that own `folders`."""
    session.add_all(Discard(folder=folder, due_at=0) for folder in folders)


def sweep(database: Database, store: Store) -> None:
    """Remove the folders that are due."""
    is_current = exists().where(
        Run.id == Discard.run_id, Run.attempt == Discard.attempt, Run.state == "running"
    )
    due = (Discard.due_at < Now()) | (Discard.run_id.is_not(None) & ~is_current)
    with database.read() as session:
        folders = session.scalars(select(Discard.folder).where(due)).all()
    for folder in folders:
        store.remove(folder)
        with database.write() as session:
            session.execute(delete(Discard).where(Discard.folder == folder))
