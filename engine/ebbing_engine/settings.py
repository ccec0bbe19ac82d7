"""Training settings, shared by every method in a comparison, and their presets."""

from typing import Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from ebbing_engine.errors import InputError
from ebbing_engine.options import Options
from ebbing_engine.scorers import SCORERS


class Settings(Options):
    """The defaults are the preset `quick`."""

    scorer: str = Field("transe", json_schema_extra={"enum": list(SCORERS)})
    """How a fact is scored from its vectors."""
    dim: int = Field(100, ge=2, le=4096)
    """Real numbers in each vector."""
    epochs: int = Field(40, ge=1, le=100_000)
    """Most passes over each task."""
    batch_size: int = Field(512, ge=1, le=65_536)
    """Facts in each step."""
    learning_rate: float = Field(0.01, gt=0, le=1000)
    """The optimiser's step size."""
    negatives: int = Field(1, ge=1, le=65_536)
    """Wrong answers for each query (margin loss) or shared by the batch (softmax loss)."""
    loss: Literal["margin", "softmax"] = "margin"
    """Margin ranking, or cross-entropy over the right answer and the negatives."""
    margin: float = Field(5.0, ge=0, le=1000)
    """How far the margin loss wants right answers ahead of wrong ones."""
    reduction: Literal["sum", "mean"] = "sum"
    """How a batch's losses are combined. Penalties are added to the result."""
    corrupt: Literal["either", "both", "tail"] = "either"
    """Which side of a fact is asked for in an epoch: one at random, both, or the tail."""
    filter_negatives: bool = False
    """Margin loss: ignore negatives that are among the facts being trained on."""
    popular_negatives: float = Field(0.0, ge=0, le=0.99)
    """Softmax loss: the share of negatives that is drawn by frequency in the facts, not evenly."""
    anchor_negative: bool = False
    """Softmax loss: always count the entity that a query gives among its wrong answers."""
    n3: float = Field(0.0, ge=0, le=1000)
    """Weight of N3 regularisation."""
    n3_by_repeats: bool = False
    """Multiply n3 by the squared share of distinct triples: what recurs is worth memorising."""
    optimiser: Literal["adam", "adagrad"] = "adam"
    """Updates only a batch's rows, and starts afresh with each task."""
    inverse_relations: bool = False
    """Give each relation a second vector, for head queries."""
    normalise: bool = False
    """Scale every vector to unit length before scoring."""
    init_scale: float = Field(0.0, ge=0, le=100)
    """Standard deviation of new vectors; 0 means Xavier normal."""
    validate_every: int = Field(5, ge=0, le=100_000)
    """Epochs between validation checks. The best check's vectors are kept; 0 keeps the last."""
    patience: int = Field(5, ge=1, le=100_000)
    """Checks without improvement before a task stops early."""
    validation_metric: Literal["mrr", "hits10"] = "mrr"
    """What the checks compare."""
    validation_tasks: Literal["current", "all"] = "current"
    """Whose validation facts the checks use: this task's, or those of all tasks so far."""
    validation_facts: int = Field(1000, ge=0, le=10**8)
    """Most facts in a check, drawn once for each task; 0 means all."""
    evaluate_on: Literal["test", "valid"] = "test"
    """The facts behind the reported metrics. Tune with valid, which ignores test facts."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """Where to train; auto takes a GPU if the worker has one."""
    threads: int = Field(1, ge=1, le=256)
    """CPU threads. Small steps gain nothing from more, and the number affects rounding."""
    compile: Literal["auto", "on", "off"] = "auto"
    """Fuse the step with torch.compile; auto does so for runs long enough to gain."""

    @field_validator("scorer")
    @classmethod
    def _is_registered(cls, name: str) -> str:
        if name not in SCORERS:
            raise ValueError(f"choose from {', '.join(SCORERS)}")
        return name

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if SCORERS[self.scorer].is_complex and self.dim % 2:
            raise InputError(f"dim must be even for {self.scorer}, which pairs its numbers.", "dim")
        if self.inverse_relations and self.corrupt == "tail":
            raise InputError("corrupt=tail would leave the inverse relations untrained.", "corrupt")
        if self.filter_negatives and self.loss != "margin":
            raise InputError("filter_negatives needs loss=margin.", "filter_negatives")
        return self


class Preset(NamedTuple):
    description: str
    settings: Settings


PRESETS = {
    "quick": Preset("TransE on a short schedule: seconds for each run.", Settings()),
    "best": Preset(
        "ComplEx with a softmax loss: the most accurate.",
        Settings(
            scorer="complex",
            dim=200,
            epochs=10,
            batch_size=512,
            learning_rate=0.1,
            negatives=512,
            loss="softmax",
            corrupt="both",
            popular_negatives=0.5,
            anchor_negative=True,
            n3=0.04,
            n3_by_repeats=True,
            optimiser="adagrad",
            inverse_relations=True,
            init_scale=0.01,
            validate_every=0,
        ),
    ),
    "ber-paper": Preset(
        "The BER paper's settings: a low rate, and hundreds of epochs.",
        Settings(
            epochs=1000,
            batch_size=128,
            learning_rate=1e-4,
            patience=30,
            validation_metric="hits10",
            validation_tasks="all",
            validation_facts=0,
        ),
    ),
    "ewc-paper": Preset(
        "The EWC study's TransE; the schedule, which it does not give, is ours.",
        Settings(
            dim=50,
            epochs=20,
            batch_size=256,
            learning_rate=1e-3,
            margin=1.0,
            reduction="mean",
            validate_every=0,
        ),
    ),
    "lkge-paper": Preset(
        "The settings behind the published figures on the lkge benchmarks.",
        Settings(
            scorer="transe-l1",
            dim=200,
            epochs=200,
            batch_size=2048,
            learning_rate=1e-4,
            negatives=10,
            margin=8.0,
            patience=3,
            normalise=True,
        ),
    ),
}
