from ebbing_engine.methods.base import Method, Strength
from ebbing_engine.options import redefault
from ebbing_engine.parts.base import Part
from ebbing_engine.parts.context import ContextOptions, Contexts
from ebbing_engine.parts.memory import Replay, ReplayOptions, SelectorName
from ebbing_engine.parts.penalty import RelationsOnly


class Ber(Method, ContextOptions, ReplayOptions):
    """Replays the most attended facts, refines facts by their contexts, holds relations still."""

    name = "ber"
    citation = "Continual Knowledge Graph Link Prediction: Beyond Experience Replay (anonymous)"
    by_preset = {
        "quick": {"schedule": "share", "replay_share": 0.5},
        "ber-paper": {"distinct": False},
    }

    selector: SelectorName = redefault(ReplayOptions, "selector", "attention")
    distinct: bool = redefault(ReplayOptions, "distinct", True)
    distillation_weight: Strength = 30.0
    """β1, the weight of embedding distillation; 0 switches it off."""

    @property
    def needs_background(self) -> bool:
        return self.background and self.context_weight > 0

    def parts(self) -> list[Part]:
        contexts: list[Part] = [Contexts(self)] if self.context_weight else []
        return [Replay(self), RelationsOnly(self.distillation_weight), *contexts]
