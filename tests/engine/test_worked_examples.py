"""Each part on numbers small enough to check by hand. Row 0 is a relation; entities follow."""

import dataclasses

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from ebbing_engine.arrays import stream
from ebbing_engine.methods.agem import project
from ebbing_engine.methods.cwr import ResetAndMerge
from ebbing_engine.methods.pnn import Freeze
from ebbing_engine.parts.arrivals import Arrivals
from ebbing_engine.parts.distillation import SelfDistillation
from ebbing_engine.parts.evidence import Evidence, OldShare
from ebbing_engine.parts.fisher import Fisher, fisher
from ebbing_engine.parts.memory import Replay, ReplayOptions
from ebbing_engine.parts.path import PathIntegral
from ebbing_engine.parts.penalty import Uniform
from ebbing_engine.parts.reconstruction import Reconstruction, Transfer
from ebbing_engine.parts.selectors import BalancedSelector, FrequentSelector
from ebbing_engine.training.losses import fact_loss
from ebbing_engine.training.terms import Block, Inputs
from support.graphs import applied, lesson_of

RELATIONS, ENTITIES = [[1.0, 0.0]], [[0.0, 0.0], [1.0, 2.0], [4.0, 4.0]]


def lesson(facts=((1, 0, 2),), **options):
    return lesson_of(RELATIONS, ENTITIES, facts, **options)


def after_moving_by_one(part, later):
    term = part.terms(later)[0]
    later.model.table.add_(1)
    return applied(term, later)


def test_l2_pulls_old_rows_only():
    gradient, value = after_moving_by_one(Uniform(0.5), lesson(old_rows=3))
    assert gradient[:, 0].tolist() == [1, 1, 1, 0]
    assert value == 0.5 * 6


def test_a_row_is_charged_for_the_steps_in_which_it_was_not_read():
    later = lesson(old_rows=4)
    (pull,) = Uniform(0.5).terms(later)
    moved = later.model.table + 1
    for rows in ([0], [0], [0, 1]):
        block = Block(torch.tensor(rows), moved[rows])
        gradient, _ = pull.apply(block, Inputs((), ()), torch.zeros(len(rows), 2))
    assert gradient[:, 0].tolist() == [1, 3]


def test_pnn_lets_only_new_rows_move():
    later = lesson(old_rows=3)
    gradient, _ = applied(Freeze().terms(later)[0], later, torch.ones(4, 2))
    assert gradient[:, 0].tolist() == [0, 0, 0, 1]


def test_cwr_trains_afresh_and_averages_the_rows_that_a_task_touched():
    part, first = ResetAndMerge(), lesson([(1, 0, 2), (2, 0, 3)])
    part.begin(first)
    part.end(first)
    second = dataclasses.replace(first, task=2, old_rows=4, facts=np.array([(1, 0, 2)]))
    part.begin(second)
    assert second.model.table[3].abs().max() < 3
    second.model.table.fill_(3)
    part.end(second)
    assert second.model.table.tolist() == [[2, 1.5], [1.5, 1.5], [2, 2.5], [4, 4]]


@pytest.mark.parametrize(
    "settings",
    [{}, {"normalise": True}, {"loss": "softmax", "negatives": 2, "corrupt": "both", "n3": 0.1}],
)
@pytest.mark.parametrize("batching", [{"batch_size": 1}, {"batch_size": 256, "reduction": "mean"}])
def test_fisher_is_the_mean_of_each_facts_own_squared_gradient(settings, batching):
    facts = [(1, 0, 2), (2, 0, 3), (3, 0, 3), (1, 0, 2)]
    entities = [[0.5, -1.0], *ENTITIES[1:]]
    plain = lesson_of(RELATIONS, entities, facts, **settings)
    loss = fact_loss(plain.model, plain.settings, plain.facts, stream(0, "fisher", 1))
    draw = loss.draw(plain.facts[:, None])
    squares = []
    for n in range(len(facts)):
        inputs = Inputs(*([torch.tensor(array[n]) for array in arrays] for arrays in draw))
        squares.append(loss.differentiate(plain.model.table, inputs)[0].square())
    found = fisher(lesson_of(RELATIONS, entities, facts, **settings, **batching))
    assert found.sum() > 0
    assert_close(found, torch.stack(squares).mean(0))


@pytest.mark.parametrize(("decay", "times"), [(0, 1), (0.5, 1.5), (1, 2)])
def test_ewc_is_half_the_strength_times_the_decayed_fisher(decay, times):
    part, own = Fisher(3, decay), lesson([(1, 0, 2), (2, 0, 3), (3, 0, 1)], old_rows=4)
    part.end(own)
    part.end(own)
    expected = 3 * times * fisher(own)
    assert_close(after_moving_by_one(part, own)[0], expected)


def test_si_divides_the_work_along_the_path_by_the_squared_distance():
    part, first = PathIntegral(1, damping=1), lesson()
    (tracker,) = part.terms(first)
    for gradient, change in (([[-3.0, 1.0]], [[1.0, 1.0]]), ([[-2.0, 1.0]], [[1.0, 0.0]])):
        tracker.observe(
            Block(torch.tensor([2]), None), torch.tensor(gradient), torch.tensor(change)
        )
        first.model.table[2] += torch.tensor(change[0])
    part.end(first)
    assert part.importance(first).tolist() == [[0, 0], [0, 0], [5 / (4 + 1), 0], [0, 0]]


