"""Training and ranking speed beside PyKEEN, in interleaved runs on FB15k-237 as one task.

    python benchmarks/versus_pykeen.py [training] [ranking] [accuracy]

PyKEEN gets its best thread count and evaluation batch size; Ebbing uses one thread unless a line
says otherwise. Each figure is the median of the rounds. Set EBBING_MIRROR to work offline.
"""

import os
import sys
from statistics import median
from time import perf_counter

import torch

from ebbing_engine import Benchmark, evaluate, load_benchmark, recipe, train
from ebbing_engine.arrays import stream
from ebbing_engine.evaluation.protocol import Evaluator
from ebbing_engine.events import EpochEnded
from ebbing_engine.model import Model
from ebbing_engine.runtime import Runtime
from peers import PyKeen, TorchKge

ROUNDS = 3
THREADS = sorted({1, os.cpu_count()})
TRAINING = [
    ("ewc-paper", {}),
    ("ber-paper", {}),
    ("ber-paper", {"dim": 64, "batch_size": 192}),
    ("ber-paper", {"dim": 128, "batch_size": 256, "negatives": 2}),
    ("lkge-paper", {}),
]
RANKING = [("transe", 50), ("transe", 100), ("distmult", 100), ("complex", 200)]
RANKING += [("transe-l1", 200), ("rotate", 200)]


def one_task(name):
    benchmark = load_benchmark(name, os.environ.get("EBBING_MIRROR"))
    return Benchmark.assemble(benchmark, benchmark.facts.assign(task=1), 1)


def on_threads(threads, work, *arguments):
    torch.set_num_threads(threads)
    return work(*arguments)


def facts_a_second(events):
    epoch = next(event for event in events if isinstance(event, EpochEnded))
    return epoch.facts / epoch.seconds


def training(benchmark):
    print("thousand facts a second: PyKEEN, TorchKGE, Ebbing eager (ratio), compiled (ratio)")
    for preset, changes in TRAINING:
        plan = recipe("finetune", preset, changes={"validate_every": 0, **changes})
        peers = [kind(benchmark, plan.settings) for kind in (PyKeen, TorchKge)]
        facts = min(300 * plan.settings.batch_size, 60_000)
        best = [
            max(THREADS, key=lambda n, peer=peer: on_threads(n, peer.train, facts // 3))
            for peer in peers
        ]
        runs = [train(benchmark, plan, Runtime("cpu", 1, compiled)) for compiled in (False, True)]
        rounds = [
            [on_threads(n, peer.train, facts) for n, peer in zip(best, peers, strict=True)]
            + [on_threads(1, facts_a_second, run) for run in runs]
            for _ in range(ROUNDS)
        ]
        pykeen, torchkge, eager, compiled = (median(x) / 1000 for x in zip(*rounds, strict=True))
        print(
            f"{preset} {changes or ''}: {pykeen:.0f} ({best[0]} threads), {torchkge:.0f}, "
            f"{eager:.0f} ({eager / pykeen:.1f}x), {compiled:.0f} ({compiled / pykeen:.1f}x)",
            flush=True,
        )


def queries_a_second(benchmark, settings):
    """Includes building the filter, as PyKEEN's figure does. Only transe-l1 compiles anything."""
    model = Model(settings, "cpu")
    model.grow(len(benchmark.entities), len(benchmark.relations), stream(0, "benchmark"))
    started = perf_counter()
    ranks = Evaluator(benchmark, settings, compiled=True).ranks(model.embedding(), 1, [1])
    return len(ranks) / (perf_counter() - started)


def ranking(benchmark):
    print("thousand queries a second: PyKEEN, then Ebbing on each thread count (ratio)")
    for scorer, dim in RANKING:
        settings = recipe("finetune", changes={"scorer": scorer, "dim": dim}).settings
        peer = PyKeen(benchmark, settings)
        trial = 48 if scorer == "rotate" else 256  # facts; PyKEEN is slow at RotatE
        choices = [(threads, size) for threads in THREADS for size in (1, 4, 32)]
        threads, size = max(choices, key=lambda c: on_threads(c[0], peer.rank, trial, c[1]))
        rounds = [
            [on_threads(threads, peer.rank, 4 * trial, size)]
            + [on_threads(n, queries_a_second, benchmark, settings) for n in THREADS]
            for _ in range(ROUNDS)
        ]
        pykeen, *ours = (median(x) / 1000 for x in zip(*rounds, strict=True))
        ratios = ", ".join(f"{speed:.1f} ({speed / pykeen:.0f}x)" for speed in ours)
        print(
            f"{scorer} {dim}: {pykeen:.2f} ({threads} threads, batch {size}), {ratios}", flush=True
        )


def accuracy(benchmark):
    print("test MRR after 10 epochs at equal settings: PyKEEN, Ebbing")
    for preset in ("ewc-paper", "ber-paper"):
        plan = recipe("finetune", preset, changes={"epochs": 10, "validate_every": 0})
        peer = PyKeen(benchmark, plan.settings)
        peer.train(None, epochs=10)
        theirs = peer.evaluate(None, 4).get_metric("both.realistic.inverse_harmonic_mean_rank")
        print(f"{preset}: {theirs:.3f}, {evaluate(benchmark, plan).mrr:.3f}", flush=True)


if __name__ == "__main__":
    graph = one_task("fb15k237-relation")
    for part in sys.argv[1:] or ["training", "ranking", "accuracy"]:
        {"training": training, "ranking": ranking, "accuracy": accuracy}[part](graph)
