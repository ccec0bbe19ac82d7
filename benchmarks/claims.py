"""Writes docs/results.md from runs on the service at EBBING_URL.

python benchmarks/results.py launch    # queue whatever is missing; it takes hours on 2 cores
python benchmarks/results.py           # write the page from the runs that have finished
"""

import sys
from pathlib import Path

from ebbing import Client
from ebbing_engine.evaluation.statistics import paired_test

PAGE = Path(__file__).parents[1] / "docs" / "results.md"
ICEWS = ["icews-class-il", "icews-expansive"]
LKGE = ["lkge-entity", "lkge-relation", "lkge-fact", "lkge-hybrid"]
BENCHMARKS = [*ICEWS, "fb15k237-relation", *LKGE, "wn18rr-relation"]
# label: method, changes, seeds
UNDER_BEST = {
    "keel": ("keel", {}, 3),
    "joint": ("joint", {}, 1),
    "finetune": ("finetune", {}, 1),
    "ewc": ("ewc", {}, 1),
    "ber": ("ber", {}, 1),
    "keel with TransE": ("keel", {"scorer": "transe", "n3": 0}, 1),
}
TABLE3, EWC = ("ber-table3", "icews-class-il"), ("ewc-study", "fb15k237-relation")
EXPANSIVE, RANDOM = ("ber-table3", "icews-expansive"), ("ewc-study", "fb15k237-random")


def part(letter):
    return f"ber-table4{letter}", "icews-class-il"


# The claim, its metric, and the higher and lower rows as (table, benchmark, method, options).
CLAIMS = [
    *(
        (f"BER beats {rival} on {where[1]}", "mrr", (*where, "ber", {}), (*where, rival, {}))
        for where in (TABLE3, EXPANSIVE)
        for rival in ("finetune", "l2", "pnn", "cwr")
    ),
    *(
        (
            claim,
            "mrr",
            (*part(letter), "ber", {}),
            (*part(letter), "ber", {f"ber.{k}": v for k, v in other.items()}),
        )
        for claim, letter, other in (
            ("BER's replay helps", "a", {"budget": 0}),
            ("BER's contrastive loss helps", "a", {"context_weight": 0}),
            ("BER's distillation helps", "a", {"distillation_weight": 0}),
            ("Keeping 12% beats keeping 4.5%", "b", {"top_n": 4, "budget": 0.045}),
            ("Attention beats random selection", "c", {"selector": "random"}),
        )
    ),
    ("EWC forgets less than fine-tuning", "forgetting", (*EWC, "finetune", {}), (*EWC, "ewc", {})),
    (
        "Random replay forgets more than fine-tuning",
        "forgetting",
        (*EWC, "replay", {}),
        (*EWC, "finetune", {}),
    ),
    ("EWC forgets less than random replay", "forgetting", (*EWC, "replay", {}), (*EWC, "ewc", {})),
    (
        "A cut by relation forgets more than a random one",
        "forgetting",
        (*EWC, "finetune", {}),
        (*RANDOM, "finetune", {}),
    ),
    (
        "On a random cut, strong EWC forgets more than weak",
        "forgetting",
        (*RANDOM, "ewc", {}),
        (*RANDOM, "ewc", {"ewc.strength": 0.1}),
    ),
]

client = Client()


def experiments():
    return {experiment["name"]: experiment for experiment in client.experiments.list()}


def launch():
    there = experiments()
    for benchmark in [*BENCHMARKS, "fb15k237-random"]:
        client.benchmarks.install(benchmark)
    for label, (method, changes, seeds) in UNDER_BEST.items():
        for benchmark in BENCHMARKS:
            budget = {"keel.budget": 0.12} if method == "keel" and benchmark in ICEWS else {}
            if (name := f"{label} under best on {benchmark}") not in there:
                client.experiments.launch(
                    benchmark, method, "best", range(seeds), changes | budget, name
                )
    for paper in client.experiments.papers():
        if paper["name"] not in there:
            client.experiments.reproduce(paper["name"])


def figure(spread):
    if spread is None:
        return ""
    mean, std = (spread["mean"], spread["std"]) if isinstance(spread, dict) else (spread, None)
    return f"{mean:.3f}" + ("" if std is None else f" ± {std:.3f}")


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return (
        "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines) if rows else "Not run yet."
    )


