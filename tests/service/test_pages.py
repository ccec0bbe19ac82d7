"""Every page, on the runs that are least like the demo. Chromium's journeys are in tests/system."""

from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import ebbing_ui
from ebbing_ui.widgets import service as connection

APP = Path(ebbing_ui.__file__).with_name("app.py")
RUN_VIEWS = ["run", "forgotten", "replay", "ask", "export", "extend"]
ALL_VIEWS = [view.stem for view in APP.parent.glob("views/[a-z]*.py")]


@pytest.fixture
def service(make_service, monkeypatch):
    made = make_service()
    monkeypatch.setattr(connection, "Client", lambda: made.client)
    st.cache_resource.clear()
    return made


def visit(view, **params):
    app = AppTest.from_file(APP, default_timeout=60).switch_page(f"views/{view}.py")
    app.query_params.update({key: str(value) for key, value in params.items()})
    app.run()
    assert not app.exception, view
    return app


def test_with_nothing_stored_and_with_a_broken_link(service):
    for view in ALL_VIEWS:
        assert not visit(view).error
    for view in RUN_VIEWS:
        assert "There is no run 9" in visit(view, run=9, task="x").error[0].value


@pytest.mark.parametrize("tasks", [1, 14])
def test_one_task_and_many(service, tasks):
    service.client.benchmarks.create("cut", "umls", "random", tasks)
    runs = service.finished(["ber", "finetune"], "cut", epochs=1)
    for run in runs:
        for view in RUN_VIEWS:
            assert not visit(view, run=run["id"], page=99, facts=99).error
    assert visit("compare", experiment=1, metric="mean_rank").get("plotly_chart")
    assert visit("benchmark", name="cut", beside="umls-demo").get("plotly_chart")


def test_queued_and_failed_runs_say_what_to_do(service):
    (queued,) = service.launch()
    assert "ebbing worker" in visit("compare", experiment=1).caption[0].value
    assert "not finished a task" in visit("replay", run=queued).info[0].value
    wild = {"scorer": "distmult", "learning_rate": 1000, "ewc.strength": 1e12}
    (failed,) = service.work(*service.launch("ewc", **wild))
    for view, params in (("run", {"run": failed["id"]}), ("compare", {"experiment": 2})):
        assert "Lower learning" in visit(view, **params).error[0].value
