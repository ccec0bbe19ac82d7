"""The suite that every method passes."""

import itertools

import numpy as np
import pytest
import torch

from ebbing_engine import Benchmark, evaluate, recipe, train
from ebbing_engine.errors import InputError
from ebbing_engine.events import Checkpoint, FactsKept
from ebbing_engine.files import read_tensors, tensor_bytes
from ebbing_engine.methods import METHODS
from ebbing_engine.methods.custom import PENALTIES
from ebbing_engine.scorers import SCORERS
from ebbing_engine.settings import PRESETS
from support.graphs import checkpoints, same_vectors, small, with_facts

OFF = {
    "strength": 0,
    "budget": 0,
    "context_weight": 0,
    "distillation_weight": 0,
    "reconstruction_weight": 0,
    "transfer": False,
}
HIGH = {"l2": 30, "ewc": 1e5, "ewc-wave": 1e5, "si": 30, "lkge": 100, "keel": 3, "custom": 30}
STORING = [name for name, kind in METHODS.items() if "budget" in kind.model_fields]
ADJUSTABLE = [name for name, kind in METHODS.items() if OFF.keys() & kind.model_fields.keys()]
every_method = pytest.mark.parametrize("method", METHODS)


def switched_off(method, **changes):
    off = {key: value for key, value in OFF.items() if key in METHODS[method].model_fields}
    return small(method, **off | changes)


@pytest.mark.parametrize("method", ADJUSTABLE)
def test_equals_finetune_at_zero(growing, method):
    plain = checkpoints(growing, small("finetune"))[-1]
    assert same_vectors(checkpoints(growing, switched_off(method))[-1], plain)


@pytest.mark.parametrize(
    ("method", "changes"),
    [(name, {"strength": high}) for name, high in HIGH.items()]
    + [(name, {"budget": 1}) for name in STORING],
)
def test_each_lever_alone_forgets_less_when_high(umls, method, changes):
    schedule = {"epochs": 8, "learning_rate": 0.03}
    plain = evaluate(umls, small("finetune", **schedule))
    assert evaluate(umls, switched_off(method, **schedule, **changes)).forgetting < plain.forgetting


@pytest.mark.parametrize("method", [name for name in METHODS if name != "finetune"])
def test_still_acts_on_the_last_task_after_the_table_has_grown(growing, method):
    _, second, third = checkpoints(growing, small(method))
    vectors = {key: second.tensors[key] for key in ("entities", "relations")}
    (unaided,) = checkpoints(growing, small("finetune"), resume=Checkpoint(2, vectors))
    old = len(vectors["entities"])
    assert old < len(third.tensors["entities"])
    assert not torch.equal(third.tensors["entities"][:old], unaided.tensors["entities"][:old])


@pytest.mark.parametrize("lever", [{"distillation": 0}, {"arrival_floor": 1}])
def test_keels_other_parts_each_forget_less_under_the_softmax_loss(growing, lever):
    softmax = {"loss": "softmax", "negatives": 99, "scorer": "complex", "learning_rate": 0.05}
    alone = {"strength": 1e-6, "epochs": 8, **softmax}
    neither = evaluate(growing, small("keel", distillation=0, arrival_floor=1, **alone))
    assert evaluate(growing, small("keel", **lever, **alone)).forgetting < neither.forgetting


def test_distillation_holds_relations_that_later_tasks_use(growing):
    def moved(weight):
        first, _, last = checkpoints(growing, switched_off("ber", distillation_weight=weight))
        old = first.tensors["relations"]
        return (last.tensors["relations"][: len(old)] - old).norm()

    assert moved(1000) < moved(0) / 4


def scrambled(benchmark, chosen):
    """The chosen facts get one another's tails, within their task."""
    facts = benchmark.facts.copy()
    tails = facts[chosen].groupby("task")["tail"].transform(lambda tails: np.roll(tails, 7))
    facts.loc[chosen, "tail"] = tails
    other = with_facts(benchmark, facts)
    assert (other.entity_first_task == benchmark.entity_first_task).all()
    return other


