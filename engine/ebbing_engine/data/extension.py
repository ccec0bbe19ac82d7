"""One more task after a benchmark's last."""

import numpy as np
import pandas as pd

from ebbing_engine.arrays import Flags, Ids
from ebbing_engine.data import limits
from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.data.dataset import Dataset
from ebbing_engine.data.graph import TRIPLE, Graph
from ebbing_engine.data.names import Names
from ebbing_engine.data.splits import split_at_random
from ebbing_engine.errors import InputError


def extend(benchmark: Benchmark, dataset: Dataset, hold_out: float = 0.2) -> Benchmark:
    """A new benchmark with `dataset` as its last task. Known names keep their ids.

    Facts that the benchmark has already, in any split, are left out. An undated benchmark ignores
    times.
    Without official splits, `hold_out` is shared equally by validation and test; 0 trains on all.
    The first fact of each new name is always trained on.
    """
    task = benchmark.tasks + 1
    if task > limits.TASKS:
        raise InputError(f"This run has {limits.TASKS} tasks already, which is the limit.")
    entities, entity_ids = _merge(benchmark.entities, dataset.entities)
    relations, relation_ids = _merge(benchmark.relations, dataset.relations)
    old, new = benchmark.facts, dataset.facts.assign(task=task)
    for column, ids in zip(TRIPLE, (entity_ids, relation_ids, entity_ids), strict=True):
        new[column] = ids[new[column]]
    if "time" not in old:
        new = new.drop(columns="time", errors="ignore")
    elif "time" not in new:
        old = old if old["time"].dtype.kind == "M" else old.astype({"time": "Int64"})
    elif old["time"].dtype.kind != new["time"].dtype.kind:
        raise InputError(
            "One of the benchmark and the new facts has dates, and the other years or steps. "
            "Import the new facts with the benchmark's kind of time, or with time set to 'none'.",
            "dataset",
        )

    own = old[old["split"] != "background"]
    repeats = pd.concat([own, new]).filter([*TRIPLE, "time"]).duplicated().to_numpy()[len(own) :]
    new = new[~repeats]
    if new.empty:
        raise InputError("The benchmark has every one of these facts already.", "dataset")
    if "split" not in new:
        ratios = 1 - hold_out, hold_out / 2, hold_out / 2
        new["split"] = split_at_random(np.ones(len(new), dtype=np.int64), ratios, seed=task)
        known = benchmark.entities_until(task - 1), benchmark.relations_until(task - 1)
        new.loc[_introduces_a_name(new, *known), "split"] = "train"
    facts = pd.concat([old, new])
    return Benchmark.assemble(Graph(facts, entities, relations), facts, task, needs=["train"])


def _introduces_a_name(facts: pd.DataFrame, entities: int, relations: int) -> Flags:
    ends = pd.Series(facts[["head", "tail"]].to_numpy().ravel())
    has_entity = ((ends >= entities) & ~ends.duplicated()).to_numpy().reshape(-1, 2).any(axis=1)
    has_relation = (facts["relation"] >= relations) & ~facts["relation"].duplicated()
    return np.asarray(has_entity | has_relation.to_numpy())


def _merge(known: Names, arriving: Names) -> tuple[Names, Ids]:
    """All the names, and the id among them of each arriving one, by key or by readable name."""
    ids = known.keys.get_indexer(arriving.keys)
    ids = np.where(ids < 0, known.readable.get_indexer(arriving.keys), ids)
    is_new = ids < 0
    ids[is_new] = len(known) + np.arange(is_new.sum())
    keys, readable = arriving.keys[is_new], arriving.readable[is_new]
    readable = readable.where(~readable.isin(known.readable), readable + " (" + keys + ")")
    return Names(known.keys.append(keys), known.readable.append(readable)), ids
