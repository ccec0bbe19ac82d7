"""docker-compose.yml is validated, and its commands and settings are run as plain processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import fsspec
import pytest
import yaml

from ebbing import Client, EbbingError
from support.servers import S3, Redis, require, until
from support.stacks import Stack

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def services():
    resolved = subprocess.run(
        [require("docker-compose"), "--profile", "gpu", "config"],
        cwd=ROOT,
        env=os.environ | {"EBBING_TOKEN": "sesame"},
        capture_output=True,
        check=True,
    )
    return yaml.safe_load(resolved.stdout)["services"]


def test_only_the_app_and_the_api_are_published_and_only_on_loopback(services):
    published = {
        name: str(service["ports"]) for name, service in services.items() if "ports" in service
    }
    assert published.keys() == {"api", "ui"}
    assert all("127.0.0.1" in ports for ports in published.values())
    assert all("healthcheck" in service for service in services.values())
    assert services["gpu-worker"]["profiles"] == ["gpu"]
    assert (
        (Path(services["api"]["build"]["context"]) / "Dockerfile").read_text().count("USER ebbing")
    )


@pytest.mark.parametrize("store", ["folder", "s3"])
def test_its_commands_train_a_run(services, postgres, tmp_path, store):
    with Redis() as redis, S3() as s3, Stack(tmp_path / "data", token="sesame") as stack:
        local = {
            services["api"]["environment"]["EBBING_DATABASE_URL"]: postgres.new_database(),
            "redis:6379": f"127.0.0.1:{redis.port}",
            "api:8000": f"127.0.0.1:{stack.port}",
            "/data/store": "s3://ebbing/store" if store == "s3" else "/data/store",
            "/data": str(stack.home),
            "0.0.0.0": "127.0.0.1",
        }
        ports = {"8000": str(stack.port), "8501": str(stack.ui_port)}

        def here(text, replacements=local):
            for theirs, ours in replacements.items():
                text = text.replace(theirs, ours)
            return text

        bucket = {"key": "key", "secret": "secret", "endpoint_url": f"http://127.0.0.1:{s3.port}"}
        files = fsspec.filesystem("s3", use_listings_cache=False, **bucket)
        files.mkdir("ebbing")
        stack.environment |= {
            key: here(value) for key, value in services["api"]["environment"].items()
        }
        stack.environment |= {f"FSSPEC_S3_{key.upper()}": value for key, value in bucket.items()}
        stack.environment["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"

        def is_healthy(name):
            kind, *test = (
                here(word, ports).replace("$$", "$")
                for word in services[name]["healthcheck"]["test"]
            )
            done = subprocess.run(
                test, shell=kind == "CMD-SHELL", env=stack.environment, capture_output=True
            )
            return done.returncode == 0

        for name in ("api", "worker", "ui"):
            assert services[name]["environment"] == services["api"]["environment"]
            stack.spawn(*(here(word, local | ports) for word in services[name]["command"][1:]))
            until(lambda name=name: is_healthy(name))

        (run,) = stack.client.run("umls-demo", "ber", set={"epochs": 2})["runs"]
        assert run["state"] == "finished"
        assert stack.client.runs.predict(run["id"], head="plant", relation="isa")
        with pytest.raises(EbbingError, match="token"):
            Client(stack.settings["url"]).runs.list()

        def stored():
            return files.find("ebbing/store/runs") or list(stack.home.glob("store/runs/*/*"))

        assert len(stored()) == 12
        assert (stack.home / "store").exists() == (store == "folder")
        stack.client.runs.delete(run["id"])
        until(lambda: not stored())
        assert "sesame" not in stack.log.read_text()


def test_a_cluster_is_backed_up_and_restored(postgres, tmp_path):
    original, copy = postgres.new_database(), postgres.new_database()
    with Stack(tmp_path / "home", database_url=original) as stack:
        stack.start_api()
        stack.start_worker()
        (run,) = stack.client.run("umls-demo", "ber", set={"epochs": 2})["runs"]
        lost = stack.client.runs.forgotten(run["id"])
        dump = subprocess.check_output(
            [postgres.bin / "pg_dump", "-Fc", original.replace("+psycopg", "")]
        )
        shutil.copytree(stack.home / "store", tmp_path / "copy" / "store")
    subprocess.run(
        [postgres.bin / "pg_restore", "-d", copy.replace("+psycopg", "")], input=dump, check=True
    )
    with Stack(tmp_path / "copy", database_url=copy) as stack:
        stack.start_api()
        assert (stack.client.runs.get(run["id"]), stack.client.runs.forgotten(run["id"])) == (
            run,
            lost,
        )
