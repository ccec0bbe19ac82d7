"""One update of the table, and an epoch of them."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from ebbing_engine.arrays import Ids, distinct
from ebbing_engine.model import Model
from ebbing_engine.training.optimisers import OPTIMISERS, put_rows
from ebbing_engine.training.terms import Block, Loss, Term

READS_AT_ONCE = 1 << 18  # steps are drawn in chunks that read about this many rows
Inputs = Sequence[Sequence[Tensor]]  # for each term: its reads, then its extras


class Stepper:
    """Trains one task. A step costs the same however many rows the table has."""

    def __init__(self, model: Model, loss: Loss, terms: Sequence[Term]) -> None:
        self.model, self.table = model, model.table
        self.loss, self.terms = loss, terms
        self.optimiser = OPTIMISERS[model.settings.optimiser](model.table)
        self.steps = 0

    def epoch(self, facts: Ids) -> dict[str, float]:
        """Train on `facts` [n, 3] in their order, and return each term's mean value."""
        values = []
        for batches in self._chunks(facts):
            reports = [self.step(*arguments) for arguments in self._draw(batches)]
            values.append(torch.stack([torch.stack(term) for term in zip(*reports, strict=True)]))
        means = zip([self.loss, *self.terms], torch.cat(values, 1).mean(1).tolist(), strict=True)
        return {term.name: mean for term, mean in means if term.name}

    def step(self, rows: Tensor, rate: Tensor, inputs: Inputs) -> list[Tensor]:
        block = Block(rows, self.table.index_select(0, rows))
        fact_gradient, value = self.loss.differentiate(block.vectors, inputs[0])
        gradient, values = fact_gradient, [value]
        for term, own in zip(self.terms, inputs[1:], strict=True):
            gradient, value = term.apply(block, own, gradient)
            values.append(value)
        change = self.optimiser.direction(rows, gradient).mul_(rate)
        for term in self.terms:
            term.observe(block, fact_gradient, change)
        put_rows(self.table, rows, block.vectors.add_(change))
        return values

    def _chunks(self, facts: Ids) -> Iterator[Ids]:
        """Batches [steps, facts, 3]. A last, shorter batch is a chunk of its own."""
        settings = self.model.settings
        size = settings.batch_size
        shared = settings.loss == "softmax"
        reads = 4 * size + settings.negatives * (1 if shared else size)
        full = facts[: len(facts) // size * size].reshape(-1, size, 3)
        steps = min(max(READS_AT_ONCE // reads, 1), 256)
        for start in range(0, len(full), steps):
            yield full[start : start + steps]
        if len(facts) % size:
            yield facts[None, len(full) * size :]

    def _draw(self, batches: Ids) -> Iterator[tuple[Tensor, Tensor, Inputs]]:
        """The arguments of `step` for each batch. All sizes are known on the host."""
        tensor = self.model.tensor
        draws = [term.draw(batches) for term in (self.loss, *self.terms)]
        rows, counts, positions = distinct(np.concatenate([draw.rows for draw in draws], axis=1))
        reads = tensor(positions).split([draw.rows.shape[1] for draw in draws], dim=1)
        inputs = [
            zip(own.unbind(), *(tensor(extra).unbind() for extra in draw.extras), strict=True)
            for own, draw in zip(reads, draws, strict=True)
        ]
        numbers = self.steps + 1 + np.arange(len(batches))
        self.steps += len(batches)
        rates = -self.model.settings.learning_rate * self.optimiser.rate_factors(numbers)
        return zip(
            tensor(rows).split(counts.tolist()),
            tensor(rates.astype(np.float32)).unbind(),
            zip(*inputs, strict=True),
            strict=True,
        )