def test_agem_removes_only_a_conflicting_component():
    memory = torch.tensor([[2.0, 0.0]])
    assert project(torch.tensor([[-1.0, 3.0]]), memory).tolist() == [[0, 3]]
    assert project(torch.tensor([[1.0, 3.0]]), memory).tolist() == [[1, 3]]
    assert project(torch.tensor([[1.0, 3.0]]), 0 * memory).tolist() == [[1, 3]]


def test_lkge_starts_a_new_entity_at_the_mean_of_its_old_neighbours_estimates():
    later = lesson([(1, 0, 3), (3, 0, 2), (3, 0, 3)], old_rows=3)
    Transfer().begin(later)
    assert later.model.table.tolist() == [[1, 0], [0, 0], [1, 2], [0.5, 1]]  # (1,0) and (0,2)


def test_lkge_pulls_rows_to_their_reconstruction():
    own = lesson()
    gradient, _ = applied(Reconstruction(0.5).terms(own)[0], own)
    assert gradient.tolist() == [[0, -2], [0, -2], [0, 2], [0, 0]]  # h + r misses t by (0, 2)


def test_lkge_weighs_a_row_by_its_squared_share_of_old_facts():
    part = OldShare(1)
    part.end(lesson([(1, 0, 2)]))
    shares = part.importance(lesson([(2, 0, 3)] * 3, old_rows=4))
    assert shares[:, 0].tolist() == [1 / 16, 1, 1 / 16, 0]


def test_keel_pulls_a_row_once_an_epoch_for_each_earlier_fact():
    part = Evidence(1)
    part.end(lesson([(1, 0, 2), (1, 0, 3)]))
    two_steps = lesson([(1, 0, 2)] * 4, old_rows=4, batch_size=2)
    assert part.importance(two_steps)[:, 0].tolist() == [1, 1, 0.5, 0.5]
    part.relation_hold = 0.25
    assert part.importance(two_steps)[:, 0].tolist() == [0.25, 1, 0.5, 0.5]


def test_keel_excuses_absent_facts_among_old_names():
    part = Arrivals(floor=0.1)
    part.end(lesson([(1, 0, 2)] * 3))
    later = lesson([(1, 0, 3)], old_rows=3, loss="softmax", negatives=9, corrupt="tail")
    usual = fact_loss(later.model, later.settings, later.facts, later.rng("x"))
    adjusted = part.loss(later, usual)
    extras = [torch.tensor(extra[0]) for extra in adjusted.draw(later.facts[None]).extras[1:]]
    table = later.model.table
    question = torch.ones(1, 2), [table[3:], table[1:2], table[1:]], extras
    right, own, wrong = (
        a - b for a, b in zip(adjusted.logits(*question), usual.logits(*question), strict=True)
    )
    assert right == 0
    assert wrong.exp()[0].tolist() == pytest.approx([1 / 4, 1 / 4, 1])  # (0 + 1) / (0 + 1 + 3)
    assert own.exp() == pytest.approx(1 / 4)


def test_keel_distils_old_queries_and_gives_newcomers_no_chance():
    part = SelfDistillation(3)
    part.end(lesson([(1, 0, 2)]))
    later = lesson([(1, 0, 3)], old_rows=3, loss="softmax", scorer="distmult")
    (term,) = part.terms(later)
    draw = term.draw(np.tile([1, 0, 3], (1, 99, 1)))
    assert [set(rows[0]) for rows in draw.rows] == [{1, 2}, {0}, {1, 2, 3}]
    assert ((draw.extras[1] < 0) == (draw.rows[2] == 3)).all()
    rows = [torch.tensor(own) for own in ([2], [0], [1, 2, 3])]  # scores 0, 1 and 4
    extras = [torch.ones(1, 1), torch.tensor([0, 0, -1e4]), *rows]
    value = term.value([later.model.table[own] for own in rows], extras)
    assert value == pytest.approx(3 * (np.log(np.exp([0, 1, 4]).sum()) - np.e / (1 + np.e)))


def test_the_frequent_selector_prefers_triples_that_recur():
    verdict = FrequentSelector(lesson([(1, 0, 2), (2, 0, 3), (3, 0, 1), (2, 0, 3)])).verdict()
    assert (sorted(verdict.order[:2]), verdict.score.tolist()) == ([1, 3], [1, 2, 1, 2])


def test_the_balanced_selector_gives_relations_turns():
    facts = [(2, 0, 3)] * 8 + [(2, 1, 3)] * 2
    order = BalancedSelector(lesson_of(RELATIONS * 2, ENTITIES, facts)).verdict().order
    assert sorted(facts[n][1] for n in order[:4]) == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("schedule", "counts"),
    [("shuffle", [3] * 5), ("share", [4] * 5), ("wave", [12, 0, 0, 0, 12])],
)
def test_replay_schedules(schedule, counts):
    own = lesson([(1, 0, 2)] * 12, epochs=5)
    part = Replay(ReplayOptions(budget=0.25, schedule=schedule, replay_share=0.25))
    part.begin(own)
    assert len(part.replayed(own, 1)) == 0
    part.end(own)
    part.begin(own)
    assert [len(part.replayed(own, epoch)) for epoch in range(1, 6)] == counts


def test_a_distinct_memory_keeps_a_triple_once_across_tasks():
    own = lesson([(1, 0, 2)] * 5 + [(2, 0, 3)])
    part = Replay(ReplayOptions(budget=1, distinct=True))
    for task in (1, 2):
        part.begin(own)
        part.end(dataclasses.replace(own, task=task))
    assert sorted(part.state["facts"].tolist()) == [[1, 0, 2], [2, 0, 3]]
