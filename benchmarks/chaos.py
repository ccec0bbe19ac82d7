"""200 runs from 20 clients over 3 workers that are killed at random. Each must finish exactly once.

    python benchmarks/chaos.py

It starts its own PostgreSQL and Redis. Every submit is sent twice, with its idempotency key.
"""

import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from ebbing import Client
from support.servers import Postgres, Redis, until
from support.stacks import Stack

CLIENTS, RUNS_EACH, WORKERS, EPOCHS, SECONDS_BETWEEN_KILLS = 20, 10, 3, 5, 7


def submit(url, number):
    experiments = Client(url).experiments
    for seed in [*range(RUNS_EACH)] * 2:
        key = f"{number}-{seed}"
        experiments.launch(
            "umls-demo", "replay", seeds=[seed], set={"epochs": EPOCHS}, idempotency_key=key
        )


def main(stack):
    stack.start_api()
    for _ in range(WORKERS):
        stack.start_worker()
    runs, started, kills = stack.client.runs, time.monotonic(), 0
    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(submit, [stack.settings["url"]] * CLIENTS, range(CLIENTS)))
    while runs.list(state="queued", limit=1) or runs.list(state="running", limit=1):
        time.sleep(random.uniform(0, 2 * SECONDS_BETWEEN_KILLS))
        stack.stop_worker(random.choice(stack.workers))
        stack.start_worker()
        kills += 1

    ended = runs.list()
    assert len(ended) == CLIENTS * RUNS_EACH
    assert {run["state"] for run in ended} == {"finished"}
    assert len({(run["seed"], run["summary"]["mrr"]) for run in ended}) == RUNS_EACH
    assert {runs.epochs(run["id"], limit=1).total for run in ended} == {4 * EPOCHS}
    until(lambda: len(list(stack.home.glob("store/runs/*"))) == 4 * len(ended))
    print(
        f"{len(ended)} runs finished once each in {time.monotonic() - started:.0f} s. "
        f"{kills} workers were killed, and {sum(run['attempt'] > 1 for run in ended)} runs resumed."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres, Redis() as redis:
        urls = {"database_url": postgres.new_database(), "broker_url": redis.url}
        with Stack(Path(folder) / "home", lease_seconds=5, **urls) as started:
            main(started)
