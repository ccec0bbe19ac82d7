"""The trainer process, as its supervisor sees it."""

import json
import os
import select
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any

# Otherwise glibc hands each step's temporaries back to the system, and faults them in again.
KEEP_FREED_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(1 << 28), "MALLOC_MMAP_THRESHOLD_": str(1 << 25)}


class TrainerDiedError(Exception):
    pass


class Trainer:
    """A process of its own makes cancelling certain, and frees a GPU's memory when it ends.

    The two sides exchange lines of JSON. It is started, not forked, because CUDA cannot be forked.
    """

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "ebbing_worker.trainer"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            env=KEEP_FREED_MEMORY | dict(os.environ),
            process_group=0,  # not a session: Linux would give that a full share of the processor
        )
        assert self._process.stdin
        assert self._process.stdout
        self._orders, self._replies = self._process.stdin, self._process.stdout

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, order: object) -> None:
        with suppress(BrokenPipeError):  # `receive` reports the death
            self._orders.write(json.dumps(order).encode() + b"\n")

    def receive(self, timeout: float | None = None) -> dict[str, Any] | None:
        if not select.select([self._replies], [], [], timeout)[0]:
            return None
        if line := self._replies.readline():
            reply: dict[str, Any] = json.loads(line)
            return reply
        status = self._process.wait()
        if status == -signal.SIGKILL:
            raise TrainerDiedError("The trainer was killed, most likely for lack of memory.")
        raise TrainerDiedError(f"The trainer died with status {status}; see the worker's log.")

    def stop(self) -> None:
        if self.is_alive:
            os.killpg(self._process.pid, signal.SIGKILL)  # with any compiler that it started
        self._process.wait()
        self._orders.close()
        self._replies.close()
