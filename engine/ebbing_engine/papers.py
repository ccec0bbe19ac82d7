"""The papers' tables as experiments, with the figures that the papers print."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ebbing_engine.evaluation.metrics import Protocol, Side
from ebbing_engine.options import Value
from ebbing_engine.recipes import Recipe, recipe

BER = "BER paper"
EWC = "EWC study, arXiv:2512.01890, which seems to rank tails only"
INCDE = "Liu et al., AAAI 2024, Table 2"


@dataclass(frozen=True)
class Published:
    """Not measured by Ebbing."""

    method: str
    source: str
    mrr: float | None
    hits10: float | None = None
    forgetting: float | None = None


@dataclass(frozen=True)
class Row:
    benchmark: str
    method: str
    published: Published | None
    changes: Mapping[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class PaperTable:
    description: str
    preset: str
    rows: list[Row]
    seeds: int = 3
    changes: Mapping[str, Value] = field(default_factory=dict)  # for every row
    protocol: Protocol = "default"
    side: Side = "both"

    @property
    def benchmarks(self) -> list[str]:
        return list(dict.fromkeys(row.benchmark for row in self.rows))

    def recipe(self, method: str, changes: Mapping[str, Value], seed: int = 0) -> Recipe:
        return recipe(method, self.preset, seed, {**self.changes, **changes})


def _ber_table3(benchmark: str, *figures: tuple[float, float]) -> list[Row]:
    methods = zip(["pnn", "cwr", "finetune", "l2", "ber"], figures, strict=True)
    rows = [Row(benchmark, m, Published(m, f"{BER}, Table 3", *pair)) for m, pair in methods]
    return [*rows, Row(benchmark, "ber", None, {"ber.background": False})]


def _ber_table4(
    part: str, what: str, *rows: tuple[dict[str, Value], float | None, float]
) -> PaperTable:
    source = f"{BER}, Table 4({part})"
    listed = [
        Row(
            "icews-class-il",
            "ber",
            Published("ber", source, mrr, hits10),
            {f"ber.{k}": v for k, v in options.items()},
        )
        for options, mrr, hits10 in [*rows, ({}, 0.2202, 0.4599)]
    ]
    return PaperTable(f"BER's Table 4({part}), on the short schedule: {what}.", "quick", listed)


def _ewc(
    partition: str, method: str, mrr: float | None, forgetting: float, strength: float = 0
) -> Row:
    label = f"{method} strength={strength:g}" if strength else method
    changes = {f"{method}.strength": strength} if strength else {}
    return Row(
        f"fb15k237-{partition}", method, Published(label, EWC, mrr, None, forgetting), changes
    )


def _lkge(kind: str, finetune: float, lkge: float) -> list[Row]:
    return [
        Row(f"lkge-{kind}", "finetune", Published("finetune", INCDE, finetune)),
        Row(f"lkge-{kind}", "ewc", None),
        Row(f"lkge-{kind}", "lkge", Published("lkge", INCDE, lkge)),
    ]


TOP_4: dict[str, Value] = {"top_n": 4, "budget": 0.045}
RANDOM: dict[str, Value] = {"selector": "random", "distinct": False}  # it does best with repeats
TABLE_3 = [
    *_ber_table3(
        "icews-class-il",
        (0.1069, 0.254),
        (0.1678, 0.3676),
        (0.1752, 0.3781),
        (0.1796, 0.3962),
        (0.2202, 0.4599),
    ),
    *_ber_table3(
        "icews-expansive",
        (0.2358, 0.3579),
        (0.1913, 0.3765),
        (0.2272, 0.4532),
        (0.2434, 0.442),
        (0.2646, 0.5262),
    ),
]
TABLES = {
    "ber-table3": PaperTable(
        "BER's Table 3 on both ICEWS benchmarks, and BER without the background graph.",
        "ber-paper",
        TABLE_3,
    ),
    "ber-table3-short": PaperTable("BER's Table 3 on the short schedule.", "quick", TABLE_3),
    "ber-table4a": _ber_table4(
        "a",
        "each component left out",
        ({"budget": 0}, 0.1934, 0.4161),
        ({"context_weight": 0}, 0.2099, 0.4311),
        ({"distillation_weight": 0}, 0.1993, 0.4208),
    ),
    "ber-table4b": _ber_table4(
        "b",
        "the number of facts kept",
        ({"budget": 0}, 0.1934, 0.4161),
        (TOP_4, 0.2095, 0.445),
        ({"top_n": 8, "budget": 0.092}, 0.2168, 0.4531),
        ({"top_n": 12, "budget": 0.167}, 0.2226, 0.4634),
    ),
    "ber-table4c": _ber_table4(
        "c",
        "attention against random selection",
        (TOP_4, 0.2095, 0.445),
        (RANDOM | TOP_4, 0.2021, 0.4267),
        (RANDOM, 0.2104, 0.4375),
    ),
    "ber-table4d": _ber_table4(
        "d",
        "the weight of the contrastive loss",
        ({"context_weight": 0}, 0.2099, 0.4311),
        ({"context_weight": 5}, 0.2137, 0.4497),
        ({"context_weight": 10}, 0.214, 0.4468),
        ({"context_weight": 30}, 0.2188, 0.4563),
        ({"context_weight": 40}, 0.2156, 0.4502),
    ),
    "ber-table4e": _ber_table4(
        "e",
        "the weight of distillation",
        ({"distillation_weight": 0}, 0.1993, 0.4208),
        ({"distillation_weight": 5}, 0.2104, 0.4356),
        ({"distillation_weight": 10}, 0.2175, 0.4503),
        ({"distillation_weight": 20}, 0.2177, 0.457),
        ({"distillation_weight": 40}, None, 0.4589),
    ),
    "ewc-study": PaperTable(
        "The EWC study's three tables: methods, partitions and strengths.",
        "ewc-paper",
        [
            _ewc("relation", "finetune", 0.206, 0.1262),
            _ewc("relation", "ewc", 0.229, 0.1044, 0.1),
            _ewc("relation", "ewc", 0.25, 0.0751, 1),
            _ewc("relation", "ewc", 0.242, 0.0685, 10),
            _ewc("relation", "ewc-wave", 0.234, 0.0991),
            _ewc("relation", "replay", 0.196, 0.1378),
            _ewc("relation", "wave-replay", 0.216, 0.1254),
            _ewc("random", "finetune", None, 0.0281),
            _ewc("random", "ewc", None, 0.0288, 0.1),
            _ewc("random", "ewc", None, 0.0388, 1),
            _ewc("random", "ewc", None, 0.0508, 10),
        ],
        seeds=5,
        side="tail",
    ),
    "lkge-table": PaperTable(
        "Fine-tuning, EWC and LKGE on the four lkge sets, at ten times the rate for 10 epochs.",
        "lkge-paper",
        [
            *_lkge("entity", 0.165, 0.234),
            *_lkge("relation", 0.093, 0.192),
            *_lkge("fact", 0.172, 0.21),
            *_lkge("hybrid", 0.135, 0.207),
        ],
        seeds=1,
        changes={"learning_rate": 1e-3, "epochs": 10},
        protocol="lkge",
    ),
}
INCDE_MRR = {"lkge-entity": 0.253, "lkge-relation": 0.199, "lkge-fact": 0.216, "lkge-hybrid": 0.224}


def published_figures(benchmark: str, protocol: str, side: str) -> list[Published]:
    """The papers' main results for this benchmark and way of measuring."""
    figures = [
        row.published
        for table in (TABLES["ber-table3"], TABLES["ewc-study"], TABLES["lkge-table"])
        for row in table.rows
        if row.published
        and (row.benchmark, table.protocol, table.side) == (benchmark, protocol, side)
    ]
    if figures and benchmark in INCDE_MRR:
        figures.append(Published("IncDE", INCDE, INCDE_MRR[benchmark]))
    return figures


def counterpart(
    table: PaperTable, benchmark: str, method: str, changes: Mapping[str, Value]
) -> Published | None:
    """What the paper prints for the row of `table` that a run with these `changes` repeats."""
    for row in table.rows:
        is_alike = (row.benchmark, row.method) == (benchmark, method)
        if is_alike and table.recipe(method, row.changes).changes_from(table.preset) == changes:
            return row.published
    return None
