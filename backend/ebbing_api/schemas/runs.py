"""Experiments and runs."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from ebbing_api.schemas.common import Name, RequestModel, ResponseModel, Text
from ebbing_db.tables import State
from ebbing_engine.evaluation.metrics import Protocol, Side, Subset
from ebbing_engine.evaluation.summary import Summary
from ebbing_engine.options import Value
from ebbing_engine.runtime import Runtime

Seed = Annotated[int, Field(ge=0, le=2**31 - 1)]


class Launch(RequestModel):
    benchmark: Text = Field(examples=["umls-demo"])
    methods: list[Text] = Field(min_length=1, examples=[["finetune", "ber"]])
    preset: Text = "quick"
    seeds: list[Seed] = Field([0], min_length=1)
    set: dict[str, Value | list[Value]] = Field(
        {}, description="Training settings, and options as method.option. A list is swept."
    )
    name: Text | None = None


class Continuation(RequestModel):
    dataset: Text = Field(description="The new facts.")
    name: Name | None = Field(None, description="For the benchmark with the added task.")
    hold_out: float = Field(
        0.2, ge=0, le=0.9, description="Share for validation and test, without official splits."
    )


class Reproduction(RequestModel):
    name: Text
    seeds: list[Seed] | None = Field(None, min_length=1, max_length=50)


class PaperTableOut(ResponseModel):
    name: str
    description: str
    benchmarks: list[str]
    runs: int


class Plan(ResponseModel):
    runs: int


class FinishedTask(ResponseModel):
    task: int
    finished_at: datetime
    epochs: int
    best_epoch: int
    train_seconds: float
    facts_trained: int
    stored_facts: int
    stored_bytes: int


class Progress(ResponseModel):
    task: int
    epoch: int
    fraction: float
    seconds_left: float


class RunOut(ResponseModel):
    id: int
    experiment_id: int
    benchmark: str
    method: str
    preset: str
    seed: int
    changes: dict[str, Value]
    """Where the settings and options depart from the preset."""
    state: State
    error: str | None
    """Why it failed, or why its last attempt was interrupted."""
    waiting_for: str | None
    progress: Progress | None
    summary: Summary | None
    task_count: int
    tasks: list[FinishedTask]
    settings: dict[str, Value]
    options: dict[str, Value]
    runtime: Runtime | None
    versions: dict[str, str] | None
    continues: int | None
    attempt: int
    worker: str | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class ExperimentBrief(ResponseModel):
    id: int
    name: str
    reproduces: str | None
    created_at: datetime
    states: dict[State, int]


class ExperimentOut(ExperimentBrief):
    runs: list[RunOut]


class EpochOut(ResponseModel):
    task: int
    epoch: int
    losses: dict[str, float]
    validation: float | None
    seconds: float
    facts: int


class CellOut(ResponseModel):
    after_task: int
    task: int
    queries: int
    mrr: float
    mean_rank: float
    hits1: float
    hits3: float
    hits10: float


class TaskMetricOut(CellOut):
    protocol: Protocol
    side: Side
    subset: Subset


class RelationMetricOut(CellOut):
    relation: str
