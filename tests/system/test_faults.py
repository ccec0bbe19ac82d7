"""Real processes, broken on purpose, on the embedded stack and on PostgreSQL with Redis."""

import contextlib
import signal
import sys

import psutil
import pytest

from ebbing_db.database import Database
from ebbing_db.settings import ServiceSettings
from ebbing_engine import evaluate, recipe
from ebbing_worker.queue import JobQueue
from support.servers import Postgres, Redis, until
from support.stacks import Stack, is_alive

CHANGES = {"epochs": 80, "dim": 32, "validate_every": 0, "device": "cpu"}
ENDLESS = {"epochs": 100_000, "compile": "off"}


@pytest.fixture(scope="module")
def started(request, tmp_path_factory):
    with contextlib.ExitStack() as exits:
        urls, servers = {}, (None, None)
        if request.param == "cluster":
            servers = exits.enter_context(Postgres()), exits.enter_context(Redis())
            urls = {"database_url": servers[0].new_database(), "broker_url": servers[1].url}
        stack = exits.enter_context(
            Stack(tmp_path_factory.mktemp("stack") / "home", lease_seconds=3, **urls)
        )
        stack.postgres, stack.redis = servers
        settings = ServiceSettings(home=stack.home, **urls)
        stack.queue, stack.database = JobQueue(settings), Database(settings)
        stack.start_api()
        yield stack
        assert "hunter2" not in stack.log.read_text()


@pytest.fixture
def stack(started):
    """One worker before each test; afterwards no file that no run owns."""
    if not started.workers:
        started.start_worker()
    yield started
    runs = started.client.runs.list()
    owned = sum(len(run["tasks"]) for run in runs)
    until(lambda: len(list(started.home.glob("store/runs/*"))) == owned)
    for run in runs:
        started.client.runs.delete(run["id"])
    until(lambda: not list(started.home.glob("store/runs/*")))


@pytest.fixture(scope="module")
def undisturbed(umls):
    return evaluate(umls, recipe("ewc-wave", changes=CHANGES))


def pytest_generate_tests(metafunc):
    """Both stacks, in the same order everywhere, so that each is started once."""
    if "stack" in metafunc.fixturenames:
        embedded = [] if hasattr(metafunc.function, "cluster_only") else ["embedded"]
        metafunc.parametrize("started", ["cluster", *embedded], indirect=True, scope="module")


def cluster_only(test):
    test.cluster_only = True
    return test


def launch(stack, method="ewc-wave", **changes):
    return stack.client.experiments.launch("umls-demo", method, set=CHANGES | changes)["runs"][0][
        "id"
    ]


def under_way(stack, **changes):
    """A run that has finished its first task or, if it is endless, some epoch."""
    run = launch(stack, **changes)
    until(lambda: stack.client.runs.get(run)["progress" if changes else "tasks"])
    return run


def ends_whole(stack, run, undisturbed):
    """With the numbers of a run that nothing happened to, and no row lost or doubled."""
    ended = stack.client.runs.wait(run, timeout=120)
    assert (ended["state"], ended["error"]) == ("finished", None)
    assert (ended["summary"]["mrr"], ended["summary"]["forgetting"]) == (
        undisturbed.mrr,
        undisturbed.forgetting,
    )
    assert len(stack.client.runs.epochs(run)) == 4 * CHANGES["epochs"]
    assert len(stack.client.runs.metrics(run)) == 13
    assert len(stack.client.runs.replay(run)) == undisturbed.stored_facts
    return ended


def still_works(stack):
    return (
        stack.client.runs.wait(launch(stack, "finetune", epochs=1), timeout=120)["state"]
        == "finished"
    )


def trainer_of(stack, run):
    return stack.worker_of(run).children()[0]


def test_killed_trainer(stack, undisturbed):
    run = under_way(stack)
    first = stack.client.runs.get(run)["tasks"][0]
    trainer_of(stack, run).kill()
    ended = ends_whole(stack, run, undisturbed)
    assert (ended["attempt"], ended["tasks"][0]) == (2, first)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_stopped_worker(stack, undisturbed, how):
    run = under_way(stack)
    stack.stop_worker(stack.worker_of(run), how)
    if how == signal.SIGTERM:
        handed_back = stack.client.runs.get(run)
        assert (handed_back["state"], handed_back["error"]) == ("queued", None)
    stack.start_worker()
    assert ends_whole(stack, run, undisturbed)["attempt"] == 2


