"""Random graphs of any size, with a few hubs and a long tail like real ones."""

import numpy as np
import pandas as pd

from ebbing_engine import Benchmark, Dataset
from ebbing_engine.data.names import Names


def generated_dataset(entities, facts, relations=200):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "head": rng.permutation(np.arange(facts) % entities),
            "relation": (rng.random(facts) ** 2 * relations).astype(int),
            "tail": (rng.random(facts) ** 3 * entities).astype(int),
        },
        dtype=np.int32,
    )
    names = (Names.of(pd.RangeIndex(count).astype(str)) for count in (entities, relations))
    return Dataset(table, *names)


def generated_benchmark(entities, facts, tasks, held_out):
    """Each task has `held_out` validation facts, and as many test facts."""
    dataset = generated_dataset(entities, facts)
    place, task = np.divmod(np.arange(facts), tasks)
    codes = (place < held_out).astype(np.int8) + (place < 2 * held_out)
    split = pd.Categorical.from_codes(codes, ["train", "valid", "test"])
    return Benchmark.assemble(dataset, dataset.facts.assign(task=task + 1, split=split), tasks)
