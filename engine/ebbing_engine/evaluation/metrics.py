"""From ranks to metrics."""

from collections.abc import Callable
from typing import Literal, get_args

import numpy as np
import pandas as pd

from ebbing_engine.arrays import Flags, Floats, Ids

Metric = Literal["mrr", "mean_rank", "hits1", "hits3", "hits10"]
Protocol = Literal["default", "lkge", "raw"]
Side = Literal["both", "tail", "head"]
Subset = Literal["all", "novel"]

# Each metric is the mean of one of these over queries.
MEASURES: dict[Metric, Callable[[Floats], Floats | Flags]] = {
    "mrr": lambda ranks: 1 / ranks,
    "mean_rank": lambda ranks: ranks,
    "hits1": lambda ranks: ranks <= 1,
    "hits3": lambda ranks: ranks <= 3,
    "hits10": lambda ranks: ranks <= 10,
}


def tally(ranks: Floats, groups: Ids) -> pd.DataFrame:
    """Every metric, and the number of queries, for each `group` that has any."""
    queries = np.bincount(groups)
    present = np.flatnonzero(queries)
    means = {
        str(metric): np.bincount(groups, measure(ranks))[present] / queries[present]
        for metric, measure in MEASURES.items()
    }
    return pd.DataFrame({"group": present, "queries": queries[present], **means})


def task_metrics(ranks: pd.DataFrame) -> pd.DataFrame:
    """One line for each task, protocol, side and subset, from a table of ranks."""
    task, asks_head, novel = (ranks[name].to_numpy() for name in ("task", "asks_head", "novel"))
    everything = np.ones(len(ranks), dtype=bool)
    tables = []
    for protocol in get_args(Protocol):
        values = ranks[protocol].to_numpy(np.float64)
        for side, on_side in (("both", everything), ("tail", ~asks_head), ("head", asks_head)):
            for subset, chosen in (("all", on_side), ("novel", on_side & novel)):
                table = tally(values[chosen], task[chosen])
                tables.append(table.assign(protocol=protocol, side=side, subset=subset))
    return pd.concat(tables, ignore_index=True).rename(columns={"group": "task"})


def relation_metrics(ranks: pd.DataFrame) -> pd.DataFrame:
    """One line for each task and relation, by the default protocol, on both sides."""
    relations = int(ranks["relation"].to_numpy().max(initial=0)) + 1
    groups = ranks["task"].to_numpy(np.int64) * relations + ranks["relation"].to_numpy()
    table = tally(ranks["default"].to_numpy(np.float64), groups)
    table["task"], table["relation"] = np.divmod(table.pop("group"), relations)
    return table
