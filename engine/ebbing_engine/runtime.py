"""The choices that affect rounding. They are made once for a run, and stored with it."""

import os
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import torch

from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.errors import InputError
from ebbing_engine.recipes import Recipe
from ebbing_engine.scorers import SCORERS
from ebbing_engine.scorers.similarity import Manhattan

COMPILER = "clang++" if sys.platform == "darwin" else "g++"
COMPILE_ABOVE_SECONDS = 15  # compiling about halves the time, and costs seconds even when cached
SECONDS_PER_STEP, SECONDS_PER_NUMBER, SECONDS_PER_DIFFERENCE = 150e-6, 3e-9, 0.3e-9


@dataclass(frozen=True)
class Runtime:
    device: str
    threads: int
    compiled: bool

    @contextmanager
    def applied(self) -> Iterator[None]:
        if self.compiled:
            torch.compiler.reset()  # what earlier runs compiled must not count against this one
            torch._dynamo.config.recompile_limit = 256
            torch._dynamo.config.record_runtime_overhead = False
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
    can_compile = device == "cpu" and _has_compiler()
    if settings.compile == "on" and device == "cpu" and not can_compile:
        raise InputError(
            "compile is on, but this machine has no C++ compiler, or no Python headers.", "compile"
        )
    pays = can_compile and _eager_seconds(benchmark, recipe, first_task) > COMPILE_ABOVE_SECONDS
    return Runtime(
        device, settings.threads, pays if settings.compile == "auto" else settings.compile == "on"
    )


def _has_compiler() -> bool:
    headers = Path(sysconfig.get_path("include"), "Python.h")  # Debian ships them apart
    return shutil.which(os.environ.get("CXX", COMPILER)) is not None and headers.exists()


def _eager_seconds(benchmark: Benchmark, recipe: Recipe, first_task: int) -> float:
    """The least time that the compiler could work on. From sizes alone, so a rerun agrees."""
    settings = recipe.settings
    if settings.loss == "softmax":  # matrix products, which compiling does not speed up
        return 0.0
    epochs = settings.epochs
    if settings.validate_every:
        epochs = min(epochs, (settings.patience + 1) * settings.validate_every)
    steps = epochs * sum(
        size // settings.batch_size for size in recipe.task_sizes(benchmark)[first_task - 1 :]
    )
    numbers = settings.batch_size * (3 + settings.negatives) * settings.dim
    seconds = steps * (SECONDS_PER_STEP + SECONDS_PER_NUMBER * numbers)
    if isinstance(SCORERS[settings.scorer].similarity, Manhattan):  # ranks without a product
        ranked = int((benchmark.facts["split"] == settings.evaluate_on).sum())
        seconds += 2 * ranked * len(benchmark.entities) * settings.dim * SECONDS_PER_DIFFERENCE
    return seconds
