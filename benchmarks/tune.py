"""Try settings on validation facts. Results are appended to a file, so it can be stopped and rerun.

python benchmarks/tune.py RESULTS.jsonl umls-demo,icews-class-il quick l2 l2.strength=0.1,1,10
"""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path

from ebbing_engine import evaluate, load_benchmark
from ebbing_engine.recipes import sweep

SHOWN = ["mrr", "hits10", "novel_mrr", "lkge_mrr", "tail_mrr", "forgetting", "train_seconds"]


def main(results, benchmarks, preset, method, *assignments):
    changes = {key: text.split(",") for key, text in (a.split("=") for a in assignments)}
    seeds = [int(seed) for seed in changes.pop("seeds", ["0"])]
    path = Path(results)
    path.touch()
    done = dict(map(json.loads, path.read_text().splitlines()))
    for name in benchmarks.split(","):
        benchmark = load_benchmark(name, os.environ.get("EBBING_MIRROR"))
        for plan in sweep([method], preset, seeds, {**changes, "evaluate_on": "valid"}):
            key = f"{name} {plan!r}"
            if key not in done:
                done[key] = asdict(evaluate(benchmark, plan))
                with path.open("a") as file:
                    print(json.dumps([key, done[key]]), file=file)
            values = plan.settings.model_dump() | plan.method.model_dump()
            chosen = " ".join(f"{k}={values[k.rpartition('.')[2]]}" for k in changes)
            figures = " ".join(f"{metric} {done[key][metric] or 0:.3f}" for metric in SHOWN)
            print(name, preset, method, chosen, "|", figures, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
