from ebbing_engine.methods.base import Method, Strength
from ebbing_engine.parts.base import Part
from ebbing_engine.parts.penalty import Uniform


class L2(Method):
    """Pulls every old vector back to where the last task left it, all equally hard."""

    name = "l2"
    by_preset = {
        "best": {"strength": 1},
        "ewc-paper": {"strength": 1e-4},
        "lkge-paper": {"strength": 30},
    }
    citation = "Kirkpatrick et al. 2017; for embeddings, Daruna et al. 2021"

    strength: Strength = 0.3
    """λ in λ Σ (w - w*)²."""

    def parts(self) -> list[Part]:
        return [Uniform(self.strength)]
