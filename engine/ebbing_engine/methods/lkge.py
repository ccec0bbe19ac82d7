from ebbing_engine.methods.base import Method, Strength
from ebbing_engine.parts.base import Part
from ebbing_engine.parts.evidence import OldShare
from ebbing_engine.parts.reconstruction import Reconstruction, Transfer
from ebbing_engine.scorers import SCORERS
from ebbing_engine.scorers.transe import TransE
from ebbing_engine.settings import Settings


class Lkge(Method):
    """Places vectors by their neighbours, and holds old ones by their share of old facts."""

    name = "lkge"
    by_preset = {
        "ber-paper": {"strength": 1, "reconstruction_weight": 3e-4},
        "ewc-paper": {"strength": 1e-3, "reconstruction_weight": 1e-6},
        "lkge-paper": {"strength": 100, "reconstruction_weight": 1},
    }
    citation = "Cui et al., AAAI 2023"

    strength: Strength = 10.0
    """Weight of the penalty Σ ‖c (w - w*)‖²."""
    reconstruction_weight: Strength = 0.003
    """Weight of the pull towards each row's reconstruction."""
    transfer: bool = True
    """Start new rows at their reconstruction."""

    def objection(self, settings: Settings) -> str | None:
        if isinstance(SCORERS[settings.scorer], TransE) and not settings.inverse_relations:
            return None
        return (
            "lkge rebuilds vectors from h + r = t, so it needs the scorer transe or transe-l1, "
            "without inverse relations."
        )

    def parts(self) -> list[Part]:
        parts: list[Part] = [OldShare(self.strength)]
        if self.transfer:
            parts.append(Transfer())
        if self.reconstruction_weight:
            parts.append(Reconstruction(self.reconstruction_weight))
        return parts
