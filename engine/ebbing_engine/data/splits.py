"""Dividing each task's facts into training, validation and test facts."""

import numpy as np
import pandas as pd

from ebbing_engine.arrays import Ids, place_in_group, stream
from ebbing_engine.data.graph import SPLIT_TYPE

Ratios = tuple[float, float, float]


def split_at_random(task: Ids, ratios: Ratios, seed: int) -> pd.Categorical:
    """The split of each fact, given its task.

    A task too small for its ratios still gets a training fact, then a test fact.
    """
    order = stream(seed, "split").permutation(len(task))
    place = np.empty(len(task), dtype=np.int64)
    place[order] = place_in_group(task[order])
    size = np.bincount(task)[task]
    _, valid_share, test_share = np.array(ratios) / sum(ratios)
    test = np.minimum(np.maximum(np.rint(size * test_share), test_share > 0), size - 1)
    valid = np.minimum(np.rint(size * valid_share), size - 1 - test)
    codes = np.select([place < test, place < test + valid], [2, 1], 0)
    return pd.Categorical.from_codes(codes, dtype=SPLIT_TYPE)
