"""What all the pages of one run have at their top."""

import streamlit as st

from ebbing.connection import Json
from ebbing_ui.widgets import links
from ebbing_ui.widgets.service import api
from ebbing_ui.widgets.text import plain

TABS = {
    "run": "Overview",
    "forgotten": "Forgotten",
    "replay": "Replay facts",
    "ask": "Ask the model",
    "export": "Export",
    "extend": "Continue",
}


def open_run(view: str) -> Json:
    """Show the heading and return the run. Stops the page if it would have nothing to show."""
    number = links.number("run")
    if number is None:
        st.info("Choose a run first.")
        links.link("runs", "All runs", "list")
        st.stop()
    run = api().runs.get(number)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(plain(f"{run['method']} on {run['benchmark']}"), anchor=False)
        links.link(
            "compare", "Its experiment", "stacked_line_chart", experiment=run["experiment_id"]
        )
        links.link("benchmark", "Its benchmark", "database", name=run["benchmark"])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.session_state["tab"] = view
        st.segmented_control(
            "Page",
            TABS,
            format_func=TABS.__getitem__,
            key="tab",
            required=True,
            label_visibility="collapsed",
            on_change=lambda: st.session_state.update(next_tab=st.session_state["tab"]),
        )
        changes = "".join(f" · {key}={value}" for key, value in run["changes"].items())
        st.caption(
            plain(f"Run {number} · {run['preset']} · seed {run['seed']}{changes} · {run['state']}")
        )
    if target := st.session_state.pop("next_tab", None):
        links.go(target, run=number)
    if view != "run" and not run["tasks"]:
        st.info("This run has not finished a task yet. Its overview says where it stands.")
        st.stop()
    return run
