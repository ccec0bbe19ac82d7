from pydantic import Field

from ebbing_engine.methods.base import Method, Strength
from ebbing_engine.parts.base import Part
from ebbing_engine.parts.path import PathIntegral


class Si(Method):
    """Holds each number still in proportion to how much its path lowered earlier losses."""

    name = "si"
    by_preset = {"ewc-paper": {"strength": 0.1}, "lkge-paper": {"strength": 30}}
    citation = "Zenke, Poole and Ganguli 2017"

    strength: Strength = 0.3
    """λ in λ Σ Ω (w - w*)²."""
    damping: float = Field(0.1, ge=1e-9, le=1000)
    """ξ, which bounds the importance of a number that hardly moved."""

    def parts(self) -> list[Part]:
        return [PathIntegral(self.strength, self.damping)]
