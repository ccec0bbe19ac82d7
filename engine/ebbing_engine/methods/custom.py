from collections.abc import Callable
from functools import partial
from typing import Literal

from ebbing_engine.methods.base import Method, Strength
from ebbing_engine.parts.base import Part
from ebbing_engine.parts.evidence import Evidence, OldShare
from ebbing_engine.parts.fisher import Fisher
from ebbing_engine.parts.memory import Replay, ReplayOptions
from ebbing_engine.parts.path import PathIntegral
from ebbing_engine.parts.penalty import Penalty, RelationsOnly, Uniform

PENALTIES: dict[str, Callable[[float], Penalty]] = {
    "l2": Uniform,
    "relations": RelationsOnly,
    "ewc": partial(Fisher, decay=1.0),
    "si": PathIntegral,
    "lkge": OldShare,
    "keel": Evidence,
}


class Custom(Method, ReplayOptions):
    """Any penalty with any selector and replay schedule."""

    name = "custom"
    citation = "See the methods that its parts come from"

    penalty: Literal["l2", "relations", "ewc", "si", "lkge", "keel"] = "l2"
    """Whose importance the penalty uses; relations is BER's distillation."""
    strength: Strength = 0.1
    """The penalty's weight, on the scale of the method that it comes from."""

    def parts(self) -> list[Part]:
        return [PENALTIES[self.penalty](self.strength), Replay(self)]
