from ebbing_engine.methods.base import Method
from ebbing_engine.parts.base import Part
from ebbing_engine.parts.memory import Replay, ReplayOptions


class RandomReplay(Method, ReplayOptions):
    """Keeps a random share of each task and trains on it again with later ones."""

    name = "replay"
    by_preset = {"quick": {"schedule": "share", "replay_share": 0.5}}
    citation = "Experience replay, as in Chaudhry et al. 2019"

    def parts(self) -> list[Part]:
        return [Replay(self)]
