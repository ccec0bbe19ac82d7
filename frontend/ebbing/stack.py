"""`ebbing up`: the API, the workers and the web app as child processes."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event

import httpx
import psutil

from ebbing.errors import EbbingError

BYTES_PER_WORKER = 2 << 30
MOST_WORKERS = 8
STOP_SECONDS = 10
QUICK_DEATH_SECONDS, MOST_QUICK_DEATHS = 5, 3


def default_workers() -> int:
    """One for each core, as far as memory allows: a run gains little from a second thread."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(min(cores, psutil.virtual_memory().total // BYTES_PER_WORKER, MOST_WORKERS), 1)


def require_free(host: str, port: int, option: str) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise EbbingError(
            f"Cannot listen on port {port} of {host}: {os.strerror(error.errno or 0)}. If Ebbing "
            f"is already running, use that one; otherwise choose another port with {option}."
        ) from None


class Child:
    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        self.command, self.environment = command, environment
        self.quick_deaths = 0
        self.start()

    def start(self) -> None:
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "ebbing.tether", *self.command],
            env=self.environment,
            stdin=subprocess.PIPE,
            process_group=0,  # Ctrl-C reaches only us, and we stop them in order
        )

    def revive(self) -> None:
        if self.process.poll() is None:
            return
        is_quick = time.monotonic() - self.started < QUICK_DEATH_SECONDS
        self.quick_deaths = (self.quick_deaths + 1) * is_quick
        if self.quick_deaths >= MOST_QUICK_DEATHS:
            raise EbbingError(f"{self.command[0]} keeps stopping; its messages are above.")
        print(f"{self.command[0]} stopped; starting it again.", file=sys.stderr)
        self.start()


def up(home: Path | None, host: str, port: int, ui_port: int, workers: int) -> None:
    if port == ui_port:
        raise EbbingError("--port and --ui-port must differ.")
    require_free(host, port, "--port")
    require_free(host, ui_port, "--ui-port")
    local = {"0.0.0.0": "127.0.0.1", "::": "[::1]", "::1": "[::1]"}.get(host, host)
    api, app = f"http://{local}:{port}", f"http://{local}:{ui_port}"
    environment = os.environ | {"EBBING_URL": api} | ({"EBBING_HOME": str(home)} if home else {})
    environment["EBBING_ALLOWED_HOSTS"] = f"{os.environ.get('EBBING_ALLOWED_HOSTS', '')},{local}"
    stopping = Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())

    children = [Child(["ebbing_api", host, str(port)], environment)]
    try:
        children.append(Child(["ebbing_ui", host, str(ui_port)], environment))
        _await(f"{api}/api/v1/health", children[0], stopping)
        children += [Child(["ebbing_worker"], environment) for _ in range(workers)]
        _await(f"{app}/_stcore/health", children[1], stopping)
        print(
            f"Ebbing is running. Open {app}\nAPI: {api}/api/v1. Ctrl-C stops everything.",
            flush=True,
        )
        while not stopping.wait(0.5):
            for child in children:
                child.revive()
    finally:
        _stop(children)


def _await(url: str, child: Child, stopping: Event) -> None:
    with httpx.Client(trust_env=False, verify=False) as http:
        while not stopping.wait(0.05):
            if child.process.poll() is not None:
                raise EbbingError("Ebbing did not start; the reason is above.")
            with suppress(httpx.TransportError):
                if http.get(url).is_success:
                    return
    raise SystemExit(0)


def _stop(children: list[Child]) -> None:
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for child in children:
        try:
            child.process.wait(max(deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            child.process.kill()
