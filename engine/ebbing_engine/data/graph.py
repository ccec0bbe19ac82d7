"""Facts with their names: what datasets and benchmarks have in common, and their files."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ebbing_engine.arrays import Ids
from ebbing_engine.data.names import Names
from ebbing_engine.files import read_table, table_bytes

TRIPLE = ["head", "relation", "tail"]
SPLITS = ["train", "valid", "test"]
SPLIT_TYPE = pd.CategoricalDtype([*SPLITS, "background"], ordered=True)


@dataclass(frozen=True, eq=False)
class Graph:
    """`facts` has the ids `head`, `relation` and `tail`, and `time` where the data has one."""

    facts: pd.DataFrame
    entities: Names
    relations: Names

    def triple_keys(self) -> Ids:
        """One number for each fact, equal where head, relation and tail are."""
        head, relation, tail = (self.facts[part].to_numpy(np.int64) for part in TRIPLE)
        keys: Ids = (head * len(self.relations) + relation) * len(self.entities) + tail
        return keys

    def named(self, positions: Ids) -> pd.DataFrame:
        """The facts at `positions`, with names for ids and times as ISO text or whole numbers."""
        facts = self.facts.iloc[positions]
        return pd.DataFrame(
            {
                "head": self.entities.readable.take(facts["head"].to_numpy()),
                "relation": self.relations.readable.take(facts["relation"].to_numpy()),
                "tail": self.entities.readable.take(facts["tail"].to_numpy()),
                "time": printable(facts["time"]) if "time" in facts else None,
            }
        )

    def to_files(self) -> dict[str, bytes]:
        files = {"facts.parquet": table_bytes(self.facts)}
        for kind, names in (("entities", self.entities), ("relations", self.relations)):
            table = pd.DataFrame({"key": names.keys, "name": names.readable})
            files[f"{kind}.parquet"] = table_bytes(table)
        return files

    @classmethod
    def from_files(cls, read: Callable[[str], bytes]) -> Self:
        def names(file: str) -> Names:
            table = read_table(read(file))
            return Names(pd.Index(table["key"]), pd.Index(table["name"]))

        facts = read_table(read("facts.parquet"))
        return cls(facts, names("entities.parquet"), names("relations.parquet"))


def printable(times: pd.Series) -> pd.Series:
    """ISO text, with a clock time only where there is one; or whole numbers; or None."""
    printed = times.to_numpy(object)
    if times.dtype.kind == "M":
        moments = times.to_numpy("M8[s]")
        days = moments.astype("M8[D]")
        printed = np.where(days == moments, days.astype(str), moments.astype(str)).astype(object)
    return pd.Series(printed, dtype=object).where(times.notna().to_numpy(), None)
