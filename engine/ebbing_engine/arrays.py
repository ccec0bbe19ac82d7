"""Array types and the few index manipulations that several modules share."""

from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def stream(seed: int, purpose: str, task: int = 0) -> np.random.Generator:
    """A random stream of its own for each purpose and task.

    Switching one part of a method on therefore leaves every other draw as it was, and a resumed
    run needs no saved generator state. Draws are made on the host, so all devices see the same.
    """
    return np.random.default_rng([seed, crc32(purpose.encode()), task])


class Lottery:
    """Draws rows in proportion to weights, at a cost that hardly depends on how many there are."""

    def __init__(self, rows: Ids, weights: Floats, rng: np.random.Generator) -> None:
        self.rows, self.limits, self.rng = rows, weights.cumsum(), rng

    def __call__(self, *shape: int) -> Ids:
        tickets = self.rng.random(shape) * self.limits[-1]
        drawn: Ids = self.rows[np.searchsorted(self.limits[:-1], tickets, side="right")]
        return drawn


def distinct(ids: Ids) -> tuple[Ids, Ids, Ids]:
    """`np.unique` for each line of `ids` [lines, width] at once.

    Returns every line's sorted distinct values end to end, how many each line has, and the
    position [lines, width] of each id among those of its line.
    """
    lines, width = ids.shape
    shift = width.bit_length()
    packed = np.sort((ids << shift) | np.arange(width), axis=1)  # far faster than argsort
    values = packed >> shift
    first = np.ones((lines, width), dtype=bool)
    first[:, 1:] = values[:, 1:] != values[:, :-1]
    slots = first.cumsum(axis=1) - 1
    positions = np.empty(lines * width, dtype=np.int64)
    positions[(packed & ((1 << shift) - 1)) + width * np.arange(lines)[:, None]] = slots
    return values[first], slots[:, -1] + 1, positions.reshape(lines, width)


def padded(values: Ids, counts: Ids) -> Ids:
    """Lines given end to end, as a matrix. A short line repeats its last value."""
    starts = counts.cumsum() - counts
    matrix: Ids = values[starts[:, None] + np.minimum(np.arange(counts.max()), counts[:, None] - 1)]
    return matrix


def spans(starts: Ids, lengths: Ids) -> Ids:
    """The ranges [start, start + length), end to end."""
    offsets: Ids = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
    return np.arange(len(offsets)) + offsets


def place_in_group(groups: Ids) -> Ids:
    """For each item, how many earlier items belong to the same group."""
    order = np.argsort(groups, kind="stable")
    places = np.empty(len(groups), dtype=np.int64)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places
