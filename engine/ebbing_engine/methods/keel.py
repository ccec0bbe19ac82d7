from ebbing_engine.methods.base import Method, Strength
from ebbing_engine.options import redefault
from ebbing_engine.parts.base import Part
from ebbing_engine.parts.evidence import Evidence
from ebbing_engine.parts.memory import Replay, ReplayOptions


class Keel(Method, ReplayOptions):
    """Holds each vector by the weight of the earlier facts behind it. Needs no stored facts."""

    name = "keel"
    citation = "Ebbing's own; kin to LKGE's penalty (Cui et al. 2023) and BAKE's posterior"

    strength: Strength = 0.3
    """How hard each earlier fact holds the rows that it touched."""
    budget: float = redefault(ReplayOptions, "budget", 0.0)

    def parts(self) -> list[Part]:
        return [Evidence(self.strength), Replay(self)]
