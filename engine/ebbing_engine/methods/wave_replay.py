from ebbing_engine.methods.base import Method
from ebbing_engine.options import redefault
from ebbing_engine.parts.base import Part
from ebbing_engine.parts.memory import Replay, ReplayOptions, Schedule, SelectorName


class WaveOptions(ReplayOptions):
    selector: SelectorName = redefault(ReplayOptions, "selector", "balanced")
    schedule: Schedule = redefault(ReplayOptions, "schedule", "wave")


class WaveReplay(Method, WaveOptions):
    """Replays a memory balanced over relations in bursts (our reading: the study gives none)."""

    name = "wave-replay"
    citation = "Named in the EWC study, arXiv:2512.01890"

    def parts(self) -> list[Part]:
        return [Replay(self)]
