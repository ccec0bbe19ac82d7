"""From a run down to single facts."""

from typing import Literal

from ebbing_api.schemas.common import ResponseModel
from ebbing_api.schemas.data import Fact
from ebbing_engine.analysis.selection import Histogram, Outcome, Overlap

QuerySide = Literal["head", "tail"]


class RelationLoss(ResponseModel):
    """MRR on a relation's test queries, just after their own task and after the last."""

    relation: str
    queries: int
    learned: float
    final: float
    loss: float


class ChangedFact(Fact):
    side: QuerySide
    """The entity that is asked for."""
    task: int
    fact: int
    novel: bool
    copies: int
    """How often the task's test facts repeat this triple."""
    rank_learned: float
    rank_final: float
    ranks: list[float | None]
    """After each task."""


class Answer(ResponseModel):
    entity: str
    score: float
    known: bool
    first_task: int


class Rival(Answer):
    origin: Literal["newcomer", "overtook", "already ahead"]


class Candidate(Fact):
    task: int
    score: float
    count: int | None
    """Epochs in which the attention selector chose it."""
    share: float | None
    """That count as a share of the task's epochs."""
    kept: bool


class ReplayFactOut(Candidate):
    dropped_after: int | None
    """The task after which a total budget had no more room for it."""


class Coverage(ResponseModel):
    task: int
    relation: str
    candidates: int
    kept: int
    entities: int
    entities_covered: int


class MapPoint(Fact):
    score: float
    kept: bool
    x: float
    y: float


class SelectionOut(Coverage):
    histogram: Histogram
    points: list[MapPoint]
    """All the candidates, or a random 1,500 of them."""
    top: list[Fact]
    attention: list[list[float]]
    """Among the facts in `top`; each line sums to 1."""
    near_kept: Outcome | None
    elsewhere: Outcome | None
    overlap: Overlap | None


class Place(ResponseModel):
    entity: str
    after_task: int
    moved: float | None
    x: float
    y: float


class Movement(ResponseModel):
    neighbours: int
    """How many the entity has; `places` follows the closest few."""
    places: list[Place]
