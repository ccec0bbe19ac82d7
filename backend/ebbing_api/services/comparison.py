"""Grouping finished runs by everything but the seed, and comparing the groups."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ebbing_api.context import Context
from ebbing_api.errors import ApiError
from ebbing_api.schemas.comparison import Comparison, ComparisonQuery, Group, Table
from ebbing_db import queries, results
from ebbing_db.queries import RunFacts
from ebbing_db.tables import BenchmarkRow
from ebbing_engine.evaluation.metrics import Metric, Protocol, Side
from ebbing_engine.evaluation.statistics import Spread, paired_test, spread
from ebbing_engine.evaluation.summary import Matrix
from ebbing_engine.options import Value
from ebbing_engine.papers import TABLES, Published, counterpart, published_figures


class Measure(NamedTuple):
    metric: Metric
    protocol: Protocol
    side: Side


class Scores(NamedTuple):
    all: Matrix
    novel: Matrix
    hits10: Matrix


def compare(context: Context, query: ComparisonQuery) -> Comparison:
    """Runs on different benchmarks, or measured on different splits, go in separate tables."""
    if not query.experiment and not query.run:
        raise ApiError(422, "Give an experiment or some runs to compare.", "experiment")
    with context.database.read() as session:
        runs = queries.run_facts(session, query.experiment, query.run)
        for kind, wanted, found in (
            ("run", query.run, {run.id for run in runs}),
            ("experiment", query.experiment, {run.experiment_id for run in runs}),
        ):
            if missing := set(wanted) - found:
                raise ApiError(404, f"There is no {kind} {min(missing)}.", kind)
        measure = _measure(query, runs)
        sections: dict[tuple[int, str], dict[str, dict[int, RunFacts]]] = defaultdict(dict)
        for run in runs:
            if run.state == "finished":
                groups = sections[run.benchmark_id, run.settings["evaluate_on"]]
                group = repr((run.method, sorted(_values(run).items())))
                groups.setdefault(group, {})[run.seed] = run
        tables = []
        for (benchmark_id, split), groups in sections.items():
            benchmark = session.get_one(BenchmarkRow, benchmark_id)
            members = [list(group.values()) for group in groups.values()]
            ids = [run.id for group in members for run in group]
            cells = results.cells(session, ids, *measure)
            scores = _scores(np.array(cells, dtype=float), len(benchmark.tasks), measure.protocol)
            tables.append(_table(benchmark, split, members, scores, measure))
    return Comparison(
        **measure._asdict(),
        tables=tables,
        left_out=len(runs) - sum(group.n for table in tables for group in table.groups),
    )


def _measure(query: ComparisonQuery, runs: Sequence[RunFacts]) -> Measure:
    name, *others = {run.reproduces for run in runs}
    if others or name not in TABLES:
        return Measure(query.metric, query.protocol or "default", query.side or "both")
    table = TABLES[name]
    return Measure(query.metric, query.protocol or table.protocol, query.side or table.side)


def _scores(cells: np.ndarray, tasks: int, protocol: Protocol) -> dict[int, Scores]:
    ids, run = np.unique(cells[:, 0].astype(int), return_inverse=True)
    is_novel, after, task = cells[:, 1:4].astype(int).T
    cube = np.full((len(ids), 2, tasks, tasks, 3), np.nan)  # the last: queries, metric, hits10
    cube[run, is_novel, after - 1, task - 1] = cells[:, 4:]

    def matrix(of_subset: np.ndarray, column: int) -> Matrix:
        return Matrix(of_subset[..., column], of_subset[-1, :, 0], protocol)

    return {
        int(number): Scores(matrix(every, 1), matrix(novel, 1), matrix(every, 2))
        for number, (every, novel) in zip(ids, cube, strict=True)
    }


def _table(
    benchmark: BenchmarkRow,
    split: str,
    members: list[list[RunFacts]],
    scores: dict[int, Scores],
    measure: Measure,
) -> Table:
    finals = [{run.seed: scores[run.id].all.final or 0.0 for run in runs} for runs in members]
    means = np.array([np.mean(list(final.values())) for final in finals])
    order = np.argsort(means if measure.metric == "mean_rank" else -means, kind="stable")
    best = next((n for n in order if members[n][0].method != "joint"), None)
    joints = [
        (runs[0].settings, mean)
        for runs, mean in zip(members, means, strict=True)
        if runs[0].method == "joint"
    ]
    varied = _varied([runs[0] for runs in members])
    several_presets = len({runs[0].preset for runs in members}) > 1
    groups = []
    for n in order:
        first, own = members[n][0], [scores[run.id] for run in members[n]]
        values = {key: value for key, value in _values(first).items() if key in varied}
        bound = next((mean for settings, mean in joints if settings == first.settings), None)
        stack = np.stack([score.all.values for score in own])
        deviation = stack.std(axis=0, ddof=1) if len(own) > 1 else stack[0] * np.nan
        groups.append(
            Group(
                label=_label(first, values, several_presets),
                method=first.method,
                preset=first.preset,
                changes=first.changes,
                values=values,
                runs=[run.id for run in members[n]],
                n=len(own),
                final=_certain(spread([score.all.final for score in own])),
                novel=spread([score.novel.final for score in own]),
                hits10=_certain(spread([score.hits10.final for score in own])),
                forgetting=spread([score.all.forgetting for score in own]),
                gap_to_joint=None if bound is None or first.method == "joint" else means[n] - bound,
                versus_best=None
                if best in (None, n)
                else paired_test(finals[n], finals[best or 0]),
                published=_published(first, benchmark.name, measure),
                stored_facts=_mean(members[n], "stored_facts"),
                train_seconds=_mean(members[n], "train_seconds"),
                mean=_listed(stack.mean(axis=0)),
                std=_listed(deviation),
                so_far=[spread(after) for after in zip(*(s.all.so_far for s in own), strict=True)],
            )
        )
    is_standard = split == "test" and measure.protocol == "default"
    return Table.model_validate(
        {
            "benchmark": benchmark.name,
            "evaluate_on": split,
            "groups": groups,
            "lookup": benchmark.lookup if is_standard and measure.side == "both" else [],
            "published": published_figures(benchmark.name, measure.protocol, measure.side)
            if split == "test"
            else [],
        }
    )


def _published(run: RunFacts, benchmark: str, measure: Measure) -> Published | None:
    table = TABLES.get(run.reproduces or "")
    if table is None or (table.protocol, table.side) != (measure.protocol, measure.side):
        return None
    return counterpart(table, benchmark, run.method, run.changes)


def _values(run: RunFacts) -> dict[str, Value]:
    return run.settings | {f"{run.method}.{key}": value for key, value in run.options.items()}


def _varied(runs: Sequence[RunFacts]) -> set[str]:
    """The settings and options that tell apart runs of one preset."""
    seen = defaultdict(set)
    for run in runs:
        for key, value in _values(run).items():
            seen[run.preset, key].add(value)
    return {key for (_, key), values in seen.items() if len(values) > 1}


def _label(run: RunFacts, values: dict[str, Value], with_preset: bool) -> str:
    """Where several things vary, those at their default go without saying."""
    shown = [
        f"{key.rpartition('.')[2]}={f'{value:g}' if isinstance(value, float) else value}"
        for key, value in values.items()
        if len(values) == 1 or key in run.changes
    ]
    return " ".join([run.method, *[f"({run.preset})"] * with_preset, *shown])


def _certain(figure: Spread | None) -> Spread:
    return figure or Spread(0.0, None)


def _mean(runs: Sequence[RunFacts], key: str) -> float:
    return float(sum(run.summary[key] for run in runs) / len(runs))


def _listed(matrix: np.ndarray) -> list[list[float | None]]:
    return [[None if value != value else value for value in line] for line in matrix.tolist()]
