"""A comparison's answer in a sentence, and its table."""

from typing import Any

import streamlit as st

from ebbing.connection import Json
from ebbing.wording import verdict
from ebbing_ui.glossary import HELP, TITLES
from ebbing_ui.widgets import show
from ebbing_ui.widgets.text import plain, with_spread


def headline(groups: list[Json], metric: str) -> str:
    rivals = [group for group in groups if group["method"] != "joint"] or groups
    best = rivals[0]
    ends = "ends best, at" if len(rivals) > 1 else "ends at"
    line = f"**{plain(best['label'])}** {ends} {best['final']['mean']:.3f} {TITLES[metric]}"
    if len(rivals) > 1 and (test := rivals[1]["versus_best"]) and test["p_value"] is not None:
        line += f"; its lead over {plain(rivals[1]['label'])} is {plain(verdict(test))}"
    forgetful = [group for group in rivals if group["forgetting"]]
    if len(forgetful) > 1:
        sign = -1 if metric == "mean_rank" else 1
        least = min(forgetful, key=lambda group: sign * group["forgetting"]["mean"])
        line += f". **{plain(least['label'])}** forgets least ({least['forgetting']['mean']:.3f})"
    if bound := next((group for group in groups if group not in rivals), None):
        line += (
            f". The bound is {bound['final']['mean']:.3f}, from {plain(bound['label'])}, "
            "which retrains on every fact"
        )
    return f"{line}."


def scoreboard(table: Json, metric: str, key: str) -> Any:
    """Returns the row that was clicked. Only the groups' rows have `runs`."""
    rows = [
        group
        | {name: with_spread(group[name]) for name in ("final", "novel", "hits10", "forgetting")}
        | {"noise": verdict(group["versus_best"]), "stored_facts": round(group["stored_facts"])}
        | {f"paper_{name}": value for name, value in (group["published"] or {}).items()}
        for group in table["groups"]
    ]
    if metric in ("mrr", "hits10"):
        rows += [
            {
                "label": f"lookup table, {score['budget']:.0%}",
                "final": f"{score[metric]:.3f}",
                "novel": f"{score['novel_mrr']:.3f}"
                if metric == "mrr" and score["novel_mrr"]
                else None,
                "hits10": f"{score['hits10']:.3f}",
                "stored_facts": score["stored_facts"],
            }
            for score in table["lookup"]
        ]
    columns = {
        "label": "Method",
        "n": show.whole("Seeds"),
        "final": show.words(
            TITLES[metric], f"{HELP['metric']} Mean ± standard deviation over seeds."
        ),
        f"paper_{metric}": show.decimal("Published"),
        "novel": show.words("On novel facts", HELP["novel"]),
        "hits10": show.words("Hits@10", HELP["hits10"]),
        "paper_hits10": show.decimal("Published Hits@10"),
        "forgetting": show.words("Forgetting", HELP["forgetting"]),
        "paper_forgetting": show.decimal("Published forgetting"),
        "gap_to_joint": show.decimal("Gap to joint", HELP["gap"], "%+.3f"),
        "noise": show.words("Against the best", HELP["noise"]),
        "stored_facts": show.whole("Stored facts", HELP["stored"]),
        "train_seconds": show.decimal("Seconds", HELP["seconds"], "%.1f"),
    }
    used = {
        name: c
        for name, c in columns.items()
        if any(row.get(name) not in (None, "") for row in rows)
    }
    return show.table(rows, used, key)


def published(figures: list[Json]) -> None:
    with st.expander("Published figures for this benchmark and protocol (not measured here)"):
        columns = {
            "method": "Method",
            "mrr": show.decimal("MRR"),
            "hits10": show.decimal("Hits@10"),
            "forgetting": show.decimal("Forgetting"),
            "source": "Source",
        }
        show.table(figures, columns)
