from functools import partial

import pandas as pd
import streamlit as st

from ebbing_ui.widgets import links, run_table, show
from ebbing_ui.widgets.service import api

st.title("Runs", anchor=False)
FILTERS = {
    "benchmark": [benchmark["name"] for benchmark in api().benchmarks.list()],
    "method": [method["name"] for method in api().methods()],
    "state": ["queued", "running", "finished", "failed", "cancelled"],
}
bar = st.container(horizontal=True, vertical_alignment="bottom")
with bar:
    filters = {
        key: links.choice(
            key.capitalize(), key, ["", *options], resets=["page"], format_func=lambda o: o or "Any"
        )
        or None
        for key, options in FILTERS.items()
    }
runs = show.Paged(partial(api().runs.list, **filters), "page", 50)
if not runs.items:
    st.info("No run matches." if any(filters.values()) else "There are no runs yet.")
    links.link("launch", "Launch runs", "arrow_forward")
    st.stop()

selection = st.dataframe(
    pd.DataFrame(run_table.run_rows(runs.items), columns=list(run_table.COLUMNS)),
    column_config=run_table.COLUMNS,
    hide_index=True,
    placeholder="–",
    height=min(len(runs.items), 16) * 35 + 38,
    on_select="rerun",
    selection_mode=["multi-row", "single-cell"],
)["selection"]
runs.footer("runs", "Click one to open it, or tick several to compare them.")
ticked = [str(runs.items[row]["id"]) for row in selection["rows"]]
if bar.button(f"Compare {len(ticked) or ''} ticked", type="primary", disabled=not ticked):
    links.go("compare", runs=",".join(ticked))
if selection["cells"] and not ticked:
    links.go("run", run=runs.items[selection["cells"][0][0]]["id"])
