"""Who is there to take runs."""

from typing import NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ebbing_db.database import Now
from ebbing_db.tables import Run, Worker


class LiveWorker(NamedTuple):
    name: str
    gpu: str | None
    memory_bytes: int
    seen_at: float
    run_id: int | None


def report_alive(session: Session, name: str, gpu: str | None, memory_bytes: int) -> None:
    session.merge(Worker(name=name, gpu=gpu, memory_bytes=memory_bytes, seen_at=Now()))


def sign_off(session: Session, name: str) -> None:
    session.execute(delete(Worker).where(Worker.name == name))


def forget_silent(session: Session, seconds: float) -> None:
    session.execute(delete(Worker).where(Worker.seen_at < Now() - seconds))


def live(session: Session, within: float) -> list[LiveWorker]:
    query = (
        select(Worker.name, Worker.gpu, Worker.memory_bytes, Worker.seen_at, Run.id)
        .outerjoin(Run, (Run.worker == Worker.name) & (Run.state == "running"))
        .where(Worker.seen_at > Now() - within)
        .order_by(Worker.name)
    )
    return [LiveWorker(*row) for row in session.execute(query)]
