"""The client's experiments and runs. Whatever gives a list also takes `offset` and `limit`."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from ebbing.connection import Connection, Items, Json
from ebbing.waiting import Watcher, poll


def is_active(run: Json) -> bool:
    return run["state"] in ("queued", "running")


@dataclass
class Experiments:
    connection: Connection

    def launch(
        self,
        benchmark: str,
        methods: str | Sequence[str],
        preset: str = "quick",
        seeds: Sequence[int] = (0,),
        set: Mapping[str, Any] | None = None,
        name: str | None = None,
        idempotency_key: str | None = None,
    ) -> Json:
        """Queue methods x values x seeds. A list among the values of `set` is swept."""
        request = {
            "benchmark": benchmark,
            "methods": [methods] if isinstance(methods, str) else [*methods],
            "preset": preset,
            "seeds": seeds,
            "set": dict(set or {}),
            "name": name,
        }
        return self.connection.post("/experiments", request, idempotency_key)

    def plan(self, **request: Any) -> int:
        """How many runs `launch` would start, given the same arguments by name."""
        return int(self.connection.post("/experiments/plan", request)["runs"])

    def papers(self) -> Items:
        return self.connection.items("/reproductions")

    def reproduce(
        self, name: str, seeds: Sequence[int] | None = None, idempotency_key: str | None = None
    ) -> Json:
        """Launch a paper's table."""
        request = {"name": name, "seeds": seeds}
        return self.connection.post("/reproductions", request, idempotency_key)

    def list(self, **paging: Any) -> Items:
        return self.connection.items("/experiments", **paging)

    def get(self, experiment: int, with_runs: bool = True) -> Json:
        return self.connection.get(f"/experiments/{experiment}", with_runs=with_runs)

    def wait(
        self, experiment: int, watch: Watcher | None = None, timeout: float | None = None
    ) -> Json:
        def is_done(latest: Json) -> bool:
            return not any(map(is_active, latest["runs"]))

        return poll(lambda: self.get(experiment), is_done, watch, timeout)

    def cancel(self, experiment: int) -> Json:
        return self.connection.post(f"/experiments/{experiment}/cancel")

    def delete(self, experiment: int) -> None:
        self.connection.request("DELETE", f"/experiments/{experiment}")


@dataclass
class Runs:
    connection: Connection

    def get(self, run: int) -> Json:
        return self.connection.get(f"/runs/{run}")

    def wait(self, run: int, watch: Watcher | None = None, timeout: float | None = None) -> Json:
        return poll(lambda: self.get(run), lambda latest: not is_active(latest), watch, timeout)

    def cancel(self, run: int) -> Json:
        return self.connection.post(f"/runs/{run}/cancel")

    def resume(self, run: int) -> Json:
        return self.connection.post(f"/runs/{run}/resume")

    def continue_with(
        self,
        run: int,
        dataset: str,
        name: str | None = None,
        hold_out: float = 0.2,
        idempotency_key: str | None = None,
    ) -> Json:
        """Queue a new run that learns `dataset` as one more task after this one's last."""
        request = {"dataset": dataset, "name": name, "hold_out": hold_out}
        return self.connection.post(f"/runs/{run}/continue", request, idempotency_key)

    def delete(self, run: int) -> None:
        self.connection.request("DELETE", f"/runs/{run}")

    def epochs(self, run: int, **paging: Any) -> Items:
        return self.connection.items(f"/runs/{run}/epochs", **paging)

    def metrics(self, run: int, **filters: Any) -> Items:
        """The task-by-task matrix. Filters: `protocol`, `side`, `subset`."""
        return self.connection.items(f"/runs/{run}/metrics", **filters)

    def relation_metrics(self, run: int, relation: str | None = None, **paging: Any) -> Items:
        return self.connection.items(f"/runs/{run}/relation-metrics", relation=relation, **paging)

    def relations(self, run: int, task: int | None = None, **paging: Any) -> Items:
        """By how much MRR they lost."""
        return self.connection.items(f"/runs/{run}/relations", task=task, **paging)

    def forgotten(self, run: int, relation: str | None = None, **filters: Any) -> Items:
        """Worst first. Further filters: `task`, `entity`, `improved`."""
        return self.connection.items(f"/runs/{run}/forgotten", relation=relation, **filters)

    def rivals(self, run: int, fact: int, side: str, **paging: Any) -> Items:
        return self.connection.items(f"/runs/{run}/rivals", fact=fact, side=side, **paging)

    def replay(
        self, run: int, relation: str | None = None, task: int | None = None, **paging: Any
    ) -> Items:
        return self.connection.items(f"/runs/{run}/replay", relation=relation, task=task, **paging)

    def candidates(self, run: int, task: int, relation: str | None = None, **paging: Any) -> Items:
        return self.connection.items(
            f"/runs/{run}/candidates", task=task, relation=relation, **paging
        )

    def coverage(self, run: int, **paging: Any) -> Items:
        return self.connection.items(f"/runs/{run}/coverage", **paging)

    def selection(self, run: int, task: int, relation: str, versus: int | None = None) -> Json:
        return self.connection.get(
            f"/runs/{run}/selection", task=task, relation=relation, versus=versus
        )

    def predict(
        self,
        run: int,
        *,
        relation: str,
        head: str | None = None,
        tail: str | None = None,
        after_task: int | None = None,
        limit: int | None = 10,
    ) -> Items:
        """The best tails for a `head`, or heads for a `tail`."""
        query = {"head": head, "relation": relation, "tail": tail, "after_task": after_task}
        return self.connection.items(f"/runs/{run}/predict", 0, limit, **query)

    def movement(self, run: int, entity: str) -> Json:
        return self.connection.get(f"/runs/{run}/movement", entity=entity)

    def files(self, run: int) -> Items:
        return self.connection.items(f"/runs/{run}/files")

    def file(self, run: int, name: str, after_task: int | None = None) -> bytes:
        return self.connection.content(f"/runs/{run}/files/{name}", after_task=after_task)

    def export(
        self,
        run: int,
        to: str | PathLike[str],
        after_task: int | None = None,
        overwrite: bool = False,
    ) -> Sequence[Path]:
        """Write all of the run's files, and run.json, into the folder `to`."""
        paths = [Path(to).expanduser() / Path(name).name for name in ["run.json", *self.files(run)]]
        if not overwrite and (taken := next((path for path in paths if path.exists()), None)):
            raise FileExistsError(f"{taken} exists. Choose another folder, or overwrite.")
        contents = [json.dumps(self.get(run), indent=2).encode()]
        contents += [self.file(run, path.name, after_task) for path in paths[1:]]
        paths[0].parent.mkdir(parents=True, exist_ok=True)
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content)
        return paths

    def list(self, **filters: Any) -> Items:
        """Newest first. Filters: `experiment`, `benchmark`, `method`, `state`."""
        return self.connection.items("/runs", **filters)
