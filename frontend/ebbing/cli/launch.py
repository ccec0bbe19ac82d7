"""Commands that launch experiments and compare their runs."""

import sys
from typing import Annotated, Any

import typer

from ebbing.cli.benchmarks import ensure_installed
from ebbing.cli.output import AsJson, client, literal, print_items, print_json, print_table, say
from ebbing.cli.progress import bars, run_bars
from ebbing.errors import EbbingError
from ebbing.wording import seeds_of, values_of, verdict

app = typer.Typer()
Detach = Annotated[bool, typer.Option("--detach", help="Queue the runs and return at once.")]


@app.command()
def run(
    benchmark: Annotated[str, typer.Option()],
    method: Annotated[list[str], typer.Option(help="Repeat it to compare several.")],
    preset: str = "quick",
    seeds: Annotated[str, typer.Option(help="0,1,2 or 0-4")] = "0",
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="dim=50, or ewc.strength=1,10 to sweep."),
    ] = None,
    name: str | None = None,
    idempotency_key: Annotated[str | None, typer.Option(help="Makes it safe to repeat.")] = None,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Launch methods x values x seeds on a benchmark, and wait for them."""
    changes: dict[str, Any] = {}
    for key, equals, text in (assignment.partition("=") for assignment in assignments or []):
        if not equals or key.strip() in changes:
            message = f"Give {key!r} once, as KEY=VALUE or KEY=VALUE,VALUE."
            raise typer.BadParameter(message, param_hint="--set")
        changes[key.strip()] = values_of(text)
    methods = [one for given in method for one in given.split(",")]
    experiment = client().experiments.launch(
        benchmark, methods, preset, _seeds(seeds), changes, name, idempotency_key
    )
    _follow(experiment, detach, as_json)


@app.command()
def reproduce(
    name: Annotated[str | None, typer.Argument(help="Leave it out to list the tables.")] = None,
    seeds: Annotated[str | None, typer.Option(help="In place of the table's own.")] = None,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Launch a paper's table, and show our figures beside the published ones."""
    service = client()
    papers = service.experiments.papers()
    if name is None:
        print_items(papers, "name runs description", as_json)
        return
    for benchmark in next((paper["benchmarks"] for paper in papers if paper["name"] == name), []):
        ensure_installed(benchmark, as_json)
    _follow(service.experiments.reproduce(name, _seeds(seeds) if seeds else None), detach, as_json)


@app.command()
def compare(
    runs: Annotated[list[int] | None, typer.Argument(metavar="[ID]...")] = None,
    experiment: Annotated[list[int] | None, typer.Option(help="All of its runs.")] = None,
    metric: Annotated[str, typer.Option(help="mrr, mean_rank, hits1, hits3 or hits10")] = "mrr",
    protocol: Annotated[str | None, typer.Option(help="default, lkge or raw")] = None,
    side: Annotated[str | None, typer.Option(help="both, tail or head")] = None,
    latex: Annotated[bool, typer.Option("--latex")] = False,
    csv: Annotated[bool, typer.Option("--csv")] = False,
    as_json: AsJson = False,
) -> None:
    """Compare runs, grouped by everything but the seed."""
    query: dict[str, Any] = {"experiment": experiment or [], "runs": runs or []}
    query |= {"metric": metric, "protocol": protocol, "side": side}
    if latex or csv:
        sys.stdout.buffer.write(client().comparison_file("tex" if latex else "csv", **query))
    else:
        (print_json if as_json else _print_comparison)(client().compare(**query))


@app.command()
def methods(
    name: Annotated[str | None, typer.Argument(help="Show this method's options.")] = None,
    preset: str = "quick",
    as_json: AsJson = False,
) -> None:
    """List the methods, or one method's options."""
    known = {method["name"]: method for method in client().methods()}
    if name is None:
        print_items(list(known.values()), "name description", as_json)
    elif name in known:
        _print_options(known[name]["options"], preset, as_json)
    else:
        raise EbbingError(f"Unknown method {name!r}. Choose from: {', '.join(known)}.")


@app.command()
def settings(preset: str = "quick", as_json: AsJson = False) -> None:
    """List the training settings, with their values in a preset."""
    _print_options(client().settings(), preset, as_json)


def exit_if_unfinished(runs: list[dict[str, Any]]) -> None:
    unfinished = [run for run in runs if run["state"] != "finished"]
    for run in unfinished:
        typer.echo(literal(f"Run {run['id']} {run['state']}. {run['error'] or ''}"), err=True)
    if unfinished:
        raise typer.Exit(1)


def _seeds(text: str) -> list[int]:
    try:
        return seeds_of(text)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--seeds") from None


def _print_options(options: list[Any], preset: str, as_json: bool) -> None:
    if options and preset not in options[0]["defaults"]:
        raise EbbingError(
            f"Unknown preset {preset!r}. Choose from: {', '.join(options[0]['defaults'])}."
        )
    rows = [option | {"default": str(option["defaults"][preset]).lower()} for option in options]
    print_items(rows, "name default allowed description", as_json, "It has no options.")


def _follow(experiment: dict[str, Any], detach: bool, as_json: bool) -> None:
    service, number = client(), experiment["id"]
    if not as_json:
        first, last = (experiment["runs"][n]["id"] for n in (0, -1))
        say(
            f"Experiment {number}: "
            + (f"run {first}." if first == last else f"runs {first} to {last}.")
        )
        if detach and (reason := experiment["runs"][0]["waiting_for"]):
            say(reason)
    if not detach:
        with bars(hidden=as_json) as show:
            experiment = service.experiments.wait(number, lambda now: show(run_bars(now["runs"])))
    if as_json:
        print_json(experiment)
    elif not detach:
        _print_comparison(service.compare(number))
    if not detach:
        exit_if_unfinished(experiment["runs"])


def _print_comparison(comparison: dict[str, Any]) -> None:
    metric = comparison["metric"]
    for table in comparison["tables"]:
        say(
            "{benchmark}, {evaluate_on} facts, {protocol} protocol, side: {side}".format(
                **table, **comparison
            )
        )
        rows = [
            group
            | {
                "method": group["label"],
                metric: group["final"],
                "against_best": verdict(group["versus_best"]),
            }
            | {f"published_{key}": value for key, value in (group["published"] or {}).items()}
            for group in table["groups"]
        ]
        rows += [
            {
                "method": f"(lookup table, {score['budget']:.0%})",
                "stored_facts": score["stored_facts"],
            }
            | {"mrr": score["mrr"], "hits10": score["hits10"]}
            | ({"novel": score["novel_mrr"]} if metric == "mrr" else {})
            for score in table["lookup"]
        ]
        columns = ["method", "n"]
        for name in dict.fromkeys([metric, "novel", "hits10", "forgetting"]):
            is_published = any(row.get(f"published_{name}") for row in rows)
            columns += [name, *[f"published_{name}"] * is_published]
        print_table(rows, " ".join([*columns, "stored_facts", "against_best"]))
