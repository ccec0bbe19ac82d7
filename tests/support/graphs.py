"""Small graphs, and shortcuts into the engine."""

import numpy as np
import pandas as pd
import torch

from ebbing_engine import Benchmark, Cut, Dataset, cut, load_benchmark, recipe, train
from ebbing_engine.events import CheckpointReady
from ebbing_engine.model import Model
from ebbing_engine.parts.base import NO_FACTS, Lesson
from ebbing_engine.settings import Settings
from ebbing_engine.training.terms import Block, Inputs

SMALL = {"dim": 16, "epochs": 3, "batch_size": 128, "validate_every": 0}


def dataset_of(rows):
    columns = ["head", "relation", "tail", "time"][: len(rows[0])]
    table = pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(columns[:3], "str"))
    return Dataset.encode(table)


def growing_benchmark():
    """UMLS in three tasks, each with new entities."""
    umls = load_benchmark("umls-demo")
    facts = umls.facts[["head", "relation", "tail"]]
    return cut(Dataset(facts, umls.entities, umls.relations), Cut(partition="entity", tasks=3))


def with_facts(benchmark, facts):
    return Benchmark(facts, benchmark.entities, benchmark.relations)


def small(method, **changes):
    """A short recipe. The method's options are given without its name."""
    own = type(recipe(method).method).model_fields
    named = {f"{method}.{key}" if key in own else key: value for key, value in changes.items()}
    return recipe(method, changes=SMALL | named)


def checkpoints(benchmark, plan, **options):
    events = train(benchmark, plan, **options)
    return [event.checkpoint for event in events if isinstance(event, CheckpointReady)]


def same_vectors(one, other):
    return all(torch.equal(one.tensors[k], other.tensors[k]) for k in ("entities", "relations"))


def lesson_of(relations, entities, facts, old_rows=0, task=1, background=NO_FACTS, **settings):
    """A lesson on given vectors. The relations' rows come first, and `facts` are rows."""
    model = Model(Settings(dim=len(entities[0]), **settings), "cpu")
    model.grow(len(entities), len(relations), np.random.default_rng(0))
    model.table[:] = torch.tensor([*relations, *entities], dtype=torch.float32)
    return Lesson(task, 0, model, old_rows, np.array(facts), NO_FACTS, np.array(background))


def applied(term, lesson, gradient=None):
    """The gradient and value after a term that reads no rows acts on the whole table."""
    table = lesson.model.table
    block = Block(torch.arange(len(table)), table.clone())
    gradient = torch.zeros_like(table) if gradient is None else gradient
    gradient, value = term.apply(block, Inputs((), ()), gradient)
    return gradient, float(value)
