from functools import partial
from typing import Any

import streamlit as st
from plotly.graph_objects import Figure

from ebbing.connection import Json
from ebbing_ui.figures import comparison as figures
from ebbing_ui.glossary import HELP, TITLES
from ebbing_ui.widgets import links, live, run_table, scoreboard, show
from ebbing_ui.widgets.service import api
from ebbing_ui.widgets.text import counted, plain

MOST_CURVES, MOST_PANELS = 12, 8


def chart(title: str, figure: Figure, key: str, help: str | None = None) -> None:
    st.subheader(title, anchor=False, help=help)
    if clicked := show.chart(figure, key):
        links.go("run", run=clicked[0])


def first(default: str, options: list[str]) -> list[str]:
    return list(dict.fromkeys([default, *options]))


def draw_figures(all_groups: list[Json], title: str) -> None:
    groups = all_groups[:MOST_CURVES]
    if len(groups) < len(all_groups):
        st.caption(f"The curves show the best {len(groups)} of {len(all_groups)} groups.")
    left, right = st.columns(2, gap="medium")
    with left:
        chart(
            "As tasks arrive",
            figures.so_far(groups, title),
            "so-far",
            "Bands are one standard deviation.",
        )
    with right:
        figure = figures.learned_and_final(groups, title)
        chart("Just learned (pale) and final (solid)", figure, "learned-and-final")
    tasks = links.some_tasks(range(1, len(groups[0]["mean"]) + 1), MOST_PANELS)
    chart("Forgetting curves", figures.forgetting_curves(groups, title, tasks), "forgetting-curves")
    if options := figures.swept_options(all_groups):
        option = (
            links.choice("Swept option", "option", options, width=260)
            if options[1:]
            else options[0]
        )
        chart(f"The effect of {plain(option)}", figures.sweep(all_groups, title, option), "sweep")
    left, right = st.columns(2, gap="medium")
    with left:
        chart(
            "Against storage",
            figures.against_cost(groups, title, "stored_facts", "Stored facts"),
            "storage",
        )
    with right:
        chart(
            "Against time",
            figures.against_cost(groups, title, "train_seconds", "Seconds of training"),
            "time",
        )


def draw_results(chosen: dict[str, Any]) -> None:
    usual = api().compare(**chosen)  # a paper's table has a protocol and side of its own
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        measure: Json = {
            "metric": links.switch(
                "Metric", "metric", list(TITLES), format_func=TITLES.get, help=HELP["metric"]
            ),
            "protocol": links.switch(
                "Protocol",
                "protocol",
                first(usual["protocol"], ["default", "lkge", "raw"]),
                help=HELP["protocol"],
            ),
            "side": links.switch(
                "Side", "side", first(usual["side"], ["both", "tail", "head"]), help=HELP["side"]
            ),
        }
    is_usual = measure.items() <= usual.items()
    comparison = usual if is_usual else api().compare(**chosen, **measure)
    if not comparison["tables"]:
        st.info("No run has finished yet. Results appear here as they do.")
        return
    controls.space("stretch")
    for suffix, label in (("tex", "LaTeX"), ("csv", "CSV")):
        content = partial(api().comparison_file, suffix, **chosen, **measure)
        controls.download_button(
            label,
            content,
            f"comparison.{suffix}",
            icon=":material/download:",
            key=suffix,
            on_click="ignore",
        )
    tables = {
        f"{table['benchmark']}, {table['evaluate_on']} facts": table
        for table in comparison["tables"]
    }
    name = next(iter(tables))
    if len(tables) > 1:
        name = links.choice(
            "Benchmarks are never averaged together. Show", "on", list(tables), width=420
        )
    table, metric = tables[name], measure["metric"]
    st.markdown(scoreboard.headline(table["groups"], metric))
    if (clicked := scoreboard.scoreboard(table, metric, "scoreboard")) and "runs" in clicked:
        links.go("run", run=clicked["runs"][0])
    caption = f"{plain(name)}. Click a row or a point to open its run."
    if comparison["left_out"]:
        caption += f" Left out: {counted(comparison['left_out'], 'unfinished or repeated run')}."
    st.caption(caption)
    draw_figures(table["groups"], TITLES[metric])
    if table["published"]:
        scoreboard.published(table["published"])


def draw_runs(experiment: Json) -> None:
    st.header("Runs", anchor=False)
    runs = show.Paged(partial(api().runs.list, experiment=experiment["id"]), "page", 15)
    if clicked := show.table(run_table.run_rows(runs.items), run_table.COLUMNS, "runs"):
        links.go("run", run=clicked["id"])
    runs.footer("runs", "Click one to open it.")
    if live.confirmed_delete("the experiment with all its runs"):
        api().experiments.delete(experiment["id"])
        links.go("home")


experiments, runs = links.numbers("experiment"), links.numbers("runs")
if len(experiments) == 1 and not runs:
    experiment = api().experiments.get(experiments[0], with_runs=False)
    st.title(plain(experiment["name"]), anchor=False)
    if live.unended(experiment["states"]):
        live.experiment_progress(experiment)
    if failed := api().runs.list(experiment=experiment["id"], state="failed", limit=1):
        latest = "Run {id}: {error}".format(**failed[0])
        st.error(plain(f"{counted(failed.total, 'run')} failed. {latest}"))
    draw_results({"experiment": experiments})
    draw_runs(experiment)
elif experiments or runs:
    st.title("Chosen runs", anchor=False)
    draw_results({"experiment": experiments, "runs": runs})
else:
    st.info("Choose an experiment on the home page, or tick some runs.")
    links.link("runs", "All runs", "list")
