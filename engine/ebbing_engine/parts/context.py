"""BER's contrastive refinement (Eq. 7 to 9): a fact should resemble its context."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import torch
from pydantic import Field
from torch import Tensor
from torch.nn import functional

from ebbing_engine.arrays import Flags, Ids, distinct, padded
from ebbing_engine.options import Options
from ebbing_engine.parts.attention import attention, received
from ebbing_engine.parts.base import Lesson, Part
from ebbing_engine.training.terms import Draw, Loss, Tensors, Term

FALSE_POOL = 64  # a step's false contexts draw on this many random relations and entities


class ContextOptions(Options):
    context_weight: float = Field(20.0, ge=0, le=10**6)
    """β0, the weight of the contrastive loss; 0 switches it off."""
    background: bool = True
    """Draw contexts from the benchmark's background graph too, which no other method sees."""
    context_share: float = Field(1 / 64, gt=0, le=1)
    """The share of each batch on which the contrastive loss is estimated."""
    neighbours: int = Field(50, ge=1, le=500)
    """Most neighbours of an entity in a context."""
    attention_width: int = Field(32, ge=1, le=1024)
    """Width of the context encoder's queries and keys."""
    temperature: float = Field(0.1, ge=0.001, le=100)
    """τ in the contrastive loss."""
    drop_path: float = Field(0.2, ge=0, le=1)
    """The chance that a context skips attention and is a plain mean."""


class Neighbours:
    """Up to `most` distinct (relation, tail) tuples of each head, drawn once for a task."""

    def __init__(self, facts: Ids, rows: int, most: int, rng: np.random.Generator) -> None:
        facts = rng.permutation(pd.DataFrame(facts).drop_duplicates().to_numpy())
        self.tuples = facts[np.argsort(facts[:, 0], kind="stable"), 1:]
        counts = np.bincount(facts[:, 0], minlength=rows)
        self.starts, self.counts = counts.cumsum() - counts, np.minimum(counts, most)
        self.most = int(self.counts.max())

    def of(self, entities: Ids) -> tuple[Ids, Flags]:
        """Tuples [..., most, 2] and whether each is real [..., most]."""
        place = np.arange(self.most)
        is_real = place < self.counts[entities][..., None]
        return self.tuples.take((self.starts[entities][..., None] + place) * is_real, 0), is_real


def encode_contexts(
    halves: Sequence[tuple[Tensor, Tensor, Tensor]], present: Tensor, attends: Tensor
) -> Tensor:
    """Eq. 8: each context is its tuples, weighted by the mean attention that they receive.

    `halves` has, for relations and then entities: the distinct vectors [n, dim], their half of Q
    and K [2 · width, dim], and which vector each tuple uses [contexts, tuples]. Projecting the
    distinct vectors is far cheaper than projecting each tuple. Returns [contexts, 2 · dim].
    """
    relations, entities = (
        (vectors @ weights.T).index_select(0, uses.flatten()).unflatten(0, uses.shape)
        for vectors, weights, uses in halves
    )
    queries, keys = (relations + entities).chunk(2, dim=-1)
    weights = received(attention(queries * attends[:, None, None], keys, present), present)
    weights = weights / present.sum(1, keepdim=True).clamp_min(1)
    pooled = [
        weights.new_zeros(len(uses), len(vectors)).scatter_add(1, uses, weights) @ vectors
        for vectors, _, uses in halves
    ]
    return torch.cat(pooled, dim=1)


def contrast(facts: Tensor, contexts: Tensor, temperature: float) -> Tensor:
    """Eq. 9 as InfoNCE, for facts [n, 2 · dim] with true and false contexts [2, n, 2 · dim]."""
    true, false = functional.cosine_similarity(facts[None], contexts, dim=-1)
    return functional.softplus((false - true) / temperature)


class ContextLoss(Loss):
    name = "context"
    ragged = 2

    def __init__(self, lesson: Lesson, options: ContextOptions, encoder_rows: Ids) -> None:
        self.options, self.encoder_rows, self.rng = options, encoder_rows, lesson.rng("contexts")
        graph = np.concatenate([lesson.facts, lesson.background])
        self.neighbours = Neighbours(graph, len(lesson.model.table), options.neighbours, self.rng)
        self.relations, self.entities = np.unique(graph[:, 1]), np.unique(graph[:, ::2])

    def draw(self, batches: Ids) -> Draw:
        steps, rng = len(batches), self.rng
        facts = max(round(batches.shape[1] * self.options.context_share), 1)
        ends = batches[:, :facts, ::2]  # the batches are shuffled, so these are a random sample
        tuples, is_real = self.neighbours.of(ends)
        true = tuples.reshape(steps, facts, -1, 2)  # Eq. 7: the head's tuples, then the tail's
        shape = true.shape[:3]
        wrong_relation = rng.random(shape, dtype=np.float32) < 0.5
        pick = rng.integers(FALSE_POOL, size=shape) + FALSE_POOL * np.arange(steps)[:, None, None]

        weights = np.split(np.tile(self.encoder_rows, (steps, 1)), 2, axis=1)
        rows, uses = [ends.reshape(steps, -1), *weights], []
        for half, (names, is_wrong) in enumerate(
            [(self.relations, wrong_relation), (self.entities, ~wrong_relation)]
        ):
            false = np.where(is_wrong, rng.choice(names, steps * FALSE_POOL)[pick], true[..., half])
            both = np.concatenate([true[..., half], false], axis=1)
            values, counts, positions = distinct(both.reshape(steps, -1))
            rows.append(padded(values, counts))
            uses.append(positions.reshape(both.shape))
        present = np.tile(is_real.reshape(shape), (1, 2, 1)).astype(np.float32)
        attends = (rng.random((steps, 2 * facts)) >= self.options.drop_path).astype(np.float32)
        return Draw(rows, [*uses, present, attends])

    def value(self, vectors: Tensors, extras: Tensors) -> Tensor:
        ends, relation_weights, entity_weights, relations, entities = vectors
        relation_uses, entity_uses, present, attends = extras
        facts = len(ends) // 2
        halves = [
            (relations, relation_weights, relation_uses),
            (entities, entity_weights, entity_uses),
        ]
        contexts = encode_contexts(halves, present, attends).view(2, facts, -1)
        losses = contrast(ends.view(facts, -1), contexts, self.options.temperature)
        has_context = present[:facts].amax(1)  # a replayed fact may have none in this task
        return self.options.context_weight * (losses * has_context).mean()


class Contexts(Part):
    """Borrows rows for the background's own names and for the encoder, which outlasts the task."""

    def __init__(self, options: ContextOptions) -> None:
        super().__init__()
        self.options = options

    def begin(self, lesson: Lesson) -> None:
        model, rng = lesson.model, lesson.rng("context rows")
        rows = max(int(lesson.background.max(initial=0)) + 1, model.rows)
        model.append(model.fresh(rows - model.rows, rows, rng))
        width = self.options.attention_width
        encoder = self.state.get("encoder", model.fresh(4 * width, width, rng))
        self.encoder_rows = model.append(encoder)

    def terms(self, lesson: Lesson) -> list[Term]:
        return [ContextLoss(lesson, self.options, self.encoder_rows)]

    def end(self, lesson: Lesson) -> None:
        self.state["encoder"] = lesson.model.table[lesson.model.tensor(self.encoder_rows)]
