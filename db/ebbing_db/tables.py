"""The tables. Times are seconds since 1970 on the database's clock."""

from typing import Annotated, Any, ClassVar, Literal

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from ebbing_db.database import Now

State = Literal["queued", "running", "finished", "failed", "cancelled"]
Json = dict[str, Any]
Key = Annotated[int, mapped_column(primary_key=True)]
TextKey = Annotated[str, mapped_column(primary_key=True)]
RunKey = Annotated[int, mapped_column(ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True)]
Big = Annotated[int, mapped_column(BigInteger)]
Stamp = Annotated[float, mapped_column(default=Now())]
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}  # links and jobs outlive the rows they name


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: Text,
        State: Text,
        float: Double,
        Json: JSON(none_as_null=True),
        list[Json]: JSON,
    }


class StoredGraph(Base):
    """A dataset or a benchmark. Its facts are files in `folder` of the store."""

    __abstract__ = True
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Key]
    name: Mapped[str] = mapped_column(unique=True)
    folder: Mapped[str]
    facts: Mapped[int]
    entities: Mapped[int]
    relations: Mapped[int]
    terms: Mapped[str | None]
    citation: Mapped[str | None]
    created_at: Mapped[Stamp]


class DatasetRow(StoredGraph):
    __tablename__ = "datasets"

    first_time: Mapped[str | None]
    last_time: Mapped[str | None]
    has_splits: Mapped[bool]
    snapshots: Mapped[int | None]
    report: Mapped[Json | None]


class BenchmarkRow(StoredGraph):
    __tablename__ = "benchmarks"

    dataset: Mapped[str]  # a name only: a benchmark has its own copy of the facts
    description: Mapped[str]
    cut: Mapped[Json | None]
    tasks: Mapped[list[Json]]
    lookup: Mapped[list[Json]]


class Experiment(Base):
    __tablename__ = "experiments"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Key]
    name: Mapped[str]
    reproduces: Mapped[str | None]
    idempotency_key: Mapped[str | None] = mapped_column(unique=True)
    request_digest: Mapped[str | None]
    created_at: Mapped[Stamp]

    runs: Mapped[list["Run"]] = relationship(order_by="Run.id", passive_deletes="all")


class Run(Base):
    """The truth about a run. A job only carries its id."""

    __tablename__ = "runs"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Key]
    experiment_id: Mapped[int] = mapped_column(ForeignKey("experiments.id"), index=True)
    benchmark_id: Mapped[int] = mapped_column(ForeignKey("benchmarks.id"), index=True)
    continues: Mapped[int | None]  # the run whose tasks it began with, which may be gone
    method: Mapped[str]
    preset: Mapped[str]
    seed: Mapped[int]
    changes: Mapped[Json]  # where `settings` and `options` depart from the preset
    settings: Mapped[Json]
    options: Mapped[Json]
    runtime: Mapped[Json | None]
    versions: Mapped[Json | None]

    state: Mapped[State] = mapped_column(default="queued", index=True)
    error: Mapped[str | None]
    summary: Mapped[Json | None]
    progress: Mapped[Json | None]
    created_at: Mapped[Stamp]
    started_at: Mapped[float | None]
    finished_at: Mapped[float | None]

    needs_gpu: Mapped[bool]
    attempt: Mapped[int] = mapped_column(default=0)
    crashes: Mapped[int] = mapped_column(default=0)  # since the last finished task
    worker: Mapped[str | None]
    lease_until: Mapped[float | None]
    published_at: Mapped[float | None]
    publications: Mapped[int] = mapped_column(default=0)

    benchmark: Mapped[BenchmarkRow] = relationship(lazy="selectin")
    tasks: Mapped[list["RunTask"]] = relationship(
        order_by="RunTask.task", lazy="selectin", passive_deletes="all"
    )


class RunTask(Base):
    """A finished task. Its checkpoint, ranks and selection are files in `folder`."""

    __tablename__ = "run_tasks"

    run_id: Mapped[RunKey]
    task: Mapped[Key]
    folder: Mapped[str]
    finished_at: Mapped[Stamp]
    epochs: Mapped[int]
    best_epoch: Mapped[int]
    train_seconds: Mapped[float]
    facts_trained: Mapped[Big]
    stored_facts: Mapped[int]
    stored_bytes: Mapped[Big]


class Epoch(Base):
    __tablename__ = "epochs"

    run_id: Mapped[RunKey]
    task: Mapped[Key]
    epoch: Mapped[Key]
    losses: Mapped[Json]
    validation: Mapped[float | None]
    seconds: Mapped[float]
    facts: Mapped[int]


class Cell(Base):
    """Metrics on the queries of `task`, after training `after_task`."""

    __abstract__ = True

    run_id: Mapped[RunKey] = mapped_column(sort_order=-4)
    after_task: Mapped[Key] = mapped_column(sort_order=-2)
    task: Mapped[Key] = mapped_column(sort_order=-1)
    queries: Mapped[int]
    mrr: Mapped[float]
    mean_rank: Mapped[float]
    hits1: Mapped[float]
    hits3: Mapped[float]
    hits10: Mapped[float]


class TaskMetric(Cell):
    __tablename__ = "task_metrics"

    # Every read asks for one protocol and side, so they come early in the key.
    protocol: Mapped[TextKey] = mapped_column(sort_order=-3)
    side: Mapped[TextKey] = mapped_column(sort_order=-3)
    subset: Mapped[TextKey]


class RelationMetric(Cell):
    __tablename__ = "relation_metrics"

    relation: Mapped[Key]  # an id in the benchmark


class ReplayFact(Base):
    __tablename__ = "replay_facts"

    run_id: Mapped[RunKey]
    task: Mapped[Key]
    place: Mapped[Key]  # in the selector's order of preference, from 0
    fact: Mapped[int]  # a position in the benchmark's facts
    relation: Mapped[int]
    score: Mapped[float]
    count: Mapped[int | None]
    dropped_after: Mapped[int | None]  # the task after which a total budget had no room for it


class Worker(Base):
    __tablename__ = "workers"

    name: Mapped[TextKey]
    gpu: Mapped[str | None]
    memory_bytes: Mapped[Big]  # of the GPU, if there is one
    seen_at: Mapped[Stamp]


class Discard(Base):
    """A folder of the store that no row owns: half written, or left by a deleted row.

    Only folders listed here are ever removed, so a store that meets the wrong database is safe.
    """

    __tablename__ = "discards"

    folder: Mapped[TextKey]
    due_at: Mapped[float]
    run_id: Mapped[int | None]  # with `attempt`: due as soon as that attempt is over
    attempt: Mapped[int | None]
