import json
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from ebbing import EbbingError, connection
from ebbing_api import guard
from ebbing_engine.papers import TABLES, PaperTable, Published, Row
from support.servers import free_port, until

LAUNCH = {"benchmark": "umls-demo", "methods": ["ber"]}


@pytest.mark.parametrize(
    ("change", "status", "field", "message"),
    [
        ({"benchmark": "umls-dem"}, 404, "benchmark", "Did you mean 'umls-demo'"),
        ({"benchmark": "lkge-fact"}, 404, "benchmark", "ebbing benchmarks install lkge-fact"),
        ({"benchmark": "a\0"}, 422, "benchmark", "pattern"),
        ({"methods": ["bear"]}, 422, "methods", "Did you mean 'ber'"),
        ({"methods": []}, 422, "methods", "at least 1"),
        ({"methods": ["lkge"], "preset": "best"}, 422, "methods", "needs the scorer transe"),
        ({"preset": "slow"}, 422, "preset", "Choose from"),
        ({"seeds": [2**31]}, 422, "seeds", "less than"),
        ({"seed": 1}, 422, "seed", "not permitted"),
        ({"set": {"ber.budget": -1}}, 422, "ber.budget", "at least 0"),
        ({"set": {"margin": float("nan")}}, 422, "margin", "must be a number"),
        ({"set": {"dim": {}}}, 422, "dim", "must be a number"),
        ({"set": {"negatives": 65536, "dim": 4096, "batch_size": 9999}}, 422, "set", "GiB"),
        ({"seeds": list(range(1001))}, 422, "set", "limit is 1,000"),
    ],
)
def test_a_bad_launch_names_the_field(shared, change, status, field, message):
    headers = {"content-type": "application/json"}
    response = shared.http.post(
        "/experiments", content=json.dumps(LAUNCH | change), headers=headers
    )
    error = response.json()["error"]
    assert (response.status_code, error["field"]) == (status, field)
    assert message in error["message"]


def test_a_run_stores_what_it_was_run_with(shared):
    (run,) = shared.finished("ber", **{"ber.budget": "0.05"})
    assert run["changes"] == {"dim": 16, "epochs": 3, "validate_every": 0, "ber.budget": 0.05}
    assert run["settings"]["batch_size"] == 512
    assert run["options"]["selector"] == "attention"
    assert run["runtime"].keys() == {"device", "threads", "compiled"}
    assert run["versions"].keys() >= {"ebbing", "torch", "python"}
    assert [task["task"] for task in run["tasks"]] == [1, 2, 3, 4]
    assert len(shared.client.runs.epochs(run["id"])) == 12


def test_the_client_follows_pages(shared, monkeypatch):
    monkeypatch.setattr(connection, "PAGE_SIZE", 50)
    everything = shared.client.benchmarks.names("umls-demo")
    part = shared.client.benchmarks.names("umls-demo", offset=40, limit=70)
    assert len({item["name"] for item in everything}) == everything.total == part.total == 135
    assert part == everything[40:110]


def test_a_dataframe_goes_in_and_comes_out_and_is_cut(shared):
    rows = [
        {"head": f"0{n}", "relation": "NA", "tail": "é\u2028=1", "time": f"20{n}-01-02"}
        for n in range(10, 30)
    ]
    frame = pd.DataFrame(rows).astype({"time": "M8[ns]"})
    client = shared.client
    assert client.datasets.preview(frame)["facts"] == rows[:8]
    assert client.datasets.add(frame, "my graph")["last_time"] == "2029-01-02"
    assert list(client.datasets.export("my graph")) == rows
    made = client.benchmarks.create("halves", "my graph", "time", boundaries=["2015-01-01"])
    assert [task["facts"] for task in made["tasks"]] == [5, 15]
    assert shared.finished("ber", "halves")[0]["summary"]["mrr"] > 0
    for name in ("halves", "lkge-fact"):
        with pytest.raises(EbbingError, match="Choose another name"):
            client.benchmarks.create(name, "my graph", "random")


def test_the_client_takes_what_numpy_and_pandas_give(shared):
    frame = pd.DataFrame(
        {"head": [1, 2], "relation": "r", "tail": [2.0, 3.0], "year": [1999, 2000]}
    )
    first = shared.client.datasets.preview(frame.set_index("year"))["facts"][0]
    assert first == {"head": "1", "relation": "r", "tail": "2", "time": 1999}
    assert len(shared.launch(seeds=range(2), dim=np.array([8, 16]), epochs=np.int64(1))) == 4


def test_a_papers_table_needs_its_benchmarks(shared):
    with pytest.raises(EbbingError, match="install icews-class-il"):
        shared.client.experiments.reproduce("ber-table4a")


def test_a_papers_table_is_compared_in_the_papers_way_unless_asked_otherwise(service, monkeypatch):
    printed = Published("finetune", "A paper", mrr=0.25)
    rows = [Row("umls-demo", "finetune", printed)]
    table = PaperTable("One row.", "quick", rows, 1, {"epochs": 1}, "lkge", "tail")
    monkeypatch.setitem(TABLES, "tiny", table)
    experiment = service.client.experiments.reproduce("tiny")
    service.work(experiment["runs"][0]["id"])

    def measured(**query):
        found = service.client.compare(experiment["id"], **query)
        beside = found["tables"][0]["groups"][0]["published"]
        return found["protocol"], found["side"], beside and beside["mrr"]

    assert measured() == ("lkge", "tail", 0.25)
    assert measured(side="both") == ("lkge", "both", None)
    assert measured(runs=service.launch()) == ("default", "both", None)

    monkeypatch.setitem(TABLES, "tiny", replace(table, changes={"negatives": 65_536, "dim": 4096}))
    with pytest.raises(EbbingError, match="GiB"):
        service.client.experiments.reproduce("tiny")


