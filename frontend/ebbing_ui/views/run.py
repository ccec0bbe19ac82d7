import streamlit as st
from plotly.graph_objects import Figure

from ebbing.connection import Json
from ebbing.runs import is_active
from ebbing.wording import as_command, as_python, duration
from ebbing_ui.figures import run as figures
from ebbing_ui.glossary import HELP, TITLES
from ebbing_ui.widgets import links, live, show
from ebbing_ui.widgets.run_frame import open_run
from ebbing_ui.widgets.service import api, refusals_shown
from ebbing_ui.widgets.text import figure, plain

run = open_run("run")
number = run["id"]


def draw_summary(summary: Json) -> None:
    tiles = [
        ("MRR", figure(summary["mrr"]), HELP["mrr"]),
        ("On novel facts", figure(summary["novel_mrr"]), HELP["novel"]),
        ("Hits@10", figure(summary["hits10"]), HELP["hits10"]),
        ("Forgetting", figure(summary["forgetting"]), HELP["forgetting"]),
        (
            "Stored facts",
            f"{summary['stored_facts']:,}",
            f"{HELP['stored']} All its state takes {summary['stored_bytes']:,} bytes.",
        ),
        ("Training", duration(summary["train_seconds"]), HELP["seconds"]),
    ]
    for column, (label, value, help) in zip(st.columns(len(tiles)), tiles, strict=True):
        column.metric(label, value, help=help, border=True)
    if run["continues"] and summary["last_task_cost"] is not None:
        st.markdown(
            f"This continues run {run['continues']}. Learning the new task changed the old tasks' "
            f"MRR by **{-summary['last_task_cost']:+.3f}** on average."
        )


def chart(title: str, drawing: Figure, key: str, help: str | None = None) -> None:
    st.subheader(title, anchor=False, help=help)
    if clicked := show.chart(drawing, key):
        links.go("forgotten", run=number, task=clicked[0])


def draw_matrix() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        hidden = {"label_visibility": "collapsed"}
        metric = links.switch(
            "Metric", "metric", list(TITLES), (), format_func=TITLES.get, **hidden
        )
        subset = links.switch(
            "Facts", "facts", ["all", "novel"], (), format_func="{} facts".format, **hidden
        )
        st.caption("Default protocol, both sides. Click a task to see what it lost.")
    cells, tasks = api().runs.metrics(number, subset=subset), run["task_count"]
    if not cells:
        st.info("There are no such facts to measure.")
        return
    left, right = st.columns(2, gap="medium")
    with left:
        chart(
            "Forgetting curves",
            figures.forgetting_curves(cells, metric, TITLES[metric], tasks),
            "curves",
        )
    with right:
        chart("Task by task", figures.heat_map(cells, metric, tasks), "matrix")
    if len(run["tasks"]) > 1:
        lkge = api().runs.metrics(number, subset=subset, protocol="lkge")
        drawing = figures.drift_and_crowding(cells, lkge, metric, TITLES[metric])
        chart("Drift against crowding", drawing, "drift", HELP["drift"])


def draw_epochs() -> None:
    if not (epochs := api().runs.epochs(number)):
        return
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("Loss terms", anchor=False)
        show.chart(figures.losses(epochs), "losses")
    with right:
        st.subheader("Validation", anchor=False)
        if any(epoch["validation"] is not None for epoch in epochs):
            show.chart(
                figures.validation(epochs, TITLES[run["settings"]["validation_metric"]]),
                "validation",
            )
        else:
            st.caption("There has been no validation check.")


@st.fragment(run_every=live.REFRESH_SECONDS)
def follow() -> None:
    with refusals_shown():
        now = api().runs.get(number)
        if not is_active(now) or len(now["tasks"]) != len(run["tasks"]):
            st.rerun()
        live.run_progress(now)
        draw_epochs()


def draw_actions() -> None:
    with st.container(horizontal=True):
        if is_active(run):
            if st.button("Cancel", key="cancel", icon=":material/stop:"):
                api().runs.cancel(number)
                st.rerun()
        elif run["state"] != "finished" and st.button("Resume", key="resume", type="primary"):
            api().runs.resume(number)
            st.rerun()
        if st.button("Clone and edit", key="clone", icon=":material/content_copy:"):
            links.go("launch", clone=number)
        if live.confirmed_delete("the run with its results and files"):
            api().runs.delete(number)
            links.go("runs")


if run["summary"]:
    draw_summary(run["summary"])
else:
    if run["state"] == "failed":
        st.error(plain(f"This run failed. {run['error']}"))
    elif run["state"] == "cancelled":
        st.info("This run was cancelled. Resuming goes on from its last finished task.")
    draw_actions()
if is_active(run):
    follow()
if run["tasks"]:
    draw_matrix()
if not is_active(run):
    draw_epochs()

st.subheader("To repeat it", anchor=False)
st.code(as_command(run), "bash", wrap_lines=True)
st.code(as_python(run), "python", wrap_lines=True)
with st.expander("Full settings"):
    parts = {
        "settings": "Training",
        "options": "Method",
        "runtime": "Runtime",
        "versions": "Versions",
    }
    for column, (key, title) in zip(st.columns(len(parts)), parts.items(), strict=True):
        with column:
            rows = [{"name": name, "value": str(value)} for name, value in (run[key] or {}).items()]
            show.table(rows, {"name": title, "value": "Value"})
if run["summary"]:
    draw_actions()
