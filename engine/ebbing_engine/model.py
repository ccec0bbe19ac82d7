"""The vectors of a run: as they are trained, and as they answer queries."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from ebbing_engine.arrays import Flags, Ids
from ebbing_engine.scorers import SCORERS
from ebbing_engine.scorers.base import Scorer
from ebbing_engine.settings import Settings


def inverse_lengths(vectors: Tensor) -> Tensor:
    return ((vectors * vectors).sum(-1, keepdim=True) + 1e-24).rsqrt()


def as_scored(vectors: Tensor, settings: Settings) -> Tensor:
    return vectors * inverse_lengths(vectors) if settings.normalise else vectors


@dataclass(frozen=True)
class Embedding:
    """Vectors by entity and relation id, as the scorer sees them."""

    scorer: Scorer
    entities: Tensor  # [entities, dim]
    relations: Tensor  # [relations, 1 or 2, dim]; the second is the inverse relation

    @classmethod
    def of(cls, entities: Tensor, relations: Tensor, settings: Settings) -> Self:
        scorer = SCORERS[settings.scorer]
        return cls(scorer, as_scored(entities, settings), as_scored(relations, settings))

    def queries(self, anchors: Ids, relations: Ids, asks_head: Flags) -> Tensor:
        """Query vectors [n, dim]."""
        anchor, relation, backwards = (
            torch.as_tensor(ids.astype(np.int64), device=self.entities.device)
            for ids in (anchors, relations, asks_head)
        )
        inverse = backwards * (self.relations.shape[1] - 1)
        direction = (1 - 2 * (backwards - inverse)).to(self.entities.dtype)[:, None]
        return self.scorer.query(
            self.entities[anchor], self.relations[relation, inverse], direction
        )


class Model:
    """One table holds every vector, so that a step needs one gather and one update.

    Each task appends the rows of its new relations and entities. Rows never move: the old ones are
    a prefix, and whatever a method keeps for each row only needs padding when the table grows.
    """

    def __init__(self, settings: Settings, device: str) -> None:
        self.settings = settings
        self.scorer = SCORERS[settings.scorer]
        self.table = torch.empty(0, settings.dim, device=device)
        self.entity_rows: Ids = np.empty(0, dtype=np.int64)
        self.relation_rows: Ids = np.empty((0, 1 + settings.inverse_relations), dtype=np.int64)

    @property
    def rows(self) -> int:
        """How many rows belong to entities and relations. Borrowed rows follow them."""
        return self.entity_rows.size + self.relation_rows.size

    def grow(self, entities: int, relations: int, rng: np.random.Generator) -> None:
        """Append fresh rows until there are this many entities and relations."""
        known, sides = self.relation_rows.shape
        new = self.append(self.fresh((relations - known) * sides, relations, rng))
        self.relation_rows = np.concatenate([self.relation_rows, new.reshape(-1, sides)])
        new = self.append(self.fresh(entities - len(self.entity_rows), entities, rng))
        self.entity_rows = np.concatenate([self.entity_rows, new])

    def fresh(self, count: int, among: int, rng: np.random.Generator) -> Tensor:
        """Random vectors for `count` rows of a kind that has `among` rows in all."""
        dim = self.settings.dim
        scale = self.settings.init_scale or (2 / (among + dim)) ** 0.5
        return self.tensor(rng.standard_normal((count, dim), dtype=np.float32)).mul_(scale)

    def append(self, vectors: Tensor) -> Ids:
        """Add rows. A part may borrow rows this way: they train along until the task ends."""
        self.table = torch.cat([self.table, vectors])
        return np.arange(len(self.table) - len(vectors), len(self.table))

    def drop_borrowed(self) -> None:
        self.table = self.table[: self.rows]

    def rows_of(self, triples: Ids) -> Ids:
        """Entity and relation ids [n, 3] as rows [n, 3]."""
        head, relation, tail = triples.T
        rows = self.entity_rows[head], self.relation_rows[relation, 0], self.entity_rows[tail]
        return np.stack(rows, axis=1)

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.table.device, non_blocking=True)

    def vectors(self) -> tuple[Tensor, Tensor]:
        """Copies of the entities [entities, dim] and the relations [relations, 1 or 2, dim]."""
        return self.table[self.tensor(self.entity_rows)], self.table[
            self.tensor(self.relation_rows)
        ]

    def load(self, entities: Tensor, relations: Tensor) -> None:
        self.table[self.tensor(self.entity_rows)] = entities.to(self.table)
        self.table[self.tensor(self.relation_rows)] = relations.to(self.table)

    def embedding(self) -> Embedding:
        return Embedding.of(*self.vectors(), self.settings)
