"""Runs recipes and keeps their figures, a line of JSON each. What the file has is not run again."""

import json
import os
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import asdict
from functools import cache
from hashlib import sha256
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

from ebbing_engine import load_benchmark
from ebbing_engine.evaluation.summary import Matrix, summarise
from ebbing_engine.run import measure

HOW_NOT_WHAT = {"device", "threads", "compile"}
KEPT = ["mrr", "hits10", "novel_mrr", "tail_mrr", "lkge_mrr", "lkge_hits10", "forgetting", "drift"]


@cache
def benchmark_named(name):
    return load_benchmark(name, os.environ.get("EBBING_MIRROR"))


def key_of(name, plan):
    """Changes with any setting or option, but not with the code."""
    settings = plan.settings.model_dump(exclude=HOW_NOT_WHAT)
    parts = [name, plan.method.name, plan.method.model_dump(), settings, plan.seed]
    return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]


def run(name, plan):
    benchmark, started = benchmark_named(name), perf_counter()
    cells, costs = measure(benchmark, plan)
    summary = asdict(summarise(cells, costs))
    figures = {metric: summary[metric] for metric in [*KEPT, "stored_facts"]} | {
        "tail_hits10": Matrix.of(cells, "hits10", side="tail").final,
        "tail_forgetting": Matrix.of(cells, side="tail").forgetting,
        "seconds": perf_counter() - started,
    }
    return {
        "key": key_of(name, plan),
        "benchmark": name,
        "method": plan.method.name,
        "seed": plan.seed,
        **{metric: figure and round(figure, 5) for metric, figure in figures.items()},
    }


class Ledger:
    def __init__(self, path):
        self.path = Path(path)
        self.path.touch()
        lines = map(json.loads, self.path.read_text().splitlines())
        self.lines = {line["key"]: line for line in lines}

    def get(self, name, plan):
        return self.lines.get(key_of(name, plan))

    def fill(self, wanted, jobs=1):
        """Run the (benchmark name, recipe) pairs that are missing, yielding each new line."""
        missing = {key_of(*pair): pair for pair in wanted if not self.get(*pair)}
        with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
            for done in as_completed([pool.submit(run, *pair) for pair in missing.values()]):
                line = done.result()
                self.lines[line["key"]] = line
                with self.path.open("a") as file:
                    print(json.dumps(line), file=file)
                yield line
