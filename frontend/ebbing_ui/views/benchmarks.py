import streamlit as st

from ebbing_ui.widgets import links, live, show
from ebbing_ui.widgets.service import api
from ebbing_ui.widgets.text import plain

st.title("Benchmarks", anchor=False)
rows = [benchmark | {"tasks": len(benchmark["tasks"])} for benchmark in api().benchmarks.list()]
columns = {
    "name": "Name",
    **{key: show.whole(key.capitalize()) for key in ("tasks", "facts", "entities", "relations")},
    "description": "Description",
}
if clicked := show.table(rows, columns, "benchmarks"):
    links.go("benchmark", name=clicked["name"])
with st.container(horizontal=True, vertical_alignment="center"):
    st.caption("Click one to see what makes it hard.")
    links.link("import_data", "Cut your own", "content_cut", step="cut")

available = [entry for entry in api().benchmarks.catalogue() if entry["state"] != "installed"]
if available:
    st.header("Catalogue", anchor=False)
for start in range(0, len(available), 3):
    for entry, column in zip(available[start:], st.columns(3), strict=False):
        with column.container(border=True, height="stretch"):
            st.markdown(f"**{entry['name']}**  \n{plain(entry['description'])}")
            live.installer(entry)
