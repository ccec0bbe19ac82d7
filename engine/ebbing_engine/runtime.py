"""The choices that affect rounding. They are made once for a run, and stored with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch

from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.errors import InputError
from ebbing_engine.recipes import Recipe


@dataclass(frozen=True)
class Runtime:
    device: str
    threads: int
    compiled: bool

    @contextmanager
    def applied(self) -> Iterator[None]:
        threads = torch.get_num_threads()
        torch.set_num_threads(self.threads)
        torch.set_flush_denormal(True)  # decayed moments would otherwise slow every step
        try:
            yield
        finally:
            torch.set_flush_denormal(False)
            torch.set_num_threads(threads)


def choose_runtime(benchmark: Benchmark, recipe: Recipe, first_task: int = 1) -> Runtime:
    settings = recipe.settings
    has_gpu = torch.cuda.is_available()
    if settings.device == "cuda" and not has_gpu:
        raise InputError("device is cuda, but PyTorch finds no GPU here.", "device")
    device = "cuda" if has_gpu and settings.device != "cpu" else "cpu"
    return Runtime(device, settings.threads, compiled=False)
