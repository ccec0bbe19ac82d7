"""What a run lost: relations, then facts, then the entities that took their place."""

import numpy as np
import pandas as pd

from ebbing_api.errors import ApiError
from ebbing_api.schemas.common import Page
from ebbing_api.schemas.explorer import ChangedFact
from ebbing_api.services.run_files import RunFiles
from ebbing_db import results
from ebbing_db.database import Window
from ebbing_db.tables import RelationMetric
from ebbing_engine.analysis import answers
from ebbing_engine.data.graph import SPLITS


def relation_metrics(files: RunFiles, relation: str | None = None) -> pd.DataFrame:
    with files.context.database.read() as session:
        table = results.frame(
            session, RelationMetric, [files.run.id], relation=files.relation(relation)
        )
    named = files.benchmark.relations[table["relation"].to_numpy(np.int64)]
    return table.assign(relation=pd.Series(named, dtype="str")).drop(columns="run_id")


def relations_by_loss(files: RunFiles, task: int | None) -> pd.DataFrame:
    """Most loss first. The last task's queries are left out: they have had no time to be lost."""
    history = files.history()
    table = pd.DataFrame({"learned": 1 / history.learned, "final": 1 / history.final})
    earlier = history.queries["task"] < len(files.run.tasks)
    if task is not None:
        earlier &= history.queries["task"] == task
    groups = table[earlier].groupby(history.queries["relation"][earlier])
    table = groups.mean().assign(queries=groups.size())
    table = table.assign(
        loss=table["learned"] - table["final"],
        relation=files.benchmark.relations[table.index.to_numpy()],
    )
    return table.sort_values("loss", ascending=False, kind="stable")


def changed_facts(
    files: RunFiles,
    window: Window,
    task: int | None,
    relation: str | None,
    entity: str | None,
    *,
    improved: bool,
) -> Page[ChangedFact]:
    history = files.history()
    entities = files.entities.search(entity) if entity else None
    found = history.changed(task, files.relation(relation), entities, improved=improved)
    shown = found[window.slice]
    ranks = [
        [None if np.isnan(rank) else rank for rank in line]
        for line in history.ranks[shown].tolist()
    ]
    table = history.describe(shown).assign(copies=history.copies[shown], ranks=pd.Series(ranks))
    return Page[ChangedFact].of(table, len(found), window)


def all_ranks(files: RunFiles) -> pd.DataFrame:
    history = files.history()
    after = pd.DataFrame(history.ranks).rename(columns=lambda n: f"rank_after_task_{n + 1}")
    return history.describe(np.arange(len(after))).join(after)


def rivals(files: RunFiles, fact: int, side: str) -> pd.DataFrame:
    history = files.history()
    found = np.flatnonzero(history.queries["fact"] == fact)
    if not len(found):
        raise ApiError(404, f"Run {files.run.id} has not ranked fact {fact}.", "fact")
    head, relation, tail = history.triples[found[0]].tolist()
    anchor, answer = (tail, head) if side == "head" else (head, tail)
    query = answers.Query(files.benchmark, anchor, relation, side == "head")
    splits = SPLITS[: SPLITS.index(files.run.settings["evaluate_on"]) + 1]
    tasks = files.task(int(history.queries["task"].iloc[found[0]])), files.task()
    then, now = (query.answers(files.embedding(task), task.task, splits) for task in tasks)
    return answers.rivals(then, now, answer)
