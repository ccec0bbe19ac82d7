"""The methods, by name."""

from ebbing_engine.methods.agem import Agem
from ebbing_engine.methods.base import Method
from ebbing_engine.methods.ber import Ber
from ebbing_engine.methods.custom import Custom
from ebbing_engine.methods.cwr import Cwr
from ebbing_engine.methods.ewc import Ewc
from ebbing_engine.methods.ewc_wave import EwcWave
from ebbing_engine.methods.finetune import Finetune
from ebbing_engine.methods.joint import Joint
from ebbing_engine.methods.keel import Keel
from ebbing_engine.methods.l2 import L2
from ebbing_engine.methods.lkge import Lkge
from ebbing_engine.methods.pnn import Pnn
from ebbing_engine.methods.replay import RandomReplay
from ebbing_engine.methods.si import Si
from ebbing_engine.methods.wave_replay import WaveReplay

METHODS: dict[str, type[Method]] = {
    method.name: method
    for method in (
        Finetune,
        Joint,
        Ber,
        Keel,
        RandomReplay,
        Ewc,
        L2,
        Lkge,
        Si,
        Agem,
        Pnn,
        Cwr,
        WaveReplay,
        EwcWave,
        Custom,
    )
}
