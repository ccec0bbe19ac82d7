"""Facts as imported."""

from typing import Self

import numpy as np
import pandas as pd

from ebbing_engine.data.graph import SPLIT_TYPE, Graph
from ebbing_engine.data.names import Names


class Dataset(Graph):
    """Its facts also have `split` and `snapshot` (from 1) where the files gave them."""

    @classmethod
    def encode(cls, table: pd.DataFrame, labels: "pd.Series[str] | None" = None) -> Self:
        """Number the names of a clean table in sorted order. `labels` maps key to readable name."""
        ends, entities = pd.factorize(pd.concat([table["head"], table["tail"]]), sort=True)
        relation, relations = pd.factorize(table["relation"], sort=True)
        head, tail = np.split(ends.astype(np.int32), 2)
        facts = table.assign(head=head, relation=relation.astype(np.int32), tail=tail)
        if "split" in facts:
            facts["split"] = facts["split"].astype(SPLIT_TYPE)
        return cls(
            facts.reset_index(drop=True),
            Names.of(pd.Index(entities).astype(str), labels),
            Names.of(pd.Index(relations), labels),
        )
