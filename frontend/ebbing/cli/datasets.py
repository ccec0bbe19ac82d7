import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ebbing.cli.output import AsJson, client, print_items, print_json, print_table, say

app = typer.Typer()
Column = Annotated[str | None, typer.Option(help="A column's header, or its number from 1.")]
ColumnOrNone = Annotated[str | None, typer.Option(help="The same, or 'none' to ignore it.")]


@app.command()
def add(
    files: Annotated[list[Path], typer.Argument(exists=True, help="Tables, archives or folders.")],
    name: Annotated[str, typer.Option()],
    names: Annotated[Path | None, typer.Option(exists=True, help="Ids and readable names.")] = None,
    head: Column = None,
    relation: Column = None,
    tail: Column = None,
    time: ColumnOrNone = None,
    split: ColumnOrNone = None,
    header: Annotated[bool | None, typer.Option("--header/--no-header")] = None,
    day_first: Annotated[bool | None, typer.Option("--day-first/--month-first")] = None,
    serial_dates: Annotated[bool | None, typer.Option("--serial-dates/--no-serial-dates")] = None,
    delimiter: Annotated[
        str | None, typer.Option(help="tab, comma, semicolon, pipe, space")
    ] = None,
    encoding: str | None = None,
    sheet: str | None = None,
    skip_bad_rows: Annotated[bool, typer.Option("--skip-bad-rows")] = False,
    as_json: AsJson = False,
) -> None:
    """Import TSV, CSV, xlsx, Parquet or N-Triples. The options are for when it asks."""
    columns = {"head": head, "relation": relation, "tail": tail, "time": time, "split": split}
    dataset = client().datasets.add(
        files,
        name,
        names,
        **columns,
        header=header,
        day_first=day_first,
        serial_dates=serial_dates,
        delimiter=delimiter,
        encoding=encoding,
        sheet=sheet,
        skip_bad_rows=skip_bad_rows,
    )
    _print(dataset, as_json)


@app.command("list")
def list_datasets(as_json: AsJson = False) -> None:
    """List the datasets."""
    columns = "name facts entities relations first_time last_time"
    print_items(client().datasets.list(), columns, as_json)


@app.command()
def show(name: str, as_json: AsJson = False) -> None:
    """Show a dataset and its import report."""
    _print(client().datasets.get(name), as_json)


@app.command()
def export(name: str, _: AsJson = False) -> None:
    """Print every fact as JSON Lines."""
    sys.stdout.buffer.writelines(
        f"{line}\n".encode() for line in client().datasets.export_lines(name)
    )


@app.command()
def delete(name: str) -> None:
    """Delete a dataset. Benchmarks cut from it stay."""
    client().datasets.delete(name)


def _print(dataset: dict[str, Any], as_json: bool) -> None:
    if as_json:
        return print_json(dataset)
    print_table([dataset], "name facts entities relations first_time last_time snapshots")
    if report := dataset["report"]:
        say(f"Rows read: {report['rows']:,}. Self-loops kept: {report['self_loops']:,}.")
        for file in report["files"]:
            columns = ", ".join(f"{role} {column}" for role, column in file["columns"].items())
            say(f"{file['name']}: {file['format']}; columns: {columns}")
        for reason, count in report["dropped"].items():
            say(f"Dropped: {count:,} ({reason})")
        for note in report["notes"]:
            say(note)
    return None
