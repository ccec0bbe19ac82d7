"""Every change of a run's state. Each is one conditional update, so races have a single winner."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, and_, case, delete, func, select, update
from sqlalchemy.orm import Session

from ebbing_db.database import Now
from ebbing_db.tables import Epoch, Json, Run, RunTask

MAX_CRASHES = 3
RELEASED = {"worker": None, "lease_until": None, "progress": None}
REQUEUED = {"state": "queued", "published_at": None, "publications": 0, **RELEASED}


class ClaimLostError(Exception):
    """The run was cancelled, deleted or given to another worker."""


class Claim(NamedTuple):
    """The right to write to a run, until it is claimed again or stops running."""

    run_id: int
    attempt: int

    @property
    def is_current(self) -> ColumnElement[bool]:
        return and_(Run.id == self.run_id, Run.attempt == self.attempt, Run.state == "running")


def claim(
    session: Session, run_id: int, worker: str, lease: float, *, has_gpu: bool = False
) -> Claim | None:
    """Take a queued run. A job that is delivered twice finds nothing to take."""
    attempt = session.scalar(
        update(Run)
        .where(Run.id == run_id, Run.state == "queued", Run.needs_gpu.in_({False, has_gpu}))
        .values(
            state="running",
            attempt=Run.attempt + 1,
            worker=worker,
            lease_until=Now() + lease,
            started_at=func.coalesce(Run.started_at, Now()),
        )
        .returning(Run.attempt)
    )
    if attempt is None:
        return None
    finished = select(RunTask.task).where(RunTask.run_id == run_id)
    session.execute(delete(Epoch).where(Epoch.run_id == run_id, Epoch.task.not_in(finished)))
    return Claim(run_id, attempt)


def fence(session: Session, held: Claim, **values: Any) -> None:
    """Open every write of a worker with this. It locks the row, and sets any `values`."""
    if not _change(session, held.is_current, attempt=held.attempt, **values):
        raise ClaimLostError


def holds(session: Session, held: Claim) -> bool:
    return session.scalar(select(Run.id).where(held.is_current)) is not None


def renew(session: Session, held: Claim, lease: float) -> None:
    _change(session, held.is_current, lease_until=Now() + lease)


def finish(session: Session, held: Claim, summary: Json) -> None:
    fence(session, held, state="finished", summary=summary, error=None, **_ended())


def fail(session: Session, held: Claim, reason: str) -> None:
    _change(session, held.is_current, state="failed", error=reason, **_ended())


def hand_back(session: Session, held: Claim) -> None:
    """For a worker that is stopping. This does not count against the run."""
    _change(session, held.is_current, **REQUEUED)


def crash(session: Session, which: ColumnElement[bool], cause: str) -> None:
    """Requeue the runs, or fail those that keep crashing without finishing a task."""
    reason = f"{cause} This happened {MAX_CRASHES} times in a row, so the run was given up."
    hopeless = which & (Run.crashes >= MAX_CRASHES - 1)
    _change(session, hopeless, state="failed", error=reason, **_ended())
    _change(session, which, crashes=Run.crashes + 1, error=cause, **REQUEUED)


def expire_leases(session: Session) -> None:
    expired = (Run.state == "running") & (Run.lease_until < Now())
    crash(session, expired, "Its worker stopped answering.")


def cancel(session: Session, run_id: int) -> bool:
    """Takes effect at once: the fence stops further writes, and the worker notices."""
    active = (Run.id == run_id) & Run.state.in_(["queued", "running"])
    return bool(_change(session, active, state="cancelled", error=None, **_ended()))


def retry(session: Session, run_id: int) -> bool:
    """Queue a failed or cancelled run again. It goes on from its last finished task."""
    stopped = (Run.id == run_id) & Run.state.in_(["failed", "cancelled"])
    return bool(_change(session, stopped, crashes=0, error=None, finished_at=None, **REQUEUED))


def to_publish(session: Session, idle: Sequence[bool], patience: float) -> list[tuple[int, bool]]:
    """Mark and return (id, needs_gpu) of the queued runs that need a job.

    Those are the runs that have had none, and those whose job seems lost because a worker that
    could take it is idle. `idle` says for each idle worker whether it has a GPU.
    """
    backoff = patience * case((Run.publications > 12, 12), else_=Run.publications)
    lost = Run.needs_gpu.in_({False, *idle} if idle else []) & (Run.published_at < Now() - backoff)
    due = (Run.state == "queued") & (Run.published_at.is_(None) | lost)
    marked = update(Run).where(due).values(published_at=Now(), publications=Run.publications + 1)
    return sorted(
        (row.id, row.needs_gpu) for row in session.execute(marked.returning(Run.id, Run.needs_gpu))
    )


def forget_jobs(session: Session, run_id: int | None = None) -> None:
    """For when the broker is known not to have the job of a queued run, or those of any."""
    which = Run.state == "queued"
    _change(session, which if run_id is None else which & (Run.id == run_id), **REQUEUED)


def _ended() -> dict[str, Any]:
    return {"finished_at": Now(), **RELEASED}


def _change(session: Session, which: ColumnElement[bool], **values: Any) -> Sequence[int]:
    change = update(Run).where(which).values(**values).returning(Run.id)
    return session.scalars(change.execution_options(synchronize_session=False)).all()
