"""Writes docs/results.md from the runs in results.jsonl, after making those that are missing.

python benchmarks/results.py [--jobs 2] [--only-write]

The ledger does not know when the code changes: delete its lines to have them run again.
"""

import argparse
from pathlib import Path

from claims import CLAIMS
from ebbing_engine import recipe
from ebbing_engine.data.profile import lookup_scores
from ebbing_engine.evaluation.statistics import paired_test, spread
from ebbing_engine.papers import TABLES
from ledger import Ledger, benchmark_named

HERE = Path(__file__).parent
ICEWS = ["icews-class-il", "icews-expansive"]
LKGE = ["lkge-entity", "lkge-relation", "lkge-fact", "lkge-hybrid"]
BENCHMARKS = [*ICEWS, "fb15k237-relation", *LKGE, "wn18rr-relation", "umls-demo"]
UNDER_BEST = {  # label: method, changes, seeds
    "keel": ("keel", {}, 3),
    "joint": ("joint", {}, 1),
    "finetune": ("finetune", {}, 1),
    "ewc": ("ewc", {}, 1),
    "ber": ("ber", {}, 1),
    "keel with TransE": ("keel", {"scorer": "transe", "n3": 0}, 1),
}
ABLATED_ON = ["icews-class-il", "lkge-entity"]
ABLATIONS = {
    "keel": {},
    "without self-distillation": {"keel.distillation": 0},
    "without allowing for arrivals": {"keel.arrival_floor": 1},
    "with relations held like entities": {"keel.relation_hold": 1},
    "with next to no penalty": {"keel.strength": 1e-6},
}
METRICS = {  # the ledger's names for a table's MRR, Hits@10 and forgetting
    ("default", "both"): {"mrr": "mrr", "hits10": "hits10", "forgetting": "forgetting"},
    ("default", "tail"): {m: f"tail_{m}" for m in ("mrr", "hits10", "forgetting")},
    ("lkge", "both"): {"mrr": "lkge_mrr", "hits10": "lkge_hits10", "forgetting": "drift"},
}

ledger = Ledger(HERE / "results.jsonl")


def under_best(benchmark, label):
    method, changes, seeds = UNDER_BEST[label]
    budget = {"keel.budget": 0.12} if method == "keel" and benchmark in ICEWS else {}
    return [(benchmark, recipe(method, "best", seed, changes | budget)) for seed in range(seeds)]


def ablated(benchmark, label):
    changes = {"keel.budget": 0.12 * (benchmark in ICEWS), "evaluate_on": "valid"}
    return [(benchmark, recipe("keel", "best", 0, changes | ABLATIONS[label]))]


def in_table(name, benchmark, method, changes):
    table = TABLES[name]
    return [(benchmark, table.recipe(method, dict(changes), seed)) for seed in range(table.seeds)]


def wanted():
    for label in UNDER_BEST:
        for benchmark in BENCHMARKS:
            yield from under_best(benchmark, label)
    for label in ABLATIONS:
        for benchmark in ABLATED_ON:
            yield from ablated(benchmark, label)
    for name, table in TABLES.items():
        for row in table.rows:
            yield from in_table(name, row.benchmark, row.method, row.changes)


def lines(runs):
    return [line for run in runs if (line := ledger.get(*run))]


def over_seeds(runs, metric):
    return spread(line[metric] for line in lines(runs))


def figure(runs, metric):
    found = over_seeds(runs, metric)
    if found is None:
        return ""
    return f"{found.mean:z.3f}" + ("" if found.std is None else f" ± {found.std:.3f}")


def markdown(header, rows):
    every = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in every)


def against_joint():
    rows = []
    for benchmark in BENCHMARKS:
        runs = [under_best(benchmark, label) for label in ("finetune", "keel", "joint")]
        for metric in ["novel_mrr", "mrr"] if benchmark in ICEWS else ["mrr"]:
            if None in (found := [over_seeds(own, metric) for own in runs]):
                continue
            low, own, high = (one.mean for one in found)
            name = f"`{benchmark}`" + ", novel facts" * (metric == "novel_mrr")
            figures = (figure(one, metric) for one in runs)
            shares = f"{own / high:.0%}", f"{(own - low) / (high - low):.0%}"
            rows.append([name, *figures, *shares, round(min(x["seconds"] for x in lines(runs[1])))])
    header = ["MRR", "finetune", "keel", "joint", "share of joint", "gap closed", "seconds"]
    return markdown(header, rows)


