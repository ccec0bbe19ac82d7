"""Readable names for ids."""

import re

import pandas as pd

from ebbing_engine.data import limits
from ebbing_engine.data.dataset import Dataset
from ebbing_engine.data.names import Names
from ebbing_engine.data.reading.unpack import File
from ebbing_engine.errors import InputError


class Labels:
    """Entities and relations are labelled apart, because both may be numbered from 0."""

    def __init__(self, dataset: Dataset, carried: dict[str, str]) -> None:
        self.dataset = dataset
        self.entities, self.relations = dict(carried), dict(carried)

    def add(self, file: File, cells: pd.DataFrame) -> str:
        """Take in a table of ids and names, and say how far it reached."""
        entities, relations = self.dataset.entities.keys, self.dataset.relations.keys
        if file.path.stem.lower().startswith("rel"):
            keys, targets = relations, [self.relations]
        elif relations.isin(entities).any():
            keys, targets = entities, [self.entities]
        else:
            keys, targets = entities.append(relations), [self.entities, self.relations]
        pairs = _pairs(file, cells.loc[:, (cells != "").any()], keys)
        for labels in targets:
            labels.update(pairs)
        return f"{file} names {len(pairs):,} of the {len(keys):,} ids."

    def applied(self) -> Dataset:
        entities = _labelled(self.dataset.entities, self.entities)
        return Dataset(
            self.dataset.facts, entities, _labelled(self.dataset.relations, self.relations)
        )


def _pairs(file: File, cells: pd.DataFrame, keys: "pd.Index[str]") -> dict[str, str]:
    """The ids are in the column that has most of them; the names in the other, or under `name`."""
    is_id = pd.DataFrame({n: keys.get_indexer(pd.Index(cells[n])) >= 0 for n in cells.columns})
    if is_id.any(axis=None):
        ids = is_id.sum().idxmax()
        others = [n for n in cells.columns if n != ids]
        headed = [n for n in others if re.fullmatch(r"(?i).*(name|label|text)", cells[n].iloc[0])]
        if len(names := others if len(others) == 1 else headed) == 1:
            rows = cells[is_id[ids].to_numpy()].drop_duplicates(ids)
            return dict(zip(rows[ids], rows[names[0]], strict=True))
    raise InputError(
        f"{file} needs two columns, an id used in the facts and its readable name, or else a "
        "column headed 'name'. A name with a delimiter in it needs quotes.",
        "names",
    )


def _labelled(names: Names, labels: dict[str, str]) -> Names:
    if not labels:
        return names
    texts = pd.Series(labels, dtype="str").str.replace("\0", "").str.strip()
    return Names.of(names.keys, texts[texts != ""].str[: limits.NAME_LENGTH])
