"""The `ebbing` command. Its modules import nothing slow until a command runs."""

import sys

import typer

from ebbing.cli import benchmarks, datasets, explore, launch, runs, serve
from ebbing.cli.output import literal
from ebbing.errors import EbbingError

app = typer.Typer(
    help="See what a knowledge-graph embedding forgets, and which method stops it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (serve.app, launch.app, explore.app):
    app.add_typer(commands)
app.add_typer(datasets.app, name="datasets", help="Import and export facts.", no_args_is_help=True)
app.add_typer(
    benchmarks.app, name="benchmarks", help="Install and cut benchmarks.", no_args_is_help=True
)
app.add_typer(
    runs.app, name="runs", help="Follow, stop, continue and delete runs.", no_args_is_help=True
)


def main() -> None:
    try:
        app(prog_name="ebbing")
    except (EbbingError, OSError) as error:
        sys.exit(f"Error: {literal(str(error))}")
