"""Runs side by side."""

from pydantic import Field

from ebbing_api.schemas.common import Id, RequestModel, ResponseModel
from ebbing_engine.data.profile import LookupScore
from ebbing_engine.evaluation.metrics import Metric, Protocol, Side
from ebbing_engine.evaluation.statistics import PairedTest, Spread
from ebbing_engine.options import Value
from ebbing_engine.papers import Published


class ComparisonQuery(RequestModel):
    experiment: list[Id] = Field([], max_length=100)
    run: list[Id] = Field([], max_length=1000)
    metric: Metric = "mrr"
    protocol: Protocol | None = None
    """Left out: the paper's, if all the runs reproduce one table, and otherwise default."""
    side: Side | None = None
    """Likewise: the paper's, or both."""


class Group(ResponseModel):
    """Finished runs that differ in their seed only. Figures are of the comparison's metric."""

    label: str
    method: str
    preset: str
    changes: dict[str, Value]
    values: dict[str, Value]
    """Its value of each setting or option in which the table's groups differ."""
    runs: list[int]
    n: int
    final: Spread
    novel: Spread | None
    hits10: Spread
    forgetting: Spread | None
    gap_to_joint: float | None
    versus_best: PairedTest | None
    published: Published | None
    """The paper's figures for this very row, if the runs reproduce a table."""
    stored_facts: float
    train_seconds: float
    mean: list[list[float | None]]
    """[after task - 1][task - 1], over the seeds."""
    std: list[list[float | None]]
    so_far: list[Spread | None]
    """After each task, over all tasks so far."""


class Table(ResponseModel):
    """One benchmark, best group first."""

    benchmark: str
    evaluate_on: str
    groups: list[Group]
    lookup: list[LookupScore]
    published: list[Published]


class Comparison(ResponseModel):
    metric: Metric
    protocol: Protocol
    side: Side
    tables: list[Table]
    left_out: int
    """Runs that have not finished, or that repeat another's settings and seed."""
