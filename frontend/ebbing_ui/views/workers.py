import streamlit as st

from ebbing_ui.widgets import links, show
from ebbing_ui.widgets.service import api, refusals_shown


@st.fragment(run_every=2)
def draw_workers() -> None:
    with refusals_shown():
        workers = api().workers()
        waiting = api().runs.list(state="queued", limit=1).total
        if not workers:
            st.warning("No worker is running, so runs will wait. Start one with `ebbing worker`.")
        else:
            rows = [
                worker
                | {"device": worker["gpu"] or "CPU", "memory": worker["memory_bytes"] / 2**30}
                for worker in workers
            ]
            columns = {
                "name": "Worker",
                "device": "Device",
                "memory": show.decimal("Memory", form="%.0f GiB"),
                "run_id": show.decimal("Training run", form="%d"),
            }
            if (clicked := show.table(rows, columns, "workers")) and clicked["run_id"]:
                links.go("run", run=clicked["run_id"])
        st.caption(f"Runs waiting: {waiting:,}. Each worker trains one at a time.")


st.title("Workers", anchor=False)
draw_workers()
