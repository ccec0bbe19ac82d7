"""Parts of a page that follow the service while it works."""

import streamlit as st

from ebbing.connection import Json
from ebbing.wording import status
from ebbing_ui.widgets.service import api, refusals_shown
from ebbing_ui.widgets.text import plain

REFRESH_SECONDS = 0.7


def run_progress(run: Json) -> None:
    fraction, line = status(run)
    st.progress(min(fraction, 1.0), plain(f"Run {run['id']}, {run['method']}: {line}"))


def unended(states: dict[str, int]) -> int:
    return states.get("queued", 0) + states.get("running", 0)


@st.fragment(run_every=REFRESH_SECONDS)
def experiment_progress(experiment: Json) -> None:
    """Reloads the page whenever one more run has ended."""
    with refusals_shown(), st.container(border=True, key="progress"):
        states = api().experiments.get(experiment["id"], with_runs=False)["states"]
        if unended(states) != unended(experiment["states"]):
            st.rerun()
        total = sum(states.values())
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"**{total - unended(states)} of {total} runs have ended.**", width="stretch"
            )
            if st.button("Cancel the rest"):
                api().experiments.cancel(experiment["id"])
                st.rerun()
        running = api().runs.list(experiment=experiment["id"], state="running")
        for run in reversed(running):
            run_progress(run)
        if not running:
            for run in api().runs.list(experiment=experiment["id"], state="queued", limit=1):
                st.caption(plain(run["waiting_for"]))


def installer(entry: Json) -> None:
    """The terms of a catalogue benchmark, and the way to install it."""
    st.caption(plain(f"{entry['terms']} Cite: {entry['citation']}."))
    if entry["state"] == "installing":
        _installation_progress(entry["name"])
        return
    if entry["state"] == "failed":
        st.error(plain(entry["message"]))
    if st.button("Install", key=f"install-{entry['name']}", icon=":material/download:"):
        api().benchmarks.start_install(entry["name"])
        st.rerun()


@st.fragment(run_every=REFRESH_SECONDS)
def _installation_progress(name: str) -> None:
    with refusals_shown():
        entry = next(entry for entry in api().benchmarks.catalogue() if entry["name"] == name)
        if entry["state"] != "installing":
            st.rerun()
        st.progress(entry["fraction"], plain(entry["message"]))


def confirmed_delete(what: str, key: str = "delete") -> bool:
    with st.popover("Delete", icon=":material/delete:", key=f"{key}-menu"):
        st.write(f"This deletes {what}, and cannot be undone.")
        return st.button("Delete for good", type="primary", key=key)
