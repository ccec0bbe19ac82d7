"""Whole runs on generated graphs of growing size, each in a process of its own.

python benchmarks/scale.py
"""

import resource
import subprocess
import sys
from time import perf_counter

from ebbing_engine import recipe, train
from ebbing_engine.events import CheckpointReady
from ebbing_engine.files import tensor_bytes
from generated import generated_benchmark

# entities, facts, tasks, held-out facts in each task, epochs
CASES = [
    (15_000, 300_000, 2, 500, 1),
    (150_000, 1_500_000, 2, 500, 1),
    (1_000_000, 10_000_000, 2, 500, 1),
    (15_000, 300_000, 50, 600, 40),
]


def measure(entities, facts, tasks, held_out, epochs):
    benchmark = generated_benchmark(entities, facts, tasks, held_out)
    plan = recipe("l2", changes={"epochs": epochs, "compile": "off", "validate_every": 0})
    started, training, trained = perf_counter(), 0, 0
    for event in train(benchmark, plan):
        if isinstance(event, CheckpointReady):
            tensor_bytes(event.checkpoint.tensors)
            training += event.cost.train_seconds
            trained += event.cost.facts_trained
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(
        f"{entities:,} entities, {facts:,} facts, {tasks} tasks: "
        f"{1e3 * training / trained * plan.settings.batch_size:.2f} ms a step, "
        f"{training:.0f} s training of {perf_counter() - started:.0f} s, {peak:.1f} GiB"
    )


if __name__ == "__main__":
    if sys.argv[1:]:
        measure(*map(int, sys.argv[1:]))
    else:
        for case in CASES:
            subprocess.run([sys.executable, __file__, *map(str, case)], check=True)
