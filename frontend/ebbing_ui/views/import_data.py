import streamlit as st

from ebbing_ui.widgets import links, live
from ebbing_ui.widgets.cutter import cut_form
from ebbing_ui.widgets.service import api
from ebbing_ui.widgets.upload import report_lines, upload_form

STEPS = {"import": "1. Import facts", "cut": "2. Cut them into tasks"}

st.title("Your data", anchor=False)
if (
    links.switch("Step", "step", list(STEPS), format_func=STEPS.get, label_visibility="collapsed")
    == "import"
):
    if name := upload_form():
        if run := links.number("run"):
            links.go("extend", run=run, dataset=name)
        links.go("import_data", step="cut", dataset=name)
    st.stop()

datasets = {dataset["name"]: dataset for dataset in api().datasets.list()}
if not datasets:
    st.info("There is no dataset yet. Import one first.")
    st.stop()
with st.container(horizontal=True, vertical_alignment="bottom"):
    dataset = datasets[links.choice("Dataset", "dataset", list(datasets), width=320)]
    if live.confirmed_delete("the dataset, but not the benchmarks cut from it"):
        api().datasets.delete(dataset["name"])
        links.go("import_data", step="cut")
span = f", from {dataset['first_time']} to {dataset['last_time']}" if dataset["first_time"] else ""
splits = ", with official splits" if dataset["has_splits"] else ""
st.markdown(
    f"**{dataset['facts']:,}** facts of {dataset['entities']:,} entities and "
    f"{dataset['relations']:,} relations{span}{splits}."
)
if dataset["report"]:
    st.caption(report_lines(dataset["report"]))
if made := cut_form(dataset):
    links.go("benchmark", name=made, beside=st.query_params.get("beside"))