@every_method
def test_never_sees_test_facts(growing, method):
    plan = small(method, validate_every=1, epochs=4)
    other = scrambled(growing, growing.facts.split == "test")
    assert same_vectors(checkpoints(growing, plan)[-1], checkpoints(other, plan)[-1])


@every_method
def test_sees_earlier_tasks_only_if_it_says_so(growing, method):
    plan = small(method)
    first, _, last = checkpoints(growing, plan)
    other = scrambled(growing, growing.facts.task == 1)
    is_blind = same_vectors(checkpoints(other, plan, resume=first)[-1], last)
    assert is_blind != plan.method.needs_earlier_tasks


@every_method
@pytest.mark.parametrize("loss", ["margin", "softmax"])
def test_resumes_from_a_file_with_the_same_numbers(growing, method, loss):
    plan = small(method, validate_every=2, loss=loss)
    _, second, third = checkpoints(growing, plan)
    loaded = Checkpoint(2, read_tensors(tensor_bytes(second.tensors)))
    (resumed,) = checkpoints(growing, plan, resume=loaded)
    torch.testing.assert_close(resumed.tensors, third.tensors, rtol=0, atol=0)


@every_method
def test_copes_with_one_task(umls, method):
    summary = evaluate(Benchmark.assemble(umls, umls.facts.assign(task=1), 1), small(method))
    assert summary.mrr > 0.05
    assert summary.forgetting is summary.forward_transfer is summary.drift is None


@every_method
@pytest.mark.parametrize("scorer", SCORERS)
def test_works_with_every_scorer_or_declines(growing, method, scorer):
    changes = {"scorer": scorer, "epochs": 1, "dim": 8}
    if method == "lkge" and not scorer.startswith("transe"):
        with pytest.raises(InputError, match="needs the scorer transe"):
            small(method, **changes)
    else:
        assert len(checkpoints(growing, small(method, **changes))) == 3


@every_method
@pytest.mark.parametrize("preset", [name for name in PRESETS if name != "quick"])
def test_works_with_every_preset_or_declines(growing, method, preset):
    if (method, preset) == ("lkge", "best"):
        with pytest.raises(InputError, match="lkge"):
            recipe(method, preset)
    else:
        plan = recipe(method, preset, changes={"epochs": 1, "dim": 8})
        assert len(checkpoints(growing, plan)) == 3


@pytest.mark.parametrize("method", STORING)
def test_a_budget_larger_than_the_tasks_keeps_everything(umls, method):
    assert evaluate(umls, small(method, budget=10**6, epochs=1)).stored_facts == 5216


@pytest.mark.parametrize("method", STORING)
def test_budgets_hold_and_what_is_kept_is_reported(umls, method):
    sizes = [len(umls.positions(task, "train")) for task in (1, 2, 3, 4)]
    for budget, held in ((0.1, [size // 10 for size in sizes]), (202, [51, 51, 50, 50])):
        events = list(train(umls, small(method, budget=budget, epochs=1)))
        last = [event for event in events if isinstance(event, FactsKept)][-1]
        assert list(last.held.values()) == held
        assert sorted(last.candidates.fact) == list(umls.positions(4, "train"))
        assert last.candidates.kept.sum() == held[-1]
        assert events[-1].cost.stored_facts == sum(held)
        assert events[-1].cost.stored_bytes >= 12 * sum(held)


def test_every_penalty_selector_and_schedule_combine_and_differ(growing):
    selectors, schedules = ["attention", "random", "balanced"], ["shuffle", "share", "wave"]
    sums = set()
    for penalty, selector, schedule in itertools.product(PENALTIES, selectors, schedules):
        plan = small("custom", penalty=penalty, selector=selector, schedule=schedule, epochs=1)
        sums.add(float(checkpoints(growing, plan)[-1].tensors["entities"].double().sum()))
    assert len(sums) == len(PENALTIES) * 9
