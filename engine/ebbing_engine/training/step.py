"""One update of the table, and an epoch of them."""

from collections.abc import Iterator, Sequence
from itertools import islice, repeat

import numpy as np
import torch
from torch import Tensor

from ebbing_engine.arrays import Ids, distinct
from ebbing_engine.kernels import put_rows
from ebbing_engine.model import Model
from ebbing_engine.training.compiling import CompiledStep
from ebbing_engine.training.optimisers import OPTIMISERS
from ebbing_engine.training.terms import Block, Inputs, Loss, Tensors, Term

READS_AT_ONCE = 1 << 16  # steps are drawn in chunks that read about this many rows


class Stepper:
    """Trains one task. A step costs the same however many rows the table has."""

    def __init__(self, model: Model, loss: Loss, terms: Sequence[Term], *, compiled: bool) -> None:
        self.model, self.table = model, model.table
        self.loss, self.terms = loss, terms
        self.optimiser = OPTIMISERS[model.settings.optimiser](model.table)
        self.totals = [model.table.new_zeros(()) for _ in (loss, *terms)]
        self.steps = 0
        self.compiled = (
            CompiledStep(self.step, [loss, *terms], self._per_row()) if compiled else None
        )

    @property
    def compile_seconds(self) -> float:
        return (self.compiled and self.compiled.seconds) or 0.0

    def epoch(self, facts: Ids) -> dict[str, float]:
        """Train on `facts` [n, 3] in their order, and return each term's mean value.

        Nothing waits for the device until the end.
        """
        before = self.steps
        for total in self.totals:
            total.zero_()
        for batches in self._chunks(facts):
            is_whole = batches.shape[1] == self.model.settings.batch_size
            step = self.compiled if self.compiled and is_whole else self.step
            for arguments in self._draw(batches):
                step(*arguments)
        means = (torch.stack(self.totals) / (self.steps - before)).tolist()
        return {
            t.name: mean for t, mean in zip([self.loss, *self.terms], means, strict=True) if t.name
        }

    def step(self, rows: Tensor, rate: Tensor, inputs: Sequence[Inputs]) -> None:
        block = Block(rows, self.table.index_select(0, rows))
        fact_gradient, value = self.loss.differentiate(block.vectors, inputs[0])
        self.totals[0].add_(value)
        gradient = fact_gradient
        for number, term in enumerate(self.terms, start=1):
            gradient, value = term.apply(block, inputs[number], gradient)
            self.totals[number].add_(value)
        change = self.optimiser.direction(rows, gradient).mul_(rate)
        for term in self.terms:
            term.observe(block, fact_gradient, change)
        put_rows(self.table, rows, change.add_(block.vectors))

    def _per_row(self) -> list[Tensor]:
        """The table, and whatever else has a line for each of its rows."""
        held = (
            value for owner in (self, self.optimiser, *self.terms) for value in vars(owner).values()
        )
        return [t for t in held if isinstance(t, Tensor) and t.shape[:1] == self.table.shape[:1]]

    def _chunks(self, facts: Ids) -> Iterator[Ids]:
        """Batches [steps, facts, 3]. A last, shorter batch is a chunk of its own."""
        settings = self.model.settings
        size = settings.batch_size
        reads = 4 * size + settings.negatives * (size if settings.loss == "margin" else 1)
        full = facts[: len(facts) // size * size].reshape(-1, size, 3)
        steps = min(max(READS_AT_ONCE // reads, 1), 128)
        for start in range(0, len(full), steps):
            yield full[start : start + steps]
        if len(facts) % size:
            yield facts[None, len(full) * size :]

    def _draw(self, batches: Ids) -> Iterator[tuple[Tensor, Tensor, Sequence[Inputs]]]:
        """The arguments of `step` for each batch. All sizes are known on the host."""

        def by_step(tensors: Tensors) -> Iterator[Tensors]:
            lines = [tensor.unbind() for tensor in tensors]
            return zip(*lines, strict=True) if lines else repeat((), len(batches))

        tensor = self.model.tensor
        draws = [term.draw(batches) for term in (self.loss, *self.terms)]
        pieces = [piece for draw in draws for piece in draw.rows]
        rows, counts, positions = distinct(np.concatenate(pieces, axis=1))
        reads = iter(tensor(positions).split([piece.shape[1] for piece in pieces], dim=1))
        inputs = [
            map(
                Inputs,
                by_step(list(islice(reads, len(draw.rows)))),
                by_step([tensor(extra) for extra in draw.extras]),
            )
            for draw in draws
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
