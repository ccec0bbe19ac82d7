"""The scorers, by name."""

from ebbing_engine.scorers.base import Scorer
from ebbing_engine.scorers.complex import ComplEx
from ebbing_engine.scorers.distmult import DistMult
from ebbing_engine.scorers.rotate import RotatE
from ebbing_engine.scorers.transe import TransE, TransEL1

SCORERS: dict[str, Scorer] = {
    scorer.name: scorer for scorer in (TransE(), TransEL1(), DistMult(), ComplEx(), RotatE())
}