@pytest.mark.parametrize("everything", [False, True])
def test_killed_api(stack, undisturbed, everything):
    run, waiting = under_way(stack), launch(stack, epochs=1)
    stack.api.kill()
    if everything:
        stack.stop_worker(stack.workers[0])
        stack.start_worker()
    stack.api.wait()
    stack.start_api()
    assert ends_whole(stack, run, undisturbed)["attempt"] == 1 + everything
    assert stack.client.runs.wait(waiting, timeout=120)["state"] == "finished"


def test_a_worker_frozen_past_its_lease(stack, undisturbed):
    run = under_way(stack)
    frozen = [stack.worker_of(run), trainer_of(stack, run)]
    # Between transactions: on SQLite, a process frozen inside one would hold up all writers.
    with stack.database.write():
        for process in frozen:
            process.suspend()
    second = stack.start_worker()
    until(lambda: stack.client.runs.get(run)["attempt"] == 2)
    for process in frozen:
        process.resume()
    assert ends_whole(stack, run, undisturbed)["attempt"] == 2
    stack.stop_worker(second)
    assert still_works(stack)


def test_a_job_delivered_twice(stack, undisturbed):
    run = launch(stack)
    stack.queue.publish([(run, False)] * 3)
    ends_whole(stack, run, undisturbed)
    assert still_works(stack)
    assert stack.client.runs.get(run)["attempt"] == 1


def test_cancel_while_running_and_while_queued(stack):
    running, queued = under_way(stack, **ENDLESS), launch(stack)
    trainer = trainer_of(stack, running)
    assert [stack.client.runs.cancel(run)["state"] for run in (queued, running)] == [
        "cancelled"
    ] * 2
    until(lambda: not is_alive(trainer))
    assert still_works(stack)
    assert [stack.client.runs.get(run)["attempt"] for run in (queued, running)] == [0, 1]


def test_delete_while_running(stack):
    stack.client.runs.delete(under_way(stack))
    assert still_works(stack)
    assert len(stack.client.runs.list()) == 1


def test_a_store_that_refuses_writes_fails_the_run_until_it_is_mended(stack, undisturbed):
    folder = stack.home / "store" / "runs"
    with contextlib.suppress(FileNotFoundError):
        folder.rmdir()
    folder.touch()
    failed = stack.client.runs.wait(launch(stack), timeout=120)
    assert (failed["state"], failed["tasks"]) == ("failed", [])
    assert "refused a write" in failed["error"]
    folder.unlink()
    ends_whole(stack, stack.client.runs.resume(failed["id"])["id"], undisturbed)


def test_a_run_that_diverges(stack):
    run = launch(stack, "ewc", scorer="distmult", learning_rate=1000, **{"ewc.strength": 1e12})
    failed = stack.client.runs.wait(run, timeout=120)
    assert (failed["state"], failed["attempt"]) == ("failed", 1)
    assert "diverged" in failed["error"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_trainer_that_runs_out_of_memory(stack):
    assert still_works(stack)
    (trainer,) = stack.workers[0].children()
    trainer.rlimit(psutil.RLIMIT_AS, [trainer.memory_info().vms + 2**27] * 2)
    failed = stack.client.runs.wait(launch(stack, dim=1024, negatives=128), timeout=120)
    assert failed["state"] == "failed"
    assert "ran out of memory" in failed["error"]


def test_a_run_for_cuda_is_not_taken_by_a_worker_without_one(stack):
    if until(stack.client.workers)[0]["gpu"]:
        pytest.skip("this machine has a GPU")
    run = launch(stack, device="cuda")
    assert still_works(stack)
    assert "worker with a GPU" in stack.client.runs.get(run)["waiting_for"]


@cluster_only
@pytest.mark.parametrize("until_the_job_ends", [False, True])
def test_redis_killed_and_back_empty(stack, undisturbed, until_the_job_ends):
    run, lost = under_way(stack), launch(stack, epochs=1)
    stack.redis.stop(signal.SIGKILL)
    if until_the_job_ends:
        stack.client.runs.wait(run, timeout=120)
    stack.redis.start()
    assert ends_whole(stack, run, undisturbed)["attempt"] == 1
    assert stack.client.runs.wait(lost, timeout=120)["state"] == "finished"


@cluster_only
def test_postgresql_restarted(stack, undisturbed):
    run = under_way(stack)
    stack.postgres.stop()
    assert stack.client.connection.http.get("/runs").status_code == 503
    stack.postgres.start()
    ends_whole(stack, run, undisturbed)
    assert still_works(stack)