def best_table(benchmark):
    columns = {"MRR": "mrr", "MRR, lkge protocol": "lkge_mrr"}
    if benchmark in ICEWS:
        columns = {"novel MRR": "novel_mrr", "MRR": "mrr"}
    rows = []
    for label in UNDER_BEST:
        if done := lines(runs := under_best(benchmark, label)):
            figures = (figure(runs, metric) for metric in [*columns.values(), "forgetting"])
            rows.append([label, len(done), *figures, f"{done[0]['stored_facts']:,}"])
    for score in lookup_scores(benchmark_named(benchmark)) if benchmark in ICEWS else []:
        figures = f"{score.novel_mrr:.3f}", f"{score.mrr:.3f}", "", f"{score.stored_facts:,}"
        rows.append([f"lookup table, {score.budget:.0%}", "", *figures])
    return markdown(["method", "seeds", *columns, "forgetting", "stored facts"], rows)


def paper_table(name):
    table, rows = TABLES[name], []
    for row in table.rows:
        runs = in_table(name, row.benchmark, row.method, row.changes)
        cells = []
        for metric, ours in METRICS[table.protocol, table.side].items():
            published = getattr(row.published, metric, None)
            cells.append(figure(runs, ours) + (f" ({published:.3f})" if published else ""))
        options = (f"{key.partition('.')[2]}={value}" for key, value in row.changes.items())
        rows.append(
            [row.benchmark, " ".join([row.method, *options]), len(lines(runs)) or "not run", *cells]
        )
    return markdown(["benchmark", "method", "seeds", "MRR", "Hits@10", "forgetting"], rows)


def verdict(claim):
    table = TABLES[claim.higher.table]
    metric = METRICS[table.protocol, table.side][claim.metric]
    sides = (lines(in_table(*side)) for side in (claim.higher, claim.lower))
    test = paired_test(*({line["seed"]: line[metric] for line in side} for side in sides))
    if test is None or test.p_value is None:
        return [claim.text, "too few runs", "", ""]
    word = "holds" if test.difference > 0 else "**does not hold**"
    chance = f"{test.p_value:.3f}" if test.p_value >= 0.001 else "under 0.001"
    return [
        claim.text,
        word if test.beyond_noise else "within noise",
        f"{test.difference:+z.3f}",
        chance,
    ]


def page():
    yield "# Results"
    yield (
        "`python benchmarks/results.py` writes this page from the runs in\n"
        "[`results.jsonl`](../benchmarks/results.jsonl). Figures are on test facts, as mean ±\n"
        "standard deviation over seeds. [Metrics](metrics.md) defines them, and\n"
        "[methods](methods.md#tuning) says what was tuned, all of it on validation facts."
    )
    yield "## keel against retraining"
    yield (
        "Under the preset `best`. `keel` stores at most 12% of the facts on ICEWS, and none\n"
        "elsewhere. Seconds are for its quickest seed, with evaluation, on one CPU core."
    )
    yield against_joint()
    yield "What each part adds, on validation facts with one seed:"
    yield markdown(
        ["MRR", *ABLATED_ON],
        ([label, *(figure(ablated(b, label), "mrr") for b in ABLATED_ON)] for label in ABLATIONS),
    )
    yield "## The papers' claims"
    yield "By a paired t-test over seeds, at 5%, on the tables at the end of this page."
    for paper, claims in CLAIMS.items():
        yield markdown([paper, "verdict", "margin in its favour", "p"], map(verdict, claims))
    yield "## Each method under `best`"
    yield (
        "Much of the lead over published figures comes from the scorer and the loss: compare\n"
        "`finetune` here with the papers' tables below. On ICEWS the overall figure is mostly\n"
        "memory."
    )
    for benchmark in BENCHMARKS:
        yield from (f"### {benchmark}", best_table(benchmark))
    yield "## The papers' tables"
    yield "`ebbing reproduce NAME` runs one. Published figures are in brackets."
    for name, table in TABLES.items():
        yield f"### {name}"
        yield f"{table.description} Protocol: {table.protocol}. Side: {table.side}."
        yield paper_table(name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time")
    parser.add_argument("--only-write", action="store_true", help="leave missing runs out")
    given = parser.parse_args()
    if not given.only_write:
        for line in ledger.fill(wanted(), given.jobs):
            print(line["benchmark"], line["method"], line["seed"], line["mrr"], flush=True)
    (HERE.parent / "docs" / "results.md").write_text("\n\n".join(page()) + "\n")
