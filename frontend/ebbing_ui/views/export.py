from functools import partial

import streamlit as st

from ebbing_ui.widgets import links
from ebbing_ui.widgets.run_frame import open_run
from ebbing_ui.widgets.service import api

ABOUT = {
    "embeddings.npz": "The vectors with their names, and the facts to recompute the metrics.",
    "metrics.csv": "Each task after each later task, under every protocol and side.",
    "relations.csv": "The same for each relation, by the default protocol.",
    "ranks.csv": "Every test query by name, with its rank after every task.",
    "epochs.csv": "Loss terms, validation and time for each epoch.",
    "replay.csv": "The facts that the selector kept.",
    "candidates.csv": "Every training fact, with the selector's score and count.",
}
LOADING = """import numpy as np

saved = np.load("embeddings.npz")
vectors = dict(zip(saved["entity_names"], saved["entities"]))"""

run = open_run("export")
task = links.choice("Vectors after task", "task", range(len(run["tasks"]), 0, -1), width=200)
for name in api().runs.files(run["id"]):
    with st.container(horizontal=True, vertical_alignment="center"):
        content = partial(api().runs.file, run["id"], name, task)
        st.download_button(
            name, content, name, key=name, icon=":material/download:", width=200, on_click="ignore"
        )
        st.write(ABOUT[name])
st.caption(
    "Any figure saves as SVG from the camera in its corner. A comparison has its own LaTeX and CSV."
)
st.code(f"ebbing export {run['id']} --to run-{run['id']}", "bash")
st.code(LOADING, "python")
