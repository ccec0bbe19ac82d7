"""Commands that look inside a run."""

from pathlib import Path
from typing import Annotated

import typer

from ebbing.cli.output import AsJson, RunId, client, print_items, print_json, say

app = typer.Typer()
AfterTask = Annotated[int | None, typer.Option(help="The checkpoint. Default: the last.")]
SCREENFUL = 30


@app.command()
def replay(
    run: RunId,
    relation: str | None = None,
    task: int | None = None,
    limit: Annotated[int | None, typer.Option(help="Default: 30, or all with --json.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the facts that a run's selector kept."""
    items = client().runs.replay(
        run, relation, task, limit=limit or (None if as_json else SCREENFUL)
    )
    print_items(items, "task head relation tail time score share", as_json, "No fact was kept.")


@app.command()
def forgotten(
    run: RunId,
    relation: str | None = None,
    entity: Annotated[str | None, typer.Option(help="Any part of a name.")] = None,
    improved: Annotated[bool, typer.Option("--improved", help="List gains instead.")] = False,
    limit: int = SCREENFUL,
    as_json: AsJson = False,
) -> None:
    """List the test facts that lost most rank after they were learned."""
    items = client().runs.forgotten(run, relation, entity=entity, improved=improved, limit=limit)
    print_items(items, "task head relation tail side rank_learned rank_final", as_json, "None.")


@app.command()
def predict(
    run: RunId,
    relation: Annotated[str, typer.Option()],
    head: str | None = None,
    tail: str | None = None,
    after_task: AfterTask = None,
    limit: int = 10,
    as_json: AsJson = False,
) -> None:
    """Ask for the best tails of a head, or heads of a tail."""
    items = client().runs.predict(
        run, head=head, relation=relation, tail=tail, after_task=after_task, limit=limit
    )
    print_items(items, "entity score known", as_json)


@app.command()
def export(
    run: RunId,
    to: Annotated[Path, typer.Option(file_okay=False, help="A folder.")],
    after_task: AfterTask = None,
    overwrite: Annotated[bool, typer.Option("--overwrite")] = False,
    as_json: AsJson = False,
) -> None:
    """Write a run's embeddings and tables into a folder."""
    paths = [str(path) for path in client().runs.export(run, to, after_task, overwrite)]
    if as_json:
        print_json({"files": paths})
    else:
        for path in paths:
            say(path)
