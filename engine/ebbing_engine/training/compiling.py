"""Fusing the step with torch.compile. The step itself is written once, in `step.py`."""

from collections.abc import Callable, Sequence
from time import perf_counter

import torch
from torch import Tensor

from ebbing_engine.training.terms import Inputs, Term

Step = Callable[[Tensor, Tensor, Sequence[Inputs]], None]
OPTIONS: dict[str, bool | int] = {
    "compile_threads": 1,  # a pool of processes takes longer to start than it saves
    "cpp.threads": 1,  # threads would add up gradients in an order that varies
    "size_asserts": False,
    "alignment_asserts": False,
    "assert_indirect_indexing": False,  # every index comes from our own draws
    "realize_reads_threshold": 16,  # gathering a row again is cheaper than storing the result
    "realize_acc_reads_threshold": 32,
    "realize_opcount_threshold": 100,
}


class CompiledStep:
    """One compilation serves every task and every graph: the sizes that vary stay symbolic."""

    def __init__(self, step: Step, terms: Sequence[Term], per_row: Sequence[Tensor]) -> None:
        self.terms, self.per_row = terms, per_row
        self.step = torch.compile(step, fullgraph=True, dynamic=False, options=dict(OPTIONS))
        self.seconds: float | None = None  # that compiling took

    def __call__(self, rows: Tensor, rate: Tensor, inputs: Sequence[Inputs]) -> None:
        if self.seconds is not None:
            return self.step(rows, rate, inputs)
        started = perf_counter()
        pairs = zip(self.terms, inputs, strict=True)
        reads = [read for term, own in pairs for read in own.reads[len(own.reads) - term.ragged :]]
        for tensor in (rows, *self.per_row, *reads):
            torch._dynamo.maybe_mark_dynamic(tensor, 0)
        self.step(rows, rate, inputs)
        self.seconds = perf_counter() - started
        return None
