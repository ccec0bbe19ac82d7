"""Programs that tests start for themselves, on free loopback ports."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import psycopg
import pytest


def require(program, folders=()):
    found = shutil.which(program, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)]))
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def until(condition, seconds=90, ignoring=()):
    """The first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            if value := condition():
                return value
        except ignoring:
            if time.monotonic() > deadline:
                raise
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


class Server:
    stop_signal = signal.SIGTERM
    options = None

    def __enter__(self):
        self.port, self.folder = free_port(), Path(tempfile.mkdtemp(prefix="ebbing-test-"))
        self.prepare()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(
            self.command(), cwd=self.folder, **quiet, **self.options or {}
        )
        until(self.is_up, ignoring=(OSError, psycopg.OperationalError))

    def is_up(self):
        socket.create_connection(("127.0.0.1", self.port)).close()
        return True

    def stop(self, how=None):
        self.process.send_signal(how or self.stop_signal)
        self.process.wait()


class Redis(Server):
    """It saves nothing, so it comes back empty."""

    def command(self):
        return [
            require("redis-server"),
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--save",
            "",
        ]

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"


class S3(Server):
    def command(self):
        return [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(self.port)]


class Postgres(Server):
    stop_signal = signal.SIGINT  # do not wait for clients

    def prepare(self):
        self.bin = (
            Path(require("initdb", Path("/usr/lib/postgresql").glob("*/bin"))).resolve().parent
        )
        if os.geteuid() == 0:  # it refuses to run as root
            self.options = {"user": "nobody"}
            shutil.chown(self.folder, "nobody")
        create = [
            self.bin / "initdb",
            "-D",
            "data",
            "-U",
            "ebbing",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "-N",
        ]
        subprocess.run(
            create, cwd=self.folder, check=True, capture_output=True, **self.options or {}
        )

    def command(self):
        return [
            self.bin / "postgres",
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-k",
            "",
            "-F",
        ]

    def is_up(self):
        self.execute("SELECT 1")
        return True

    def execute(self, statement):
        with psycopg.connect(
            f"postgresql://ebbing@127.0.0.1:{self.port}/postgres", autocommit=True
        ) as c:
            c.execute(statement)

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name}")
        return f"postgresql+psycopg://ebbing:hunter2@127.0.0.1:{self.port}/{name}"
