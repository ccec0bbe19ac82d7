"""The child process that trains: it reads claims from standard input, one run at a time."""

import gc
import json
import logging
import os
import platform
import signal
import sys
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import version
from queue import SimpleQueue
from threading import Thread

import psutil
import torch
from sqlalchemy.exc import DBAPIError

from ebbing_db.database import Database
from ebbing_db.lifecycle import Claim, ClaimLostError
from ebbing_db.logs import start_logging
from ebbing_db.settings import ServiceSettings, read_settings
from ebbing_db.store import Store, StoreError
from ebbing_engine import Benchmark, Recipe, train
from ebbing_engine.errors import EngineError
from ebbing_engine.events import Checkpoint
from ebbing_engine.files import CHECKPOINT, read_tensors
from ebbing_engine.runtime import Runtime, choose_runtime
from ebbing_worker.recorder import Recorder

REUSE_BELOW_BYTES = 1 << 30
log = logging.getLogger(__name__)


def carry_out(recorder: Recorder, store: Store) -> None:
    run = recorder.read_run()
    benchmark = Benchmark.from_files(lambda name: store.read(run.benchmark.folder, name))
    recipe = Recipe.stored(run.method, run.options, run.settings, run.seed)
    resume = None
    if run.tasks:
        last = run.tasks[-1]
        resume = Checkpoint(last.task, read_tensors(store.read(last.folder, CHECKPOINT)))
    if run.runtime:
        runtime = Runtime(**run.runtime)
    else:
        runtime = choose_runtime(benchmark, recipe, first_task=len(run.tasks) + 1)
    versions = {name: version(name) for name in ("ebbing", "torch", "numpy")}
    versions |= {"python": platform.python_version(), "platform": platform.platform()}
    recorder.begin(benchmark, recipe, asdict(runtime), versions)
    for event in train(benchmark, recipe, runtime, resume):
        recorder.record(event)
    recorder.finish()


def attempt(held: Claim, settings: ServiceSettings, database: Database, store: Store) -> bool:
    """Returns whether the run finished. Ordinary errors fail it; they are not tried again."""
    recorder = Recorder(database, store, held)
    try:
        carry_out(recorder, store)
    except ClaimLostError:
        return False
    except Exception as error:
        recorder.fail(settings.redact(explain(error)))
        return False
    return True


def explain(error: Exception) -> str:
    if isinstance(error, EngineError | StoreError):
        return str(error)
    if isinstance(error, MemoryError | torch.OutOfMemoryError) or "allocate memory" in str(error):
        return "The trainer ran out of memory. Lower dim, batch_size or negatives."
    log.error("A run failed.", exc_info=error)
    if isinstance(error, DBAPIError):
        return f"The database refused a write: {error.orig}"
    return f"{type(error).__name__}: {error}"[:2000]


def describe_machine() -> dict[str, object]:
    if torch.cuda.is_available():
        card = torch.cuda.get_device_properties(0)
        return {"gpu": card.name, "memory_bytes": card.total_memory}
    return {"gpu": None, "memory_bytes": psutil.virtual_memory().total}


def listen(claims: "SimpleQueue[Claim]") -> None:
    for line in sys.stdin:
        claims.put(Claim(*json.loads(line)))
    os.killpg(0, signal.SIGKILL)  # the supervisor is gone; this group is ours alone


def reply(pipe: int, message: dict[str, object]) -> None:
    with suppress(BrokenPipeError):  # `listen` ends this process
        os.write(pipe, json.dumps(message).encode() + b"\n")


def main() -> None:
    replies = os.dup(1)
    os.dup2(2, 1)  # whatever a library prints must not be taken for a reply
    os.nice(10)  # the API and the web app come first
    settings = read_settings()
    start_logging(settings, "trainer")
    database, store = Database(settings), Store(settings.store)
    claims: SimpleQueue[Claim] = SimpleQueue()
    Thread(target=listen, args=[claims], daemon=True).start()
    gc.freeze()  # the modules are here to stay, and rescanning them slows every run
    reply(replies, describe_machine())
    while True:
        finished = attempt(claims.get(), settings, database, store)
        is_small = psutil.Process().memory_info().rss < REUSE_BELOW_BYTES
        used_gpu = torch.cuda.is_available() and torch.cuda.memory_reserved() > 0
        reply(replies, {"reusable": finished and is_small and not used_gpu})


if __name__ == "__main__":
    main()
