import streamlit as st

from ebbing_ui.widgets import links, show
from ebbing_ui.widgets.service import api

st.title("What does your embedding forget?", anchor=False)
st.write(
    "Train a knowledge-graph embedding on one task after another, and see what it loses and which "
    "method stops that, from the curve down to the single fact."
)

demo, own, data = st.columns(3, border=True)
with demo:
    st.subheader("See it happen", anchor=False)
    st.write("Fine-tuning, BER and retraining on a small medical graph. It takes a few seconds.")
    if st.button("Run the demo", type="primary", key="demo", icon=":material/play_arrow:"):
        launched = api().experiments.launch(
            "umls-demo", ["finetune", "ber", "joint"], seeds=[0, 1, 2]
        )
        links.go("compare", experiment=launched["id"])
with own:
    st.subheader("Compare methods", anchor=False)
    st.write("Any methods and seeds on a standard benchmark, or a paper's table run again.")
    links.link("launch", "Launch runs", "arrow_forward")
with data:
    st.subheader("Bring a graph", anchor=False)
    st.write("Import a table of facts, cut it into tasks, and take the vectors away.")
    links.link("import_data", "Import your data", "arrow_forward")

experiments = show.Paged(api().experiments.list, "page", 10)
if experiments.items:
    st.header("Experiments", anchor=False)
    rows = [
        row | {"runs": ", ".join(f"{count} {state}" for state, count in row["states"].items())}
        for row in experiments.items
    ]
    launched_at = st.column_config.DatetimeColumn("Launched", format="distance")
    columns = {
        "id": st.column_config.Column("Id", width=30),
        "name": "Name",
        "runs": "Runs",
        "created_at": launched_at,
    }
    if clicked := show.table(rows, columns, "experiments"):
        links.go("compare", experiment=clicked["id"])
    experiments.footer("experiments", "Click one to compare its runs.")
