"""BER's selector (Eq. 3 to 6): keep the facts that others of their relation attend to most."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from ebbing_engine.arrays import Flags, Ids, place_in_group
from ebbing_engine.model import as_scored
from ebbing_engine.parts.base import Lesson
from ebbing_engine.parts.selectors import Selector, Verdict

FACTS_AT_ONCE = 2048  # small enough for the attention matrices to stay in cache


def attention(queries: Tensor, keys: Tensor, present: Tensor) -> Tensor:
    """Eq. 4 within each group: [groups, n, width] twice and [groups, n] -> [groups, n, n].

    `present` is 1 for a member and 0 for padding, which receives no attention.
    """
    bias = (present[:, None, :] - 1) * 1e30
    return torch.baddbmm(bias, queries, keys.mT, alpha=queries.shape[-1] ** -0.5).softmax(-1)


def received(weights: Tensor, present: Tensor) -> Tensor:
    """The attention that each member receives from its group: [groups, n], with a mean of 1.

    Eq. 5 sums each row of the softmax, which gives 1 for every fact; this sums each column.
    """
    return (present[:, None, :] @ weights).squeeze(1)


class AttentionSelector(Selector):
    """After each epoch the facts are dealt into batches, and each relation's top few get a vote.

    Facts are ordered by votes, so that Eq. 6's intersection over all epochs comes first, and then
    by their score, the mean attention received. Q and K are the identity: no loss trains them.
    """

    def __init__(self, lesson: Lesson, top: int, *, strict: bool) -> None:
        super().__init__(lesson)
        self.top, self.strict = top, strict
        self.votes = np.zeros(len(lesson.facts), dtype=np.int64)
        self.attention = np.zeros(len(lesson.facts))
        self.epochs = 0

    def watch(self) -> None:
        model, facts = self.lesson.model, self.lesson.facts
        self.epochs += 1
        for members, is_member in self._groups():
            ends = model.tensor(facts[members.ravel()][:, ::2].ravel())
            vectors = as_scored(model.table.index_select(0, ends), model.settings)
            encoded = vectors.view(*members.shape, -1)  # Eq. 3: h ⊕ t
            present = model.tensor(is_member.astype(np.float32))
            scores = received(attention(encoded, encoded, present), present).cpu().numpy()
            self.attention[members[is_member]] += scores[is_member]
            best = np.argsort(np.where(is_member, -scores, 1), axis=1, kind="stable")[:, : self.top]
            chosen = np.take_along_axis(members, best, 1)[np.take_along_axis(is_member, best, 1)]
            self.votes[chosen] += 1

    def verdict(self) -> Verdict:
        score = self.attention / self.epochs
        order = np.lexsort((-score, -self.votes))
        leads = place_in_group(self.lesson.facts[order, 1]) == 0  # every relation keeps a fact
        always = int((leads | (self.votes[order] == self.epochs)).sum())
        order = order[np.argsort(~leads, kind="stable")]
        return Verdict(order, score, self.votes, int(leads.sum()), always if self.strict else None)

    def _groups(self) -> Iterator[tuple[Ids, Flags]]:
        """The facts of one relation in one batch are a group. Yields like-sized ones, padded."""
        shuffled = self.rng.permutation(len(self.lesson.facts))
        batch = np.arange(len(shuffled)) // self.lesson.settings.batch_size
        group = self.lesson.facts[shuffled, 1] * (batch[-1] + 1) + batch
        by_group = np.argsort(group, kind="stable")
        _, starts, sizes = np.unique(group[by_group], return_index=True, return_counts=True)
        size_class = np.ceil(2 * np.log2(sizes))
        for kind in np.unique(size_class):
            alike = np.flatnonzero(size_class == kind)
            pieces = -(-int(sizes[alike].sum()) // FACTS_AT_ONCE)
            for piece in np.array_split(alike, min(pieces, len(alike))):
                place = np.arange(sizes[piece].max())
                is_member = place < sizes[piece, None]
                yield shuffled[by_group[starts[piece, None] + place * is_member]], is_member
