from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import func, select, text

from ebbing import EbbingError
from ebbing_api.app import create_app
from ebbing_db import folders, lifecycle, workers
from ebbing_db.migrate import NewerDatabaseError
from ebbing_db.tables import Base
from ebbing_engine import files
from ebbing_engine.errors import InputError
from ebbing_worker.recorder import Recorder
from ebbing_worker.trainer import attempt


def row_counts(service):
    with service.database.read() as session:
        counts = {
            n: session.scalar(select(func.count()).select_from(t))
            for n, t in Base.metadata.tables.items()
        }
    return {name: count for name, count in counts.items() if count}


def test_migrations_match_the_tables(service):
    with service.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_newer_database_is_refused_untouched(service):
    service.finished()
    with service.database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    before = row_counts(service), service.files()
    with pytest.raises(NewerDatabaseError, match="Upgrade Ebbing"):
        create_app(service.context)
    assert (row_counts(service), service.files()) == before


def test_a_newer_file_is_refused(umls, monkeypatch):
    monkeypatch.setattr(files, "FORMAT", 2)
    table, tensors = files.table_bytes(umls.facts), files.tensor_bytes({})
    monkeypatch.undo()
    for read, content in ((files.read_table, table), (files.read_tensors, tensors)):
        with pytest.raises(InputError, match="format 2"):
            read(content)


def test_of_many_claims_one_wins(service):
    (run,) = service.launch()
    with ThreadPoolExecutor(8) as pool:
        assert [claim for claim in pool.map(service.claim, [run] * 8) if claim] == [(run, 1)]


def test_a_worker_without_a_gpu_cannot_claim_a_run_that_needs_one(service):
    assert service.claim(*service.launch(device="cuda")) is None


def test_a_stale_attempt_writes_nothing(service, monkeypatch):
    """It loses its run between writing a task's files and committing the task's rows."""
    (run,) = service.launch()
    write = service.store.write

    def write_and_lose(*arguments):
        write(*arguments)
        with service.database.write() as session:
            lifecycle.expire_leases(session)
        service.claim(run)

    monkeypatch.setattr(service.store, "write", write_and_lose)
    assert not attempt(
        service.claim(run, -1), service.context.settings, service.database, service.store
    )
    now = service.client.runs.get(run)
    assert (now["state"], now["attempt"], now["tasks"]) == ("running", 2, [])
    assert service.files() == []
    assert row_counts(service).keys() == {"datasets", "benchmarks", "experiments", "runs"}


def test_a_write_that_is_repeated_after_an_outage_doubles_nothing(service, monkeypatch):
    (expected,) = service.finished("ber")
    counts = row_counts(service)
    commit = Recorder._commit_task
    monkeypatch.setattr(Recorder, "_commit_task", lambda *args: (commit(*args), commit(*args)))
    (repeated,) = service.finished("ber")
    assert repeated["summary"]["mrr"] == expected["summary"]["mrr"]
    assert row_counts(service)["replay_facts"] == 2 * counts["replay_facts"]


def test_crashes_count_against_a_run_and_handing_back_does_not(service):
    (run,) = service.launch()
    states = []
    for crashes in (False, False, False, True, True, True):
        held = service.claim(run, lease=-1)
        with service.database.write() as session:
            lifecycle.expire_leases(session) if crashes else lifecycle.hand_back(session, held)
        states.append(service.client.runs.get(run)["state"])
    assert states == ["queued"] * 5 + ["failed"]
    assert "stopped answering" in service.client.runs.get(run)["error"]
    service.client.runs.resume(run)
    assert service.work(run)[0]["state"] == "finished"


def test_after_a_sleep_workers_get_time_to_renew(service):
    (run,) = service.launch()
    service.claim(run, lease=-1)
    service.context.reconciler.tick()
    assert service.client.runs.get(run)["state"] == "running"
    service.context.reconciler._watching_since -= 60
    service.context.reconciler.tick()
    assert service.client.runs.get(run)["state"] == "queued"


def test_a_job_is_sent_again_only_if_a_worker_that_could_take_it_is_idle(service):
    (anywhere,), (gpu,) = service.launch(), service.launch(device="cuda")

    def due(*idle):
        with service.database.write() as session:
            return lifecycle.to_publish(session, idle, patience=-1)

    assert due() == [(anywhere, False), (gpu, True)]
    assert due() == []
    with service.database.write() as session:
        lifecycle.forget_jobs(session, gpu)
    assert due() == [(gpu, True)]
    assert due(False) == [(anywhere, False)]
    assert due(True) == [(anywhere, False), (gpu, True)]


def test_a_queued_run_says_what_it_waits_for(service):
    runs = service.launch(device=["cpu", "cuda"])
    assert "No worker is running" in service.client.runs.get(runs[0])["waiting_for"]
    with service.database.write() as session:
        workers.report_alive(session, "w", None, 2**34)
    reasons = [service.client.runs.get(run)["waiting_for"] for run in runs]
    assert reasons[0] == "Waiting for a free worker."
    assert "worker with a GPU" in reasons[1]


def test_a_retried_submit_starts_nothing_twice(service):
    def submit(method):
        return service.client.experiments.launch("umls-demo", method, idempotency_key="k")["id"]

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(submit, ["ber"] * 4))) == 1
    assert row_counts(service)["runs"] == 1
    with pytest.raises(EbbingError, match="different request"):
        submit("joint")


def test_deleting_frees_rows_and_files_and_ids_are_not_reused(service):
    (run,) = service.finished("ber")
    with pytest.raises(EbbingError, match="still has runs"):
        service.client.benchmarks.delete("umls-demo")
    service.client.runs.delete(run["id"])
    service.client.datasets.delete("umls")
    folders.sweep(service.database, service.store)
    assert service.files() == service.files("datasets") == []
    assert row_counts(service) == {"benchmarks": 1}
    assert service.launch() == [run["id"] + 1]
