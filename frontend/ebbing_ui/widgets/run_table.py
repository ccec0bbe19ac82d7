"""A page of runs."""

from typing import Any

from ebbing.wording import status
from ebbing_ui.glossary import HELP
from ebbing_ui.widgets import show

COLUMNS = {
    "id": "Run",
    "benchmark": "Benchmark",
    "method": "Method",
    "settings": "Settings",
    "seed": "Seed",
    "mrr": show.decimal("MRR", HELP["mrr"]),
    "novel_mrr": show.decimal("Novel", HELP["novel"]),
    "forgetting": show.decimal("Forgetting", HELP["forgetting"]),
    "status": "State",
}


def run_rows(runs: list[Any]) -> list[dict[str, Any]]:
    return [
        run
        | (run["summary"] or {})
        | {
            "settings": " ".join([run["preset"], *(f"{k}={v}" for k, v in run["changes"].items())]),
            "status": f"Failed: {run['error']}" if run["state"] == "failed" else status(run)[1],
        }
        for run in runs
    ]
