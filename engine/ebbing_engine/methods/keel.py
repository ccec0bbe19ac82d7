from pydantic import Field

from ebbing_engine.methods.base import Method, Strength
from ebbing_engine.options import redefault
from ebbing_engine.parts.arrivals import Arrivals
from ebbing_engine.parts.base import Part
from ebbing_engine.parts.distillation import SelfDistillation
from ebbing_engine.parts.evidence import Evidence
from ebbing_engine.parts.memory import Replay, ReplayOptions, SelectorName


class Keel(Method, ReplayOptions):
    """Holds each vector by the weight of the earlier facts behind it. Needs no stored facts."""

    name = "keel"
    by_preset = {"ewc-paper": {"strength": 0.3}, "lkge-paper": {"strength": 30}}
    citation = "Ebbing's own; kin to LKGE's penalty (Cui et al. 2023) and BAKE's posterior"

    strength: Strength = 0.1
    """How hard each earlier fact holds the rows that it touched; 0 leaves replay alone."""
    relation_hold: float = Field(0.1, ge=0, le=1000)
    """How hard a fact holds its relation, as a share of how hard it holds its entities."""
    distillation: Strength = 4.0
    """Softmax loss: the weight of answering made-up old queries as before."""
    arrival_floor: float = Field(0.2, gt=0, le=1)
    """Softmax loss: how far facts among old names are excused for being absent; 1 is not at all."""
    budget: float = redefault(ReplayOptions, "budget", 0.0)
    selector: SelectorName = redefault(ReplayOptions, "selector", "frequent")
    distinct: bool = redefault(ReplayOptions, "distinct", True)

    def parts(self) -> list[Part]:
        holding: list[Part] = [
            Evidence(self.strength, self.relation_hold),
            SelfDistillation(self.distillation),
            Arrivals(self.arrival_floor),
        ]
        return [*(holding if self.strength else []), Replay(self)]
