import streamlit as st

from ebbing_ui.widgets import links
from ebbing_ui.widgets.run_frame import open_run
from ebbing_ui.widgets.service import api

run = open_run("extend")
if run["state"] != "finished":
    st.info("Only a finished run can be continued.")
    st.stop()

st.write(
    f"Learn new facts as task {run['task_count'] + 1}, with the same method and settings. You get "
    "a new run with updated vectors and what they cost the old tasks. This one stays as it is."
)
learned = api().benchmarks.get(run["benchmark"])["dataset"]
datasets = {one["name"]: one for one in api().datasets.list() if one["name"] != learned}
with st.container(width=520):
    names = sorted(datasets, key=lambda name: datasets[name]["created_at"], reverse=True)
    dataset = links.choice("New facts", "dataset", names) if names else None
    links.link("import_data", "Import them from a file", "upload", run=run["id"])
    hold_out = st.slider(
        "Share kept back to measure the new task",
        0.0,
        0.5,
        0.2,
        help="Half validation, half test. 0 trains on every fact. Official splits are kept.",
    )
    if dataset and st.button("Train the new task", type="primary", key="continue"):
        links.go("run", run=api().runs.continue_with(run["id"], dataset, hold_out=hold_out)["id"])
