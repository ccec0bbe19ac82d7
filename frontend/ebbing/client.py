"""The client. Results are the API's JSON, as plain dictionaries and lists."""

from collections.abc import Mapping, Sequence
from typing import Any

from ebbing.connection import Connection, Items, Json
from ebbing.data import Benchmarks, Datasets
from ebbing.runs import Experiments, Runs


class Client:
    """`url` and `token` default to EBBING_URL and EBBING_TOKEN."""

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        self.connection = Connection(url, token)
        self.datasets = Datasets(self.connection)
        self.benchmarks = Benchmarks(self.connection)
        self.experiments = Experiments(self.connection)
        self.runs = Runs(self.connection)

    def run(
        self,
        benchmark: str,
        methods: str | Sequence[str],
        preset: str = "quick",
        seeds: Sequence[int] = (0,),
        set: Mapping[str, Any] | None = None,
        name: str | None = None,
    ) -> Json:
        """Launch an experiment and return it once its runs have ended."""
        experiment = self.experiments.launch(benchmark, methods, preset, seeds, set, name)
        return self.experiments.wait(experiment["id"])

    def compare(
        self, experiment: int | Sequence[int] = (), runs: Sequence[int] = (), **measure: str
    ) -> Json:
        """`measure` may choose the `metric`, `protocol` and `side`."""
        return self.connection.get("/comparison", experiment=experiment, run=runs, **measure)

    def comparison_file(
        self,
        suffix: str,
        experiment: int | Sequence[int] = (),
        runs: Sequence[int] = (),
        **measure: str,
    ) -> bytes:
        """The comparison as `csv` or `tex`."""
        path = f"/comparison/comparison.{suffix}"
        return self.connection.content(path, experiment=experiment, run=runs, **measure)

    def health(self) -> Json:
        return self.connection.get("/health")

    def workers(self) -> Items:
        return self.connection.items("/workers")

    def methods(self) -> Items:
        return self.connection.items("/methods")

    def settings(self) -> Items:
        return self.connection.items("/settings")

    def presets(self) -> Items:
        return self.connection.items("/presets")
