"""Figures over seeds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import fsum, sqrt

from scipy.special import stdtr

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Spread:
    mean: float
    std: float | None  # the sample standard deviation, which one seed does not have


@dataclass(frozen=True)
class PairedTest:
    """A two-sided paired t-test over the seeds that two groups share."""

    difference: float
    pairs: int
    p_value: float | None
    beyond_noise: bool | None


def spread(figures: Iterable[float | None]) -> Spread | None:
    values = [figure for figure in figures if figure is not None]
    if not values:
        return None
    mean = fsum(values) / len(values)
    squares = fsum((value - mean) ** 2 for value in values)
    return Spread(mean, sqrt(squares / (len(values) - 1)) if len(values) > 1 else None)


def paired_test(own: Mapping[int, float], other: Mapping[int, float]) -> PairedTest | None:
    """`own` and `other` give a figure for each seed."""
    seeds = own.keys() & other.keys()
    gap = spread(own[seed] - other[seed] for seed in seeds)
    if gap is None:
        return None
    if gap.std is None:
        return PairedTest(gap.mean, 1, None, None)
    if gap.std == 0:
        p_value = float(gap.mean == 0)
    else:  # scipy.stats.ttest_rel gives the same, a hundred times slower
        p_value = 2 * float(stdtr(len(seeds) - 1, -abs(gap.mean) * sqrt(len(seeds)) / gap.std))
    return PairedTest(gap.mean, len(seeds), p_value, p_value < SIGNIFICANCE)
