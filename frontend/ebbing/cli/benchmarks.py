from typing import Annotated, Any

import typer

from ebbing.cli.output import AsJson, client, print_items, print_json, print_table, say
from ebbing.cli.progress import bars

app = typer.Typer()


@app.command("list")
def list_benchmarks(as_json: AsJson = False) -> None:
    """List the installed benchmarks."""
    print_items(client().benchmarks.list(), "name facts entities relations description", as_json)


@app.command()
def catalogue(as_json: AsJson = False) -> None:
    """List the standard benchmarks."""
    print_items(client().benchmarks.catalogue(), "name state description terms", as_json)


@app.command()
def install(name: str, as_json: AsJson = False) -> None:
    """Install a benchmark from the catalogue, unless it is there."""
    _print(ensure_installed(name, as_json), as_json)


def ensure_installed(name: str, as_json: bool) -> dict[str, Any]:
    benchmarks = client().benchmarks
    for entry in benchmarks.catalogue():
        if entry["name"] == name and entry["state"] != "installed":
            typer.echo(f"{entry['terms']} Cite: {entry['citation']}.", err=True)
    with bars(hidden=as_json) as show:
        return benchmarks.install(name, lambda e: show({name: (e["fraction"], e["message"] or "")}))


@app.command()
def create(
    name: str,
    dataset: Annotated[str, typer.Option()],
    partition: Annotated[
        str, typer.Option(help="time, relation, random, entity, given, class-il or expansive")
    ],
    tasks: int | None = None,
    windows: Annotated[str | None, typer.Option(help="By time: equal span or equal size.")] = None,
    boundaries: Annotated[
        str | None, typer.Option(help="When tasks 2, 3... begin: 2008,2012")
    ] = None,
    ratios: Annotated[str | None, typer.Option(help="Train, valid, test: 80,10,10")] = None,
    seed: int | None = None,
    new_relations: Annotated[int | None, typer.Option(help="class-il and expansive")] = None,
    persistent_relations: Annotated[int | None, typer.Option(help="expansive")] = None,
    as_json: AsJson = False,
) -> None:
    """Cut a dataset into tasks."""
    benchmark = client().benchmarks.create(
        name,
        dataset,
        partition,
        tasks,
        windows=windows,
        boundaries=boundaries and boundaries.split(","),
        ratios=ratios and ratios.split(","),
        seed=seed,
        new_relations=new_relations,
        persistent_relations=persistent_relations,
    )
    _print(benchmark, as_json)


@app.command()
def show(name: str, as_json: AsJson = False) -> None:
    """Show what is in each task."""
    _print(client().benchmarks.get(name), as_json)


@app.command()
def delete(name: str) -> None:
    """Delete a benchmark that has no runs."""
    client().benchmarks.delete(name)


def _print(benchmark: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(benchmark)
        return
    say(f"{benchmark['name']}: {benchmark['description']}")
    columns = "task facts entities new_entities relations new_relations train valid test seen"
    print_table(benchmark["tasks"], columns)
    say("seen: the share of test facts whose triple is already in training.")
