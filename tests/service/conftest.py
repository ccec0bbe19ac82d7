"""The API in this process, on each database, with training done on demand."""

import pytest
from fastapi.testclient import TestClient

from ebbing import Client
from ebbing_api.app import create_app
from ebbing_api.context import Context
from ebbing_db import lifecycle
from ebbing_db.settings import ServiceSettings
from ebbing_worker.trainer import attempt

SMALL = {"dim": 16, "epochs": 3, "validate_every": 0}


class Service:
    def __init__(self, **settings):
        self.context = Context(ServiceSettings(**settings))
        self.database, self.store = self.context.database, self.context.store
        self.app = create_app(self.context)
        self.http = TestClient(self.app, "http://localhost/api/v1")
        self.client = Client("http://localhost")
        self.client.connection.http = self.http

    def launch(self, methods="finetune", benchmark="umls-demo", seeds=(0,), **changes):
        launched = self.client.experiments.launch(
            benchmark, methods, seeds=seeds, set=SMALL | changes
        )
        return [run["id"] for run in launched["runs"]]

    def claim(self, run, lease=60):
        with self.database.write() as session:
            return lifecycle.claim(session, run, "test", lease)

    def work(self, *runs):
        for run in runs:
            attempt(self.claim(run), self.context.settings, self.database, self.store)
        return [self.client.runs.get(run) for run in runs]

    def finished(self, *arguments, **changes):
        runs = self.work(*self.launch(*arguments, **changes))
        assert [run["error"] for run in runs] == [None] * len(runs)
        return runs

    def files(self, kind="runs"):
        return sorted((self.context.settings.home / "store" / kind).glob("*/*"))


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def database_url(request):
    if request.param == "sqlite":
        return lambda: None
    return request.getfixturevalue("postgres").new_database


@pytest.fixture(scope="session")
def make_service(tmp_path_factory):
    def make(**settings):
        home = tmp_path_factory.mktemp("home") / "odd [name] 100%?#é"
        home.mkdir()
        return Service(home=home, **settings)

    return make


@pytest.fixture
def service(make_service, database_url):
    made = make_service(database_url=database_url())
    yield made
    made.database.engine.dispose()


@pytest.fixture(scope="module")
def shared(make_service, database_url):
    """For tests that only add to it."""
    made = make_service(database_url=database_url())
    yield made
    made.database.engine.dispose()
