"""Try settings on validation facts. It can be stopped and run again.

python benchmarks/tune.py LEDGER.jsonl umls-demo,icews-class-il quick l2 l2.strength=0.1,1,10
"""

import argparse
from dataclasses import replace
from statistics import fmean

from rich.progress import track

from ebbing_engine.recipes import sweep
from ledger import Ledger

SHOWN = ["mrr", "hits10", "novel_mrr", "lkge_mrr", "tail_mrr", "forgetting", "seconds"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("ledger", "benchmarks", "preset", "method"):
        parser.add_argument(name)
    parser.add_argument("changes", nargs="*", metavar="KEY=VALUE,VALUE")
    parser.add_argument("--seeds", type=int, default=1, help="how many to average over")
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time")
    given = parser.parse_args()
    changes = {key: text.split(",") for key, text in (a.split("=") for a in given.changes)}
    plans = sweep([given.method], given.preset, [0], {**changes, "evaluate_on": "valid"})
    groups = [
        [(name, replace(plan, seed=seed)) for seed in range(given.seeds)]
        for name in given.benchmarks.split(",")
        for plan in plans
    ]
    ledger = Ledger(given.ledger)
    list(track(ledger.fill([pair for group in groups for pair in group], given.jobs)))
    for group in groups:
        (name, plan), lines = group[0], [ledger.get(*pair) for pair in group]
        figures = (f"{m} {fmean(line[m] or 0 for line in lines):.3f}" for m in SHOWN)
        values = plan.settings.model_dump() | plan.method.model_dump()
        chosen = (f"{key}={values[key.rpartition('.')[2]]}" for key in changes)
        print(name, given.method, *chosen, "|", *figures)


if __name__ == "__main__":
    main()
