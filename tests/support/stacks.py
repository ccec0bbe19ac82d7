"""Ebbing's own processes, started as users start them."""

import contextlib
import os
import signal
import subprocess
import sys

import psutil

from ebbing import Client, EbbingError
from support.servers import free_port, until

EBBING = [sys.executable, "-m", "ebbing"]


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Stack:
    """`settings` are EBBING_* variables, in lower case and without the prefix."""

    def __init__(self, home, **settings):
        self.home, self.port, self.ui_port = home, free_port(), free_port()
        self.settings = {"home": home, "url": f"http://127.0.0.1:{self.port}", **settings}
        self.environment = os.environ | {
            f"EBBING_{k.upper()}": str(v) for k, v in self.settings.items()
        }
        self.client = Client(self.settings["url"], settings.get("token"))
        self.log = home.parent / f"{self.port}.log"
        self.processes, self.workers = [], []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.family():
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        for process in self.processes:
            process.wait()
        print(self.log.read_text() if self.log.exists() else "")

    def family(self):
        """Every process that this stack started, and theirs."""
        own = [process for process in self.processes if process.poll() is None]
        return own + [child for process in own for child in process.children(recursive=True)]

    def spawn(self, *arguments, environment=None):
        with self.log.open("a") as log:
            process = psutil.Popen(
                [*EBBING, *map(str, arguments)],
                env=self.environment | (environment or {}),
                cwd=self.home.parent,
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)
        return process

    def command(self, *arguments, check=True):
        done = subprocess.run(
            [*EBBING, *map(str, arguments)], env=self.environment, capture_output=True, text=True
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def up(self, workers=1):
        started = self.log.read_text().count("Ebbing is running") if self.log.exists() else 0
        process = self.spawn(
            "up", "--port", self.port, "--ui-port", self.ui_port, "--workers", workers
        )
        until(lambda: self.log.read_text().count("Ebbing is running") > started)
        return process

    def start_api(self):
        self.api = self.spawn("api", "--port", self.port)
        until(self.client.health, ignoring=EbbingError)

    def start_worker(self):
        worker = self.spawn("worker")
        self.workers.append(worker)
        return worker

    def worker_of(self, run):
        pid = int(self.client.runs.get(run)["worker"].split(":")[1])
        return next(worker for worker in self.workers if worker.pid == pid)

    def stop_worker(self, worker, how=signal.SIGKILL):
        """Returns once its trainer has gone too."""
        children = worker.children(recursive=True)
        worker.send_signal(how)
        worker.wait(60)
        self.workers.remove(worker)
        until(lambda: not any(map(is_alive, children)))
