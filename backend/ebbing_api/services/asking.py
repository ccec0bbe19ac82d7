"""Queries put to a run's checkpoints."""

import numpy as np
import pandas as pd

from ebbing_api.errors import ApiError
from ebbing_api.schemas.common import records
from ebbing_api.schemas.explorer import Movement
from ebbing_api.services.run_files import RunFiles
from ebbing_engine.analysis import maps
from ebbing_engine.analysis.answers import Query
from ebbing_engine.data.graph import SPLITS

FOLLOWED_NEIGHBOURS = 6


def predict(
    files: RunFiles, head: str | None, relation: str, tail: str | None, after_task: int | None
) -> pd.DataFrame:
    if (head is None) == (tail is None):
        raise ApiError(422, "Give a head to ask for tails, or a tail to ask for heads.", "head")
    task = files.task(after_task)
    query = Query(
        files.benchmark,
        files.entities.resolve(head or tail or "", "tail" if head is None else "head", task.task),
        files.relations.resolve(relation, "relation", task.task),
        asks_head=head is None,
    )
    return query.answers(files.embedding(task), task.task, SPLITS)


def movement(files: RunFiles, name: str) -> Movement:
    last = files.task().task
    entity = files.entities.resolve(name, "entity", last)
    neighbours = maps.neighbours(files.benchmark, entity, last)
    followed = np.append(entity, neighbours[:FOLLOWED_NEIGHBOURS])
    places = maps.tracks(files.benchmark, followed, list(map(files.embedding, files.run.tasks)))
    return Movement(neighbours=len(neighbours), places=records(places))
