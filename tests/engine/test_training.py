import dataclasses
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from hypothesis.strategies import integers

from ebbing_engine import evaluate, recipe, train
from ebbing_engine.arrays import distinct, padded
from ebbing_engine.errors import DivergedError, InputError
from ebbing_engine.events import EpochEnded
from ebbing_engine.runtime import COMPILER, Runtime, choose_runtime
from ebbing_engine.training.loop import TaskLoop
from ebbing_engine.training.losses import fact_loss
from ebbing_engine.training.step import Stepper
from support.graphs import checkpoints, lesson_of, same_vectors, small
from support.servers import require


def random_lesson(**settings):
    rng = np.random.default_rng(0)
    facts = rng.integers([3, 0, 3], [33, 3, 33], size=(8, 3))
    return lesson_of(*(rng.normal(size=(n, 6)).tolist() for n in (3, 30)), facts, **settings)


@given(arrays(np.int64, array_shapes(min_dims=2, max_dims=2), elements=integers(0, 9)))
def test_distinct_is_unique_for_each_line(ids):
    values, counts, positions = distinct(ids)
    assert values.tolist() == [value for line in ids for value in np.unique(line)]
    assert (np.take_along_axis(padded(values, counts), positions, 1) == ids).all()


@pytest.mark.parametrize("normalise", [False, True])
@pytest.mark.parametrize(
    ("name", "reference"), [("adam", torch.optim.SparseAdam), ("adagrad", torch.optim.Adagrad)]
)
def test_steps_match_a_plain_pytorch_loop(name, reference, normalise):
    own = random_lesson(optimiser=name, normalise=normalise, negatives=2)
    plain = torch.nn.Embedding.from_pretrained(own.model.table.clone(), freeze=False, sparse=True)
    optimiser = reference(plain.parameters(), lr=0.01)
    ours, twin = (fact_loss(own.model, own.settings, own.facts, own.rng("x")) for _ in "ab")
    stepper = Stepper(own.model, ours, [], compiled=False)
    for _ in range(5):
        reported = stepper.epoch(own.facts)
        draw = twin.draw(own.facts[None])
        a, r, c = (plain(torch.tensor(rows[0])) for rows in draw.rows)
        if normalise:
            a, r, c = (x / x.norm(dim=1, keepdim=True) for x in (a, r, c))
        distance = (a + torch.tensor(draw.extras[0][0]) * r - c.view(3, 8, 6)).norm(dim=-1)
        loss = (5 + distance[0] - distance[1:]).relu().mean(0).sum()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        assert reported["facts"] == pytest.approx(loss.item(), rel=1e-4)
    torch.testing.assert_close(own.model.table, plain.weight.detach(), atol=1e-4, rtol=0)


def test_early_stopping_waits_out_its_patience_and_keeps_the_best_vectors():
    own, seen = random_lesson(validate_every=2, patience=2), []

    def check(embedding):
        seen.append(embedding.entities)
        return [0.1, 0.5, 0.5, 0.4, 0.9][len(seen) - 1]

    loop = TaskLoop(own, [], check)
    assert [event.validation for event in loop] == [None, 0.1, None, 0.5, None, 0.5, None, 0.4]
    assert loop.best_epoch == 4
    assert torch.equal(own.model.embedding().entities, seen[1])


def test_later_tasks_change_nothing_before_they_arrive(growing):
    alone = growing.assemble(growing, growing.facts[growing.facts.task == 1], 1)
    plan = small("ber", validate_every=1)
    assert same_vectors(checkpoints(alone, plan)[0], checkpoints(growing, plan)[0])


def test_the_same_seed_gives_the_same_numbers_in_another_process(umls):
    code = (
        "import torch; from ebbing_engine import *; torch.manual_seed(9); torch.set_num_threads(2);"
        "print(evaluate(load_benchmark('umls-demo'), recipe('ber', changes={'epochs': 3})).mrr)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    plan = recipe("ber", changes={"epochs": 3})
    assert float(printed) == evaluate(umls, plan).mrr
    assert float(printed) != evaluate(umls, dataclasses.replace(plan, seed=1)).mrr


def test_a_run_counts_each_positive_fact_once_an_epoch(umls):
    assert evaluate(umls, small("finetune", corrupt="both", negatives=3)).facts_trained == 3 * 5216


def test_divergence_is_reported(umls):
    with pytest.raises(DivergedError):
        evaluate(umls, small("ewc", scorer="distmult", learning_rate=1000, strength=1e12))


def test_compiling_is_chosen_by_size_and_needs_a_compiler(umls, monkeypatch):
    require(COMPILER)
    long = small("finetune", epochs=10_000, device="cpu")
    assert choose_runtime(umls, long).compiled
    assert not choose_runtime(umls, recipe("finetune")).compiled
    with monkeypatch.context() as patch:
        patch.setattr("sysconfig.get_path", lambda _: "no-such-folder")
        assert not choose_runtime(umls, long).compiled
    monkeypatch.setenv("CXX", "no-such-compiler")
    assert not choose_runtime(umls, long).compiled
    with pytest.raises(InputError, match="no C"):
        choose_runtime(umls, small("finetune", compile="on", device="cpu"))


@pytest.mark.parametrize(
    ("method", "changes"),
    [("ber", {}), ("agem", {}), ("si", {"scorer": "transe-l1", "normalise": True})],
)
def test_compiled_runs_match_eager_ones_and_resume_exactly(growing, method, changes):
    require(COMPILER)
    plan, compiled = small(method, epochs=1, **changes), Runtime("cpu", 1, compiled=True)
    events = list(train(growing, plan, compiled))
    losses = [
        [event.losses["facts"] for event in run if isinstance(event, EpochEnded)]
        for run in (events, train(growing, plan, Runtime("cpu", 1, compiled=False)))
    ]
    assert losses[0] == pytest.approx(losses[1], rel=1e-3)
    second = [event.checkpoint for event in events if hasattr(event, "checkpoint")][1]
    (resumed,) = checkpoints(growing, plan, runtime=compiled, resume=second)
    assert same_vectors(resumed, events[-1].checkpoint)
