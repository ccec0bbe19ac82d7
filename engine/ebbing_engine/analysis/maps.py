"""Vectors on a plane."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from ebbing_engine.arrays import Floats, Ids
from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.model import Embedding


def plane(vectors: Tensor) -> Floats:
    """The first two principal components: [n, dim] -> [n, 2]."""
    centred = (vectors - vectors.mean(0)).double()
    axes = torch.linalg.eigh(centred.T @ centred).eigenvectors[:, [-1, -2]]
    points: Floats = (centred @ axes).numpy()
    return points


def neighbours(benchmark: Benchmark, entity: int, until: int) -> Ids:
    """The entities that share training facts with `entity`, most shared first."""
    facts = benchmark.facts
    own = facts[(facts["head"] == entity) | (facts["tail"] == entity)]
    own = own[(own["split"] == "train") & (own["task"] <= until)]
    others = own["tail"].where(own["head"] == entity, own["head"])
    return others[others != entity].value_counts().index.to_numpy(np.int64)


def tracks(benchmark: Benchmark, entities: Ids, checkpoints: Sequence[Embedding]) -> pd.DataFrame:
    """Each entity's place after each task on one plane, and how far it `moved` in full space."""
    places, vectors = [], []
    for entity, name in zip(entities, benchmark.entities[entities], strict=True):
        first = int(benchmark.entity_first_task[entity])
        path = np.stack(
            [embedding.entities[entity].numpy() for embedding in checkpoints[first - 1 :]]
        )
        moved = [None, *np.linalg.norm(np.diff(path, axis=0), axis=1).tolist()]
        places += [(name, first + n, distance) for n, distance in enumerate(moved)]
        vectors.append(path)
    x, y = plane(torch.from_numpy(np.concatenate(vectors))).T
    return pd.DataFrame(places, columns=["entity", "after_task", "moved"]).assign(x=x, y=y)