def test_latex_names_the_preset_and_shows_the_lookup_table_where_triples_recur(service):
    facts = "".join(f"n{n % 3},r,n{n % 4},{1000 + n}\n" for n in range(240))
    service.client.datasets.add(("facts.csv", facts.encode()), "recurring")
    service.client.benchmarks.create("recurring", "recurring", "time", 2)
    (run,) = service.finished("finetune", "recurring")
    latex = service.client.comparison_file("tex", runs=[run["id"]]).decode()
    assert "recurring, preset quick, test facts" in latex
    assert r"lookup table, 100\% & $1.000$ & -- & $1.000$ & -- & 24 & -- \\" in latex


def test_a_refused_import_stores_nothing(shared):
    before = shared.files("datasets")
    bad = "../../x.tsv", b"a\tr\tb\nb\tr\n"
    assert shared.client.datasets.preview(bad)["cells"] == [["a", "r", "b"], ["b", "r", ""]]
    with pytest.raises(EbbingError, match="Line 2"):
        shared.client.datasets.add(bad, "bad")
    with pytest.raises(EbbingError, match="name: start with a letter"):
        shared.client.datasets.add(bad, "../up", skip_bad_rows=True)
    assert shared.files("datasets") == before


def test_a_folder_of_snapshots_keeps_its_tasks_and_splits(shared, tmp_path):
    for number in range(2):
        (tmp_path / str(number)).mkdir()
        for split in ("train", "test"):
            (tmp_path / str(number) / f"{split}.txt").write_text(f"{split}\tr\te{number}\n")
    shared.client.datasets.add(tmp_path, "snapshots")
    tasks = shared.client.benchmarks.create("as-given", "snapshots", "given")["tasks"]
    assert [(task["train"], task["valid"], task["test"]) for task in tasks] == [(1, 0, 1)] * 2
    assert shared.finished("ber", "as-given", validate_every=1)[0]["state"] == "finished"


def test_a_failed_install_says_why_and_leaves_nothing(make_service, tmp_path):
    service = make_service(mirror=str(tmp_path))
    with pytest.raises(EbbingError, match="EBBING_MIRROR holds"):
        service.client.benchmarks.install("wn18rr-relation")
    assert [benchmark["name"] for benchmark in service.client.benchmarks.list()] == ["umls-demo"]
    assert service.client.benchmarks.install("umls-demo")["facts"] == 6529


def test_runs_are_accepted_while_the_broker_is_down(make_service):
    service = make_service(broker_url=f"redis://127.0.0.1:{free_port()}")
    with service.context.reconciler:
        assert service.http.post("/experiments", json=LAUNCH).status_code == 202
        assert until(lambda: service.client.runs.list(state="queued"))


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "elsewhere.test"}, 400),
        ({"origin": "http://elsewhere.test"}, 403),
        ({"origin": "http://localhost:9"}, 403),
        ({"origin": "null"}, 403),
        ({"origin": "http://localhost"}, 404),
        ({"host": "[::1]:80"}, 404),
    ],
)
def test_foreign_hosts_and_origins_are_refused(shared, headers, status):
    assert shared.http.post("/runs/999999/cancel", headers=headers).status_code == status


def test_a_token_guards_everything_but_health(make_service):
    http = make_service(token="sesame", allowed_hosts="lab").http
    assert http.get("/health", headers={"host": "lab:8000"}).status_code == 200
    tries = [{}, {"authorization": "Bearer wrong"}, {"authorization": "Bearer sesame"}]
    assert [http.get("/runs", headers=one).status_code for one in tries] == [401, 401, 200]


def test_secrets_are_taken_out_of_text(make_service):
    redact = make_service(token="sesame").context.settings.redact
    assert redact("redis://:p@ss@host/0?password=x sesame") == "redis://***@host/0?password=*** ***"


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_past_the_limit_is_refused(shared, monkeypatch, chunked):
    monkeypatch.setattr(guard, "BODY_BYTES", 150)
    body = iter([b"x" * 100] * 2) if chunked else b"x" * 200
    assert shared.http.post("/experiments", content=body).status_code == 413


def test_no_request_gets_a_server_error_or_breaks_the_schema(make_service, database_url, tmp_path):
    # The mirror is an empty folder, so that no install reaches the network.
    service = make_service(database_url=database_url(), mirror=str(tmp_path), allowed_hosts="*")
    service.finished(["ber", "finetune"])
    service.app.router.lifespan_context = lambda _: nullcontext()
    schema = schemathesis.openapi.from_asgi("/api/v1/openapi.json", service.app)
    operations = sorted(
        (result.ok() for result in schema.get_all_operations()), key=lambda o: o.method == "delete"
    )
    checks = [
        not_a_server_error,
        status_code_conformance,
        content_type_conformance,
        response_schema_conformance,
    ]
    assert len(operations) > 40

    for operation in operations:

        @given(
            st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]),
            st.booleans(),
        )
        @settings(max_examples=12, suppress_health_check=list(HealthCheck))
        def check(case, of_a_real_run):
            if of_a_real_run and "run_id" in (case.path_parameters or {}):
                case.path_parameters["run_id"] = 1
            case.call_and_validate(checks=checks)

        check()
