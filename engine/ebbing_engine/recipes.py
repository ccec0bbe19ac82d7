"""From what a user asks for to the full settings of each run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, product
from math import prod
from typing import Self

from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.errors import InputError, unknown
from ebbing_engine.methods import METHODS
from ebbing_engine.methods.base import Method
from ebbing_engine.options import Value
from ebbing_engine.settings import PRESETS, Settings

MAX_RUNS = 1000


@dataclass(frozen=True)
class Recipe:
    """Everything that decides a run's numbers, besides its benchmark."""

    method: Method
    settings: Settings
    seed: int = 0

    def __post_init__(self) -> None:
        if objection := self.method.objection(self.settings):
            raise InputError(objection, "methods")

    @classmethod
    def stored(
        cls, method: str, options: Mapping[str, Value], settings: Mapping[str, Value], seed: int
    ) -> Self:
        """From the resolved values that a run was stored with."""
        return cls(METHODS[method].parse(options), Settings.parse(settings), seed)

    def changes_from(self, preset: str) -> dict[str, Value]:
        """The shortest `changes` with which `recipe` gives this one."""
        method = self.method
        usual = method.for_preset(preset)
        settings = dict(PRESETS[preset].settings)
        changes = {key: value for key, value in self.settings if value != settings[key]}
        return changes | {f"{method.name}.{k}": v for k, v in method if v != getattr(usual, k)}

    def task_sizes(self, benchmark: Benchmark) -> list[int]:
        """Facts in an epoch of each task, not counting those replayed from a memory."""
        sizes = [len(benchmark.positions(task + 1, "train")) for task in range(benchmark.tasks)]
        return list(accumulate(sizes)) if self.method.needs_earlier_tasks else sizes


def recipe(
    method: str, preset: str = "quick", seed: int = 0, changes: Mapping[str, Value] | None = None
) -> Recipe:
    """`changes` has training settings by name, and options as `method.option`."""
    return sweep([method], preset, [seed], changes or {})[0]


def sweep(
    methods: Sequence[str],
    preset: str,
    seeds: Sequence[int],
    changes: Mapping[str, Value | Sequence[Value]],
) -> list[Recipe]:
    """Methods x values x seeds. A method is swept only over the changes that concern it."""
    if preset not in PRESETS:
        raise unknown("preset", preset, PRESETS)
    for name in methods:
        if name not in METHODS:
            raise unknown("method", name, METHODS, "methods")
    values = {key: _listed(key, given, methods) for key, given in changes.items()}
    grids = {
        name: {key: given for key, given in values.items() if key.rpartition(".")[0] in ("", name)}
        for name in methods
    }
    seeds = list(dict.fromkeys(seeds))
    runs = len(seeds) * sum(prod(map(len, grid.values())) for grid in grids.values())
    if runs > MAX_RUNS:
        raise InputError(f"This would start {runs:,} runs; the limit is {MAX_RUNS:,}.", "set")
    variants = [pair for name, grid in grids.items() for pair in _variants(name, preset, grid)]
    return [Recipe(*variant, seed) for seed in seeds for variant in dict.fromkeys(variants)]


def _listed(key: str, given: Value | Sequence[Value], methods: Sequence[str]) -> Sequence[Value]:
    owner = key.rpartition(".")[0]
    if owner in METHODS and owner not in methods:
        raise InputError(f"{key} is an option of {owner}, which is not among the methods.", key)
    if owner not in methods and key not in Settings.model_fields:
        options = [f"{name}.{option}" for name in methods for option in METHODS[name].model_fields]
        raise unknown("setting", key, [*Settings.model_fields, *options], key)
    values = [given] if isinstance(given, Value) else given
    if not values:
        raise InputError(f"{key} needs at least one value.", key)
    return values


def _variants(
    name: str, preset: str, grid: Mapping[str, Sequence[Value]]
) -> Iterator[tuple[Method, Settings]]:
    for chosen in product(*grid.values()):
        settings: dict[str, Value] = PRESETS[preset].settings.model_dump()
        options: dict[str, Value] = {}
        for key, value in zip(grid, chosen, strict=True):
            owner, _, field = key.rpartition(".")
            (options if owner else settings)[field] = value
        yield METHODS[name].for_preset(preset, options), Settings.parse(settings)
