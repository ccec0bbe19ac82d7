"""The form that cuts a dataset into a benchmark."""

from typing import Any

import streamlit as st

from ebbing.connection import Json
from ebbing_ui.widgets.service import api

PARTITIONS = {
    "given": "As given: one task for each snapshot",
    "time": "By time",
    "relation": "By relation: dealt round-robin by frequency",
    "entity": "By entity growth",
    "random": "At random",
    "class-il": "BER's class-IL: new relations in each window of time",
    "expansive": "BER's expansive: the same, with some relations in every window",
}
BY_TIME = {"time", "class-il", "expansive"}
WINDOWS = {"span": "Equal spans", "size": "Equal sizes", "dates": "Given dates"}


def cut_form(dataset: Json) -> str | None:
    """Returns the benchmark's name once it is made."""
    possible = [
        name
        for name in PARTITIONS
        if (name != "given" or dataset["snapshots"])
        and (name not in BY_TIME or dataset["first_time"])
    ]
    partition = st.radio("Partition", possible, format_func=PARTITIONS.__getitem__, key="partition")
    cut: dict[str, Any] = {}
    with st.container(horizontal=True):
        if partition in BY_TIME:
            cut["windows"] = st.selectbox("Windows", list(WINDOWS), format_func=WINDOWS.__getitem__)
        if cut.get("windows") == "dates":
            starts = st.text_input("Tasks 2, 3, … begin at", placeholder="2008-01-01, 2012-07-01")
            cut = {"boundaries": starts.split(",")}
        elif partition != "given":
            cut["tasks"] = st.number_input("Tasks", 1, 50, 5, key="tasks")
        if partition in ("class-il", "expansive"):
            cut["new_relations"] = st.number_input("New relations in each task", 1, 1000, 3)
        if partition == "expansive":
            cut["persistent_relations"] = st.number_input("Relations in every task", 1, 1000, 5)
        if not dataset["has_splits"] or partition in ("class-il", "expansive"):
            cut["ratios"] = st.text_input("Train, valid, test", "80, 10, 10").split(",")
        cut["seed"] = st.number_input("Seed", 0, 2**31 - 1, 0)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name of the benchmark", f"{dataset['name']}-{partition}", width=320)
        if st.button("Make the benchmark", type="primary", key="make"):
            with st.spinner("Cutting"):
                return str(api().benchmarks.create(name, dataset["name"], partition, **cut)["name"])
    return None
