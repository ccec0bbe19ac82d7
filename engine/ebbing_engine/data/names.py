"""The names of entities or relations, by id."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ebbing_engine.arrays import Ids


@dataclass(frozen=True)
class Names:
    """`keys` are as the data spells them; `readable` is what people see. Both are unique."""

    keys: "pd.Index[str]"
    readable: "pd.Index[str]"

    @classmethod
    def of(cls, keys: "pd.Index[str]", labels: "pd.Series[str] | None" = None) -> Self:
        """Label `keys`, adding the key wherever the label alone would be ambiguous."""
        if labels is None:
            return cls(keys, keys)
        own = pd.Series(keys)
        readable = own.map(labels).astype("str").fillna(own)
        clashes = (readable.duplicated(keep=False) | readable.isin(keys)) & (readable != own)
        return cls(keys, pd.Index(readable.mask(clashes, readable + " (" + own + ")")))

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, ids: Ids) -> list[str]:
        return self.readable.take(np.asarray(ids)).tolist()

    def take(self, ids: Ids) -> Self:
        return type(self)(self.keys.take(ids), self.readable.take(ids))

    def find(self, name: str) -> int | None:
        """The id of a readable name or a key."""
        for spellings in (self.readable, self.keys):
            matches = np.flatnonzero(spellings == name.strip())
            if len(matches):
                return int(matches[0])
        return None
