from pathlib import Path
from typing import Annotated, Any

import typer

from ebbing.cli.launch import Detach, exit_if_unfinished
from ebbing.cli.output import AsJson, RunId, client, print_items, print_json, print_table, say
from ebbing.cli.progress import bars, run_bars
from ebbing.wording import as_command, status

app = typer.Typer()


@app.command("list")
def list_runs(
    experiment: int | None = None,
    benchmark: str | None = None,
    method: str | None = None,
    state: str | None = None,
    limit: int | None = None,
    as_json: AsJson = False,
) -> None:
    """List runs, newest first."""
    runs = client().runs.list(
        experiment=experiment, benchmark=benchmark, method=method, state=state, limit=limit
    )
    if not as_json:
        for run in runs:
            run |= (run["summary"] or {}) | {"id": str(run["id"])}
    columns = "id experiment_id benchmark method preset seed state mrr forgetting"
    print_items(runs, columns, as_json)


@app.command()
def show(run: RunId, as_json: AsJson = False) -> None:
    """Show a run's state and results."""
    _print(client().runs.get(run), as_json)


@app.command()
def wait(run: RunId, as_json: AsJson = False) -> None:
    """Wait for a run to end. Exits with 1 unless it finished."""
    with bars(hidden=as_json) as show_bars:
        ended = client().runs.wait(run, lambda now: show_bars(run_bars([now])))
    _print(ended, as_json)
    exit_if_unfinished([ended])


@app.command()
def cancel(run: RunId, as_json: AsJson = False) -> None:
    """Stop a run. Its finished tasks are kept."""
    _print(client().runs.cancel(run), as_json)


@app.command()
def resume(run: RunId, detach: Detach = False, as_json: AsJson = False) -> None:
    """Take up a failed or cancelled run from its last finished task."""
    _follow(client().runs.resume(run), detach, as_json)


@app.command("continue")
def continue_run(
    run: RunId,
    dataset: Annotated[str, typer.Option(help="The new facts, or the name to import them under.")],
    files: Annotated[
        list[Path] | None, typer.Argument(exists=True, help="To import first.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="For the benchmark with the new task.")] = None,
    hold_out: Annotated[float, typer.Option(help="Share kept back to measure the task.")] = 0.2,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Learn new facts as one more task after a finished run, as a new run."""
    service = client()
    if files:
        service.runs.get(run)  # so that a wrong id imports nothing
        service.datasets.add(files, dataset)
    _follow(service.runs.continue_with(run, dataset, name, hold_out), detach, as_json)


@app.command()
def delete(runs: Annotated[list[int], typer.Argument(metavar="ID...")]) -> None:
    """Delete runs with their results and files."""
    service = client()
    for run in runs:
        service.runs.delete(run)


def _follow(run: dict[str, Any], detach: bool, as_json: bool) -> None:
    if detach:
        _print(run, as_json)
    else:
        wait(run["id"], as_json)


def _print(run: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(run)
        return
    say("Run {id}: {method} on {benchmark}, seed {seed}. ".format(**run) + status(run)[1])
    if run["tasks"]:
        matrix: dict[int, dict[str, Any]] = {}
        for cell in client().runs.metrics(run["id"]):
            if cell["task"] <= cell["after_task"]:
                line = matrix.setdefault(cell["after_task"], {"MRR_after_task": cell["after_task"]})
                line[f"task_{cell['task']}"] = cell["mrr"]
        tasks = " ".join(f"task_{task['task']}" for task in run["tasks"])
        print_table(matrix.values(), f"MRR_after_task {tasks}")
    if run["summary"]:
        columns = "mrr novel_mrr hits1 hits10 forgetting last_task_cost stored_facts train_seconds"
        print_table([run["summary"]], columns)
    say(f"To repeat it: {as_command(run)}")
