"""The CUDA checks and the GPU benchmark. It needs the engine's dependencies and nothing else.

    python benchmarks/gpu.py [--device cuda] [--checks-only]

Every method must give the CPU's numbers, up to rounding. Then training is timed beside a plain
PyTorch loop (nn.Embedding, dense Adam) on a generated graph of FB15k-237's size.
"""

import argparse
import sys
from itertools import product
from pathlib import Path
from statistics import median
from time import perf_counter

sys.path.insert(0, str(Path(__file__).parents[1] / "engine"))

import torch

from ebbing_engine import evaluate, load_benchmark, recipe, train
from ebbing_engine.methods import METHODS
from generated import generated_benchmark


def check(device):
    benchmark, failures = load_benchmark("umls-demo"), 0
    for method in METHODS:
        for preset in ("quick",) if method == "lkge" else ("quick", "best"):
            changes = {"epochs": 3, "dim": 32, "validate_every": 0}
            cpu, other = (
                evaluate(benchmark, recipe(method, preset, changes=changes | {"device": where})).mrr
                for where in ("cpu", device)
            )
            agrees = abs(cpu - other) < 0.01
            failures += not agrees
            print(f"{method}, {preset}: {cpu:.4f}, {other:.4f}", "agrees" if agrees else "DIFFERS")
    return failures


def plain_epoch(benchmark, settings, device):
    """Facts a second."""
    facts = torch.tensor(benchmark.triples(benchmark.positions(1, "train")), device=device)
    entities = torch.nn.Embedding(len(benchmark.entities), settings.dim, device=device)
    relations = torch.nn.Embedding(len(benchmark.relations), settings.dim, device=device)
    optimiser = torch.optim.Adam([entities.weight, relations.weight], settings.learning_rate)
    norm, started = 1 if settings.scorer == "transe-l1" else 2, perf_counter()
    for batch in facts[torch.randperm(len(facts), device=device)].split(settings.batch_size):
        wrong = torch.randint(len(entities.weight), (settings.negatives, len(batch)), device=device)
        query = entities(batch[:, 0]) + relations(batch[:, 1])
        right, false = ((query - entities(t)).norm(norm, -1) for t in (batch[:, 2], wrong))
        loss = (settings.margin + right - false).relu().sum()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    loss.item()
    return len(facts) / (perf_counter() - started)


def time_training(device):
    benchmark = generated_benchmark(14_541, 272_115, tasks=1, held_out=10)
    for preset, fused in product(("ewc-paper", "ber-paper", "lkge-paper"), ("off", "on")):
        changes = {"device": device, "validate_every": 0, "compile": fused}
        plan = recipe("finetune", preset, changes=changes)
        epochs, rounds = train(benchmark, plan), []
        for _ in range(4):  # the first warms up
            epoch = next(epochs)
            rounds.append(
                (epoch.facts / epoch.seconds, plain_epoch(benchmark, plan.settings, device))
            )
        epochs.close()
        ours, plain = (median(speeds) / 1000 for speeds in zip(*rounds[1:], strict=True))
        speeds = f"{ours:.0f} against {plain:.0f} thousand facts a second"
        print(f"{preset}, compile {fused}: {speeds}, {ours / plain:.1f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda", choices=["cuda", "cpu"])
    parser.add_argument("--checks-only", action="store_true")
    arguments = parser.parse_args()
    if arguments.device == "cuda" and not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU here.")
    differing = check(arguments.device)
    if not arguments.checks_only:
        time_training(arguments.device)
    sys.exit(differing > 0)
