from pydantic import Field

from ebbing_engine.methods.base import Method, Strength
from ebbing_engine.parts.base import Part
from ebbing_engine.parts.fisher import Fisher


class Ewc(Method):
    """Holds each number still in proportion to its Fisher information."""

    name = "ewc"
    citation = "Kirkpatrick et al. 2017; the online form, Schwarz et al. 2018"
    by_preset = {"ewc-paper": {"strength": 10, "online": False}, "ber-paper": {"strength": 3000}}

    strength: Strength = 1e4
    """λ in λ/2 Σ F (w - w*)²."""
    online: bool = True
    """Accumulate F over tasks, in place of using the previous task's alone."""
    decay: float = Field(1.0, ge=0, le=1)
    """Online: what the accumulated F is multiplied by after each task."""

    def parts(self) -> list[Part]:
        return [Fisher(self.strength, self.decay if self.online else 0)]
