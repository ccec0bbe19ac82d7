from ebbing_engine.methods.ewc import Ewc
from ebbing_engine.methods.wave_replay import WaveOptions
from ebbing_engine.parts.base import Part
from ebbing_engine.parts.memory import Replay


class EwcWave(Ewc, WaveOptions):
    """EWC with wave replay (our reading: the study gives none)."""

    name = "ewc-wave"
    citation = "Named in the EWC study, arXiv:2512.01890"

    def parts(self) -> list[Part]:
        return [*super().parts(), Replay(self)]
