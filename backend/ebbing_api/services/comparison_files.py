"""A comparison as CSV and as LaTeX."""

import pandas as pd

from ebbing_api.downloads import csv_bytes
from ebbing_api.schemas.comparison import Comparison, Table
from ebbing_engine.evaluation.statistics import Spread

TITLES = {
    "mrr": "MRR",
    "mean_rank": "Mean rank",
    "hits1": "Hits@1",
    "hits3": "Hits@3",
    "hits10": "Hits@10",
}
ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def as_csv(comparison: Comparison) -> bytes:
    shared = comparison.model_dump(include={"metric", "protocol", "side"})
    lines = [
        {"benchmark": table.benchmark, "evaluate_on": table.evaluate_on, **shared}
        | group.model_dump(exclude={"changes", "runs", "mean", "std", "so_far"}, exclude_none=True)
        for table in comparison.tables
        for group in table.groups
    ]
    return csv_bytes(pd.json_normalize(lines))


def as_latex(comparison: Comparison) -> bytes:
    tables = [_latex_table(comparison, table) for table in comparison.tables]
    return "\n".join([r"% Needs \usepackage{booktabs}.", *tables]).encode()


def _latex_table(comparison: Comparison, table: Table) -> str:
    title = TITLES[comparison.metric]
    best = next((group for group in table.groups if group.method != "joint"), None)
    rows = [
        [
            group.label.translate(ESCAPES),
            _figure(group.final, bold=group is best),
            *map(_figure, (group.novel, group.hits10, group.forgetting)),
            f"{group.stored_facts:,.0f}",
            str(group.n),
        ]
        for group in table.groups
    ]
    rows += [
        [
            rf"lookup table, {score.budget * 100:.0f}\%",
            _figure(getattr(score, comparison.metric)),
            _figure(score.novel_mrr if comparison.metric == "mrr" else None),
            *map(_figure, (score.hits10, None)),
            f"{score.stored_facts:,}",
            "--",
        ]
        for score in table.lookup
        if comparison.metric in ("mrr", "hits10")
    ]
    presets = " and ".join(dict.fromkeys(group.preset for group in table.groups))
    header = ["Method", title, f"{title}, novel facts", "Hits@10", "Forgetting", "Stored", "$n$"]
    sides = "both sides" if comparison.side == "both" else f"{comparison.side} queries"
    caption = (
        f"{table.benchmark.translate(ESCAPES)}, preset {presets}, {table.evaluate_on} facts, "
        rf"{comparison.protocol} protocol, {sides}. Mean $\pm$ standard deviation over $n$ seeds."
    )
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{caption}}}",
            r"\begin{tabular}{lrrrrrr}",
            r"\toprule",
            " & ".join(header) + r" \\",
            r"\midrule",
            *(" & ".join(row) + r" \\" for row in rows),
            r"\bottomrule",
            r"\end{tabular}",
            "\\end{table}\n",
        ]
    )


def _figure(figure: Spread | float | None, bold: bool = False) -> str:
    if figure is None:
        return "--"
    if not isinstance(figure, Spread):
        figure = Spread(figure, None)
    mean = rf"\mathbf{{{figure.mean:.3f}}}" if bold else f"{figure.mean:.3f}"
    return f"${mean}$" if figure.std is None else rf"${mean} \pm {figure.std:.3f}$"
