from functools import partial

import streamlit as st
from plotly.graph_objects import Figure

from ebbing.connection import Json
from ebbing_ui.figures import selection as figures
from ebbing_ui.glossary import HELP
from ebbing_ui.widgets import links, show
from ebbing_ui.widgets.run_frame import open_run
from ebbing_ui.widgets.service import api
from ebbing_ui.widgets.text import plain

GRAPH_FACTS = 40

run = open_run("replay")
number = run["id"]
coverage = api().runs.coverage(number)
if not coverage:
    st.info("This run selects no facts. Launch a method with a budget, such as `ber` or `replay`.")
    links.link("launch", "Launch runs", "arrow_forward", benchmark=run["benchmark"])
    st.stop()


def chart(title: str, figure: Figure, key: str, help: str) -> None:
    st.subheader(title, anchor=False, help=help)
    if clicked := show.chart(figure, key):
        links.go("ask", run=number, entity=clicked[0], relation=relation)


def other_runs() -> dict[int | str, str]:
    finished = api().runs.list(benchmark=run["benchmark"], state="finished", limit=100)
    return {"": "No other run"} | {
        other["id"]: "Run {id}: {method}, {options[selector]}, seed {seed}".format(**other)
        for other in finished
        if other["options"].get("budget") and other["id"] != number
    }


def draw_facts(kind: str) -> None:
    fetch = api().runs.replay if kind == "kept" else api().runs.candidates
    facts = show.Paged(partial(fetch, number, task=task, relation=relation), "page", 15)
    if not facts.items:
        st.info("None of this relation's facts was kept.")
        return
    columns = {
        "head": "Head",
        "tail": "Tail",
        "time": "Time",
        "score": show.decimal("Score", HELP["score"]),
        "share": show.share("Epochs chosen", HELP["share"]),
        "dropped_after": show.whole("Dropped after task", "A total budget had no more room."),
        **({} if kind == "kept" else {"kept": "Kept"}),
    }
    used = {
        name: c for name, c in columns.items() if any(f.get(name) is not None for f in facts.items)
    }
    if clicked := show.table(facts.items, used, "kept-facts"):
        links.go("ask", run=number, entity=clicked["head"], relation=relation)
    facts.footer("facts", "Best first. Click one to ask the model.")


def draw_outcomes(selection: Json) -> None:
    st.subheader("Did it help?", anchor=False)
    rows = [
        outcome | {"name": name, "loss": outcome["learned"] - outcome["final"]}
        for name, outcome in (
            ("Share an entity with a kept fact", selection["near_kept"]),
            ("Share none", selection["elsewhere"]),
        )
        if outcome
    ]
    if task == len(run["tasks"]) or not rows:
        st.caption(
            "No later task has been learned yet." if rows else "It has no test facts in this task."
        )
        return
    columns = {
        "name": "Test facts of this relation that",
        "queries": show.whole("Queries"),
        "learned": show.decimal("MRR just learned"),
        "final": show.decimal("MRR at the end"),
        "loss": show.decimal("Lost"),
    }
    show.table(rows, columns)
    st.caption("The groups also differ in how common their entities are, so this proves no cause.")


with st.container(horizontal=True, vertical_alignment="bottom"):
    task = links.choice(
        "Task", "task", sorted({row["task"] for row in coverage}), resets=["page"], width=110
    )
    kept = {row["relation"]: row["kept"] for row in coverage if row["task"] == task}
    relation = links.choice(
        "Relation",
        "relation",
        list(kept),
        resets=["page"],
        format_func=lambda name: f"{name}  ({kept[name]:,} kept)",
    )
    others = other_runs()
    versus = links.choice("Overlap with", "versus", list(others), format_func=others.get, width=300)
    kind = links.switch("Facts", "facts", ["kept", "all"], ["page"])

selection = api().runs.selection(
    number, task, relation, versus if isinstance(versus, int) else None
)
line = (
    f"The {run['options']['selector']} selector kept **{selection['kept']:,} of "
    f"{selection['candidates']:,}** facts of *{plain(relation)}*. They cover "
    f"**{selection['entities_covered']:,} of its {selection['entities']:,}** entities."
)
if run["options"]["distinct"]:
    line += " Repeats of a triple are passed over."
if overlap := selection["overlap"]:
    line += (
        f" Run {versus} kept {overlap['other_kept']:,}, and **{overlap['shared']:,}** are shared; "
        f"chance would give {overlap['by_chance']:,.0f}."
    )
st.markdown(line)

left, right = st.columns([6, 5], gap="medium")
with left:
    draw_facts(kind)
with right:
    show.chart(figures.score_distribution(selection["histogram"]), "scores")
    if clicked := show.chart(figures.fact_map(selection["points"]), "fact-map"):
        links.go("ask", run=number, entity=clicked[0], relation=relation)
    st.caption(
        f"{len(selection['points']):,} of {selection['candidates']:,} facts, on the two main axes "
        "of their head and tail vectors."
    )

if selection["kept"]:
    best = api().runs.replay(number, relation, task, limit=GRAPH_FACTS)
    left, right = st.columns(2, gap="medium")
    with left:
        title = f"The best {len(best)} of {best.total:,} as a graph"
        chart(title, figures.kept_graph(best), "kept-graph", "Arrows go from head to tail.")
    with right:
        matrix = figures.attention_matrix(selection["top"], selection["attention"])
        about = "Among these facts alone, with the vectors at the end of the task. Lines sum to 1."
        chart(f"Attention among the top {len(selection['top'])}", matrix, "attention", about)
draw_outcomes(selection)
