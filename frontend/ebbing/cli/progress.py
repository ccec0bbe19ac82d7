"""Progress bars, on standard error."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ebbing.cli.output import literal
from ebbing.wording import status

Bars = Mapping[str, tuple[float, str]]  # by label: the fraction done, and a remark


@contextmanager
def bars(*, hidden: bool) -> Iterator[Callable[[Bars], None]]:
    """Gives a function that shows the bars handed to it, in place of the last ones."""
    if hidden or not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.table import Table
    from rich.text import Text

    with Live(console=Console(stderr=True), transient=True) as live:

        def show(current: Bars) -> None:
            grid = Table.grid(padding=(0, 2))
            for label, (fraction, remark) in current.items():
                grid.add_row(Text(label), ProgressBar(1, fraction, 24), Text(literal(remark)))
            live.update(grid)

        yield show


def run_bars(runs: list[dict[str, Any]]) -> Bars:
    ended = sum(run["finished_at"] is not None for run in runs)
    shown = [run for run in runs if run["state"] == "running"]
    shown = shown or [run for run in runs if run["state"] == "queued"][:1]
    overall = {"all runs": (ended / len(runs), f"{ended} of {len(runs)}")} if len(runs) > 1 else {}
    return overall | {f"run {run['id']}, {run['method']}": status(run) for run in shown}
