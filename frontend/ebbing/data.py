"""The client's datasets and benchmarks."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias
from urllib.parse import quote
from zipfile import ZipFile

from ebbing.connection import Connection, Items, Json
from ebbing.errors import EbbingError
from ebbing.waiting import Watcher, poll

if TYPE_CHECKING:
    from pandas import DataFrame

# A file or folder, a file's name and content, or a table.
Source: TypeAlias = "str | PathLike[str] | tuple[str, bytes] | DataFrame"


@dataclass
class Datasets:
    connection: Connection

    def add(
        self,
        sources: "Source | Sequence[Source]",
        name: str,
        names: "Source | None" = None,
        **options: Any,
    ) -> Json:
        """Import facts. `names` maps ids to readable names; docs/data.md lists the `options`."""
        return self._upload("/datasets", sources, names, {"name": name, **options})

    def preview(
        self, sources: "Source | Sequence[Source]", names: "Source | None" = None, **options: Any
    ) -> Json:
        """What `add` would make of the sources. Nothing is stored."""
        return self._upload("/datasets/-/preview", sources, names, options)

    def list(self) -> Items:
        return self.connection.items("/datasets")

    def get(self, name: str) -> Json:
        return self.connection.get(f"/datasets/{_segment(name)}")

    def export(self, name: str) -> Iterator[Json]:
        return map(json.loads, self.export_lines(name))

    def export_lines(self, name: str) -> Iterator[str]:
        with self.connection.stream("GET", f"/datasets/{_segment(name)}/export") as response:
            yield from response.iter_lines()

    def delete(self, name: str) -> None:
        self.connection.request("DELETE", f"/datasets/{_segment(name)}")

    def _upload(self, path: str, sources: Any, names: "Source | None", options: Json) -> Json:
        is_one = not isinstance(sources, list | tuple) or any(isinstance(s, bytes) for s in sources)
        fields = {key: value for key, value in options.items() if value is not None}
        with ExitStack() as stack:
            files = [
                (field, opened)
                for field, given in (
                    ("files", [sources] if is_one else sources),
                    ("names", [names]),
                )
                for source in given
                if source is not None
                for opened in _open(source, stack)
            ]
            return self.connection.request("POST", path, data=fields, files=files)


@dataclass
class Benchmarks:
    connection: Connection

    def catalogue(self) -> Items:
        return self.connection.items("/catalogue")

    def start_install(self, name: str) -> Json:
        return self.connection.post(f"/catalogue/{_segment(name)}/install")

    def install(self, name: str, watch: Watcher | None = None) -> Json:
        """Install a catalogue benchmark, unless it is there, and return it."""
        self.start_install(name)
        entry = poll(
            lambda: self.connection.get(f"/catalogue/{_segment(name)}"),
            lambda entry: entry["state"] != "installing",
            watch,
        )
        if entry["state"] != "installed":
            raise EbbingError(
                entry["message"] or "The service restarted meanwhile. Try again.", 502
            )
        return self.get(name)

    def create(
        self, name: str, dataset: str, partition: str, tasks: int | None = None, **cut: Any
    ) -> Json:
        """Cut a dataset into tasks; docs/benchmarks.md lists the further options."""
        request = {"name": name, "dataset": dataset, "partition": partition, "tasks": tasks, **cut}
        given = {key: value for key, value in request.items() if value is not None}
        return self.connection.post("/benchmarks", given)

    def list(self) -> Items:
        return self.connection.items("/benchmarks")

    def get(self, name: str) -> Json:
        return self.connection.get(f"/benchmarks/{_segment(name)}")

    def names(self, name: str, kind: str = "entity", search: str = "", **paging: Any) -> Items:
        """The entities or relations whose name contains `search`."""
        path = f"/benchmarks/{_segment(name)}/names"
        return self.connection.items(path, kind=kind, search=search, **paging)

    def delete(self, name: str) -> None:
        self.connection.request("DELETE", f"/benchmarks/{_segment(name)}")


def _segment(name: str) -> str:
    """A name as one step of a path, whatever is in it."""
    return quote(name.replace("/", "∕") or " ", safe="").replace(".", "%2E")


def _open(source: Source, stack: ExitStack) -> Iterator[tuple[str, bytes | IO[bytes]]]:
    if isinstance(source, tuple):
        yield source
    elif isinstance(source, str | PathLike):
        path = Path(source).expanduser()
        if not path.is_dir():
            # The folder's name goes along: it may be a snapshot's number.
            yield f"{path.absolute().parent.name}/{path.name}", stack.enter_context(path.open("rb"))
            return
        buffer = BytesIO()
        with ZipFile(buffer, "w", strict_timestamps=False) as archive:
            for file in path.rglob("*"):
                archive.write(file, file.relative_to(path))
        yield f"{path.resolve().name}.zip", buffer.getvalue()
    else:
        table = source.reset_index() if any(source.index.names) else source
        # As text, because Parquet cannot hold a column of mixed types; 2.0 as 2, because pandas
        # turns whole numbers into floats unasked.
        texts = table.convert_dtypes().astype("string").rename(columns=str)
        yield "table.parquet", texts.to_parquet(index=False)
