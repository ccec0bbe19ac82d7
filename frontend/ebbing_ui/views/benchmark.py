import streamlit as st

from ebbing.connection import Json
from ebbing_ui.figures import benchmark as figures
from ebbing_ui.glossary import HELP
from ebbing_ui.widgets import links, live, show
from ebbing_ui.widgets.service import api
from ebbing_ui.widgets.text import plain

COUNTS = [
    "facts",
    "entities",
    "new_entities",
    "relations",
    "new_relations",
    "train",
    "valid",
    "test",
]


def draw(benchmark: Json, key: str) -> None:
    tasks = benchmark["tasks"]
    seen = sum(task["seen"] * task["test"] for task in tasks) / sum(task["test"] for task in tasks)
    line = plain(benchmark["description"])
    line += f" **{seen:.0%}** of its test facts repeat a training triple"
    if benchmark["lookup"]:
        line += (
            f", so a lookup table with no model scores **{benchmark['lookup'][-1]['mrr']:.2f}** MRR"
        )
    st.markdown(f"{line}.")
    columns = {
        "task": "Task",
        **{name: show.whole(name.replace("_", " ").capitalize()) for name in COUNTS},
        "seen": show.share("Test facts seen", HELP["seen"]),
    }
    if any(task["background"] for task in tasks):
        columns["background"] = show.whole(
            "Background", "Extra facts that only BER's contexts read."
        )
    show.table(tasks, columns)
    for plural, singular in (("entities", "entity"), ("relations", "relation")):
        left, right = st.columns(2, gap="medium")
        with left:
            st.subheader(f"New {plural}", anchor=False)
            show.chart(figures.growth(tasks, plural), f"{key}-{plural}")
        with right:
            st.subheader(f"Shared {plural}", anchor=False)
            show.chart(figures.overlap(tasks, singular), f"{key}-{singular}-overlap")
    if benchmark["terms"]:
        st.caption(plain(f"{benchmark['terms']} Cite: {benchmark['citation']}."))


benchmark = api().benchmarks.get(st.query_params.get("name", "umls-demo"))
name = benchmark["name"]
st.title(plain(name), anchor=False)
with st.container(horizontal=True, vertical_alignment="bottom"):
    if st.button("Launch runs", type="primary", key="launch-here"):
        links.go("launch", benchmark=name)
    if st.button("Cut its dataset another way"):
        links.go("import_data", step="cut", dataset=benchmark["dataset"], beside=name)
    if name != "umls-demo" and live.confirmed_delete("the benchmark"):
        api().benchmarks.delete(name)
        links.go("benchmarks")
    st.space("stretch")
    others = [other["name"] for other in api().benchmarks.list() if other["name"] != name]
    beside = links.choice(
        "Beside", "beside", ["", *others], format_func=lambda o: o or "No other", width=260
    )

if not beside:
    draw(benchmark, "own")
else:
    pair = {"own": benchmark, "other": api().benchmarks.get(beside)}
    for column, (key, one) in zip(st.columns(2, gap="large"), pair.items(), strict=True):
        with column:
            st.header(plain(one["name"]), anchor=False)
            draw(one, key)
    runs = [
        run["id"] for one in (name, beside) for run in api().runs.list(benchmark=one, limit=200)
    ]
    if runs:
        links.link(
            "compare", "Compare the runs on the two", "arrow_forward", runs=",".join(map(str, runs))
        )
