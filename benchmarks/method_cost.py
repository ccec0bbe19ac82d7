"""What a step of each method costs, as a multiple of a step of finetune.

    python benchmarks/method_cost.py [BENCHMARK] [PRESET]

Measured on the epochs of the second task, where every part is at work, in interleaved rounds.
"""

import os
import sys
from statistics import median

from ebbing_engine import load_benchmark, recipe, train
from ebbing_engine.events import EpochEnded
from ebbing_engine.methods import METHODS
from ebbing_engine.settings import PRESETS

EPOCHS = 8


def second_task(benchmark, preset, method, options):
    changes = {"epochs": EPOCHS, "validate_every": 0, "compile": "off", **options}
    for event in train(benchmark, recipe(method, preset, changes=changes)):
        if isinstance(event, EpochEnded) and event.task == 2:
            yield event.seconds / event.facts


def main(name="icews-expansive", preset="quick"):
    benchmark = load_benchmark(name, os.environ.get("EBBING_MIRROR"))
    possible = [m for m, kind in METHODS.items() if not kind().objection(PRESETS[preset].settings)]
    runs = {method: second_task(benchmark, preset, method, {}) for method in possible}
    runs["ber without contexts"] = second_task(benchmark, preset, "ber", {"ber.context_weight": 0})
    rounds = [{label: next(run) for label, run in runs.items()} for _ in range(EPOCHS)]
    for label in runs:
        print(f"{label}: {median(costs[label] / costs['finetune'] for costs in rounds):.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
