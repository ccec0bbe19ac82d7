"""Finding a benchmark's entities and relations from what people type."""

from difflib import get_close_matches
from typing import Literal

import numpy as np
import pandas as pd

from ebbing_engine.arrays import Ids
from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.errors import InputError

MOST_COMPARED = 20_000  # comparing spellings is slow


class Vocabulary:
    """The names of one kind that tasks use, without those of background graphs alone."""

    def __init__(self, benchmark: Benchmark, kind: Literal["entity", "relation"]) -> None:
        self.kind = kind
        if kind == "entity":
            self.names, self.first_task = benchmark.entities, benchmark.entity_first_task
        else:
            self.names, self.first_task = benchmark.relations, benchmark.relation_first_task
        self.uses = benchmark.uses[kind]
        self.size = int((self.first_task <= benchmark.tasks).sum())

    def search(self, text: str) -> Ids:
        """The names that contain `text` in any case: an exact one first, then the most used."""
        pool = self.names.readable[: self.size]
        ids = np.flatnonzero(pool.str.contains(text.strip(), case=False, regex=False))
        return ids[np.lexsort((-self.uses[ids], pool[ids] != text.strip()))]

    def describe(self, ids: Ids) -> pd.DataFrame:
        return pd.DataFrame({"name": self.names[ids], "first_task": self.first_task[ids]})

    def resolve(self, name: str, field: str, known_by: int | None = None) -> int:
        """The id of `name`, which the checkpoint after task `known_by` must have met."""
        found = self.names.find(name)
        if found is None or found >= self.size:
            similar = ", ".join(map(repr, self._similar(name)))
            hint = f" Did you mean {similar}?" if similar else ""
            raise InputError(f"Unknown {self.kind} {name!r}.{hint}", field)
        if known_by is not None and self.first_task[found] > known_by:
            raise InputError(
                f"The model has not met {name!r} after task {known_by}: it is known from task "
                f"{self.first_task[found]} on.",
                field,
            )
        return found

    def _similar(self, name: str) -> list[str]:
        if containing := self.names[self.search(name)[:5]]:
            return containing
        pool = self.names.readable[: self.size]
        if len(pool) > MOST_COMPARED:
            pool = pool[pool.str.lower().str.startswith(name[:2].lower())][:MOST_COMPARED]
        return get_close_matches(name[:100], pool.tolist(), n=5)
