"""The BER paper's construction: each task is a few relations within a window of time."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ebbing_engine.arrays import Flags, Ids
from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.data.dataset import Dataset
from ebbing_engine.data.splits import Ratios, split_at_random


def windowed(
    dataset: Dataset, window: Ids, relations: Sequence[Sequence[int]], ratios: Ratios, seed: int
) -> Benchmark:
    """Task i has the facts of `relations[i - 1]` in window i; the rest are its background graph.

    Any official splits are pooled first, as in the paper.
    """
    wanted = np.zeros((len(relations), len(dataset.relations)), dtype=bool)
    for row, chosen in zip(wanted, relations, strict=True):
        row[list(chosen)] = True
    facts = dataset.facts.assign(task=window)
    is_target = wanted[window - 1, facts["relation"]]
    targets = facts[is_target].assign(split=split_at_random(window[is_target], ratios, seed))
    background = facts[~is_target].assign(split="background")
    leaks = _mirrors(background, targets[targets["split"] != "train"])
    return Benchmark.assemble(dataset, pd.concat([targets, background[~leaks]]), len(relations))


def _mirrors(background: pd.DataFrame, held_out: pd.DataFrame) -> Flags:
    """Background facts that give a held-out fact away, as "Make a visit" does "Host a visit"."""

    def meetings(facts: pd.DataFrame) -> pd.MultiIndex:
        pair = np.sort(facts[["head", "tail"]].to_numpy(), axis=1)
        return pd.MultiIndex.from_arrays([facts["time"], pair[:, 0], pair[:, 1]])

    return np.asarray(meetings(background).isin(meetings(held_out)))