def under_best(benchmark, there):
    rows, lookup = [], []
    for label in UNDER_BEST:
        number = there[f"{label} under best on {benchmark}"]["id"]
        tables = [client.compare(number, protocol=p)["tables"] for p in ("default", "lkge")]
        for default, lkge in zip(*tables, strict=True):
            group, lookup = default["groups"][0], default["lookup"]
            second = (
                [group["novel"], group["final"]]
                if benchmark in ICEWS
                else [group["final"], lkge["groups"][0]["final"]]
            )
            figures = map(figure, [*second, group["forgetting"]])
            rows.append(
                [
                    label,
                    group["n"],
                    *figures,
                    f"{group['stored_facts']:,.0f}",
                    f"{group['train_seconds']:.0f}",
                ]
            )
    rows += [
        [
            f"lookup table, {s['budget']:.0%}",
            "",
            figure(s["novel_mrr"]),
            figure(s["mrr"]),
            "",
            f"{s['stored_facts']:,}",
            "",
        ]
        for s in lookup
    ]
    measures = ["novel MRR", "MRR"] if benchmark in ICEWS else ["MRR", "MRR, lkge protocol"]
    return table(["method", "seeds", *measures, "forgetting", "stored facts", "training, s"], rows)


def reproduction(experiment):
    rows = []
    for one in client.compare(experiment["id"], **experiment["measure"])["tables"]:
        for group in one["groups"]:
            paper = group["published"] or {}
            ours = {
                "mrr": group["final"],
                "hits10": group["hits10"],
                "forgetting": group["forgetting"],
            }
            cells = [
                figure(ours[key]) + (f" ({paper[key]:.3f})" if paper.get(key) else "")
                for key in ours
            ]
            rows.append([one["benchmark"], group["label"], group["n"], *cells])
    return table(["benchmark", "method", "seeds", "MRR", "Hits@10", "forgetting"], rows)


def by_seed(there, metric, name, benchmark, method, options):
    experiment = there[name]
    runs = client.runs.list(
        experiment=experiment["id"], benchmark=benchmark, method=method, state="finished"
    )
    groups = (
        (
            run["seed"],
            client.compare(runs=[run["id"]], **experiment["measure"])["tables"][0]["groups"][0],
        )
        for run in runs
        if run["changes"] == options
    )
    return {seed: group["final" if metric == "mrr" else metric]["mean"] for seed, group in groups}


def verdicts(there):
    rows = []
    for claim, metric, *sides in CLAIMS:
        test = paired_test(*(by_seed(there, metric, *side) for side in sides))
        if test is None or test.p_value is None:
            rows.append(
                [
                    claim,
                    "too few seeds" if test else "not run yet",
                    f"{test.difference:+.3f}" if test else "",
                    "",
                ]
            )
        else:
            verdict = "holds" if test.difference > 0 else "**does not hold**"
            rows.append(
                [
                    claim,
                    verdict if test.beyond_noise else "within noise",
                    f"{test.difference:+.3f}",
                    f"{test.p_value:.3f}",
                ]
            )
    return table(["claim", "verdict", "margin in its favour", "p"], rows)


def page():
    there = experiments()
    parts = [
        "# Results",
        "Generated by `python benchmarks/results.py`. Figures are on test facts, as mean ±\n"
        "standard deviation over seeds. [Metrics](metrics.md) defines them, and\n"
        "[methods](methods.md) says what was tuned, all of it on validation facts.",
        "## Under the preset `best`",
        "Much of the lead over published figures comes from the scorer and the loss: compare\n"
        "`finetune` here with the papers' tables below. On ICEWS the overall figure is mostly\n"
        "memory. Each run had one thread on a shared machine, so its seconds are rough.",
    ]
    for benchmark in BENCHMARKS:
        parts += [f"### {benchmark}", under_best(benchmark, there)]
    parts += ["## The papers' claims", "By a paired t-test over seeds, at 5%.", verdicts(there)]
    parts += [
        "## The papers' tables",
        "`ebbing reproduce NAME` runs one. Published figures are in brackets.",
    ]
    for paper in client.experiments.papers():
        measure = "Protocol: {protocol}. Side: {side}.".format(**there[paper["name"]]["measure"])
        parts += [
            f"### {paper['name']}",
            f"{paper['description']} {measure}",
            reproduction(there[paper["name"]]),
        ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    if sys.argv[1:] == ["launch"]:
        launch()
    else:
        PAGE.write_text(page())
