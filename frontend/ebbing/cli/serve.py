"""Commands that start processes."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ebbing.cli.output import AsJson, client, print_items

app = typer.Typer()
Home = Annotated[
    Path | None, typer.Option(help="Where everything is stored. Default: EBBING_HOME.")
]
Host = Annotated[str, typer.Option(help="Anything but loopback needs EBBING_TOKEN.")]
Port = Annotated[int, typer.Option(min=1, max=65535)]


@app.command()
def up(
    home: Home = None,
    port: Port = 8000,
    ui_port: Port = 8501,
    workers: Annotated[int | None, typer.Option(min=0, help="Default: one for each core.")] = None,
    host: Host = "127.0.0.1",
) -> None:
    """Start the API, workers and the web app."""
    from ebbing import stack

    stack.up(home, host, port, ui_port, stack.default_workers() if workers is None else workers)


@app.command()
def api(home: Home = None, port: Port = 8000, host: Host = "127.0.0.1") -> None:
    """Start the API alone."""
    _become("ebbing_api", home, (host, port))


@app.command()
def worker(home: Home = None) -> None:
    """Start one worker. CUDA_VISIBLE_DEVICES chooses its GPU."""
    _become("ebbing_worker", home)


@app.command()
def ui(port: Port = 8501, host: Host = "127.0.0.1") -> None:
    """Start the web app alone, for the API at EBBING_URL."""
    _become("ebbing_ui", None, (host, port))


@app.command()
def workers(as_json: AsJson = False) -> None:
    """List the live workers."""
    print_items(client().workers(), "name gpu run_id", as_json, "No worker is running.")


def _become(module: str, home: Path | None, address: tuple[str, int] | None = None) -> None:
    if address:
        from ebbing.stack import require_free

        require_free(*address, "--port")
    if home:
        os.environ["EBBING_HOME"] = str(home)
    os.execv(sys.executable, [sys.executable, "-P", "-m", module, *map(str, address or ())])
