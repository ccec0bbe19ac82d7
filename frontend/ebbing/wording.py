"""What the command and the web app both say about a run."""

import json
import re
import shlex
from typing import Any

Run = dict[str, Any]


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def status(run: Run) -> tuple[float, str]:
    """The fraction done, and a line on where the run stands."""
    if progress := run["progress"]:
        return progress["fraction"], (
            f"Task {progress['task']} of {run['task_count']}, epoch {progress['epoch']}; "
            f"about {duration(progress['seconds_left'])} left"
        )
    line = "Starting" if run["state"] == "running" else run["waiting_for"] or run["error"]
    return len(run["tasks"]) / run["task_count"], line or run["state"].capitalize()


def verdict(test: dict[str, Any] | None) -> str:
    """Whether a group's difference from the best one exceeds the seeds' noise."""
    if test is None:
        return ""
    if test["p_value"] is None:
        return "needs 2 seeds"
    chance = "p < 0.001" if test["p_value"] < 0.001 else f"p = {test['p_value']:.3f}"
    return f"{'beyond' if test['beyond_noise'] else 'within'} noise, {chance}"


def values_of(text: str) -> Any:
    """A typed value, or several to sweep. The service converts and checks them."""
    values = [value for value in re.split(r"[,\s]+", text.strip("[] ")) if value]
    return values[0] if len(values) == 1 else values


def seeds_of(text: str) -> list[int]:
    """From "0,1,2" or "0-4"."""
    seeds: list[int] = []
    for part in re.split(r"[,\s]+", text.strip("[], ")):
        match = re.fullmatch(r"([0-9]{1,10})(?:-([0-9]{1,3}))?", part)
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise ValueError(f"Seeds are whole numbers, as in 0,1,2 or 0-4; {part!r} is not.")
        seeds += range(int(match[1]), int(match[2] or match[1]) + 1)
    return seeds


def as_command(run: Run) -> str:
    words = ["ebbing", "run", "--benchmark", run["benchmark"], "--method", run["method"]]
    words += ["--preset", run["preset"], "--seeds", str(run["seed"])]
    for key, value in run["changes"].items():
        words += ["--set", f"{key}={value if isinstance(value, str) else json.dumps(value)}"]
    return shlex.join(words)


def as_python(run: Run) -> str:
    changes = f", set={run['changes']!r}" if run["changes"] else ""
    return (
        "from ebbing import Client\n\n"
        f"experiment = Client().run({run['benchmark']!r}, {run['method']!r}, "
        f"preset={run['preset']!r}, seeds=[{run['seed']}]{changes})"
    )
