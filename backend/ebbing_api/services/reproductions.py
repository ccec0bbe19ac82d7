"""Papers' tables as ordinary experiments."""

from functools import partial

from ebbing_api.context import Context
from ebbing_api.schemas.runs import ExperimentOut, PaperTableOut, Reproduction
from ebbing_api.services import experiments, find
from ebbing_db.tables import Experiment
from ebbing_engine.errors import unknown
from ebbing_engine.papers import TABLES


def tables() -> list[PaperTableOut]:
    return [
        PaperTableOut(
            name=name,
            description=table.description,
            benchmarks=table.benchmarks,
            runs=table.seeds * len(table.rows),
        )
        for name, table in TABLES.items()
    ]


def launch(context: Context, request: Reproduction, key: str | None) -> ExperimentOut:
    if request.name not in TABLES:
        raise unknown("table", request.name, TABLES, "name")
    table = TABLES[request.name]
    benchmarks = {name: find.benchmark(context, name) for name in table.benchmarks}
    runs = []
    for seed in dict.fromkeys(request.seeds or range(table.seeds)):
        for row in table.rows:
            recipe = table.recipe(row.method, row.changes, seed)
            experiments.refuse_impossible(context, benchmarks[row.benchmark], [recipe])
            runs.append(experiments.new_run(benchmarks[row.benchmark], table.preset, recipe))
    experiment = Experiment(name=request.name, reproduces=request.name)
    return experiments.once(
        context, experiment, key, request, partial(experiments.submit, context, runs)
    )
