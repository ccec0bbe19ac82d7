"""A worked example for each equation of the BER paper."""

import math

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from ebbing_engine import Cut, cut, train
from ebbing_engine.events import EpochEnded
from ebbing_engine.parts.attention import AttentionSelector, attention, received
from ebbing_engine.parts.context import (
    ContextOptions,
    Contexts,
    Neighbours,
    contrast,
    encode_contexts,
)
from ebbing_engine.parts.penalty import RelationsOnly
from ebbing_engine.training.losses import fact_loss
from support.graphs import applied, checkpoints, dataset_of, lesson_of, same_vectors, small

tensor = torch.tensor


def margin_loss(facts=((1, 0, 2),), **settings):
    own = lesson_of([[1, 0]], [[0, 0], [4, 4], [1, 7]], facts, **settings)
    return fact_loss(own.model, own.settings, own.facts, np.random.default_rng(0))


def test_eq_1_and_2_sum_the_violations_of_the_margin():
    anchor, relation = torch.zeros(2, 2), tensor([[1.0, 0], [1, 0]])
    answers_then_negatives = tensor([[4.0, 4], [1, 1], [1, 7], [1, 7]])  # at 5, 1, 7 and 7
    value = margin_loss().value([anchor, relation, answers_then_negatives], [torch.ones(2, 1)])
    assert value == (5 + 5 - 7) + 0


def test_eq_2_corrupts_either_side_unless_read_to_the_letter():
    batches = np.tile([1, 0, 2], (1, 400, 1))
    draw = margin_loss().draw(batches)
    assert 150 < (draw.rows[0] == 2).sum() < 250
    assert ((draw.rows[0] == 2) == (draw.extras[0][..., 0] == -1)).all()
    literal = margin_loss(corrupt="tail", filter_negatives=True).draw(batches)
    assert (literal.rows[0] == 1).all()
    assert (literal.extras[1][:, 0] == (literal.rows[2][:, 400:] != 2)).all()


def test_eq_4_and_5_give_the_attention_received():
    x = tensor([[[0.0, 0, 0, 0], [2, 0, 0, 0], [9, 9, 9, 9]]])  # the third is padding
    present = tensor([[1.0, 1, 0]])
    weights = attention(x, x, present)
    own = math.exp(2) / (1 + math.exp(2))  # 4 / √4
    assert_close(weights[0, :2], tensor([[0.5, 0.5, 0], [1 - own, own, 0]]))
    assert_close(received(weights, present), tensor([[1.5 - own, 0.5 + own, 0]]))


def selector(**options):
    entities = [[0, 0], [1, 0], [2, 0], [3, 0]]  # rows 2 to 5
    facts = [(2, 0, 3), (2, 0, 5), (2, 0, 4), (2, 1, 2), (2, 1, 3)]
    return AttentionSelector(lesson_of([[0, 0]] * 2, entities, facts), top=1, **options)


def test_eq_3_and_6_vote_within_each_relation():
    chosen = selector(strict=False)
    chosen.watch()
    chosen.watch()
    verdict = chosen.verdict()
    x = tensor([1.0, 3, 2])
    assert_close(verdict.score[:3], (x[:, None] * x / 2).softmax(1).sum(0).double().numpy())
    assert verdict.votes.tolist() == [0, 2, 0, 0, 2]
    assert verdict.order[:2].tolist() == [1, 4]
    assert (verdict.fewest, verdict.most) == (2, None)


def test_eq_6_puts_the_intersection_first_and_strictly_keeps_no_more():
    chosen = selector(strict=True)
    chosen.top = 2
    chosen.watch()
    chosen.lesson.model.table[4] = 0  # the runner-up of the first epoch drops out of the second
    chosen.watch()
    verdict = chosen.verdict()
    assert verdict.votes.tolist() == [1, 2, 1, 2, 2]
    assert sorted(verdict.order[: verdict.most]) == [1, 3, 4]


def test_eq_7_takes_distinct_outgoing_tuples_up_to_the_limit():
    facts = np.array([(1, 0, 2), (1, 0, 2), (1, 0, 3), *[(2, 0, tail) for tail in range(9)]])
    tuples, is_real = Neighbours(facts, 9, 4, np.random.default_rng(0)).of(np.array([1, 2, 3]))
    assert is_real.sum(1).tolist() == [2, 4, 0]
    assert sorted(tuples[0][is_real[0]].tolist()) == [[0, 2], [0, 3]]


@pytest.mark.parametrize("attends", [1.0, 0.0])
def test_eq_8_weighs_tuples_by_the_mean_attention_received(attends):
    relations, entities = torch.randn(3, 4), torch.randn(5, 4)
    weights = torch.randn(2, 6, 4)
    r, e = tensor([[0, 2, 2, 1]]), tensor([[4, 1, 0, 3]])
    halves = [(relations, weights[0], r), (entities, weights[1], e)]
    found = encode_contexts(halves, tensor([[1.0, 1, 1, 0]]), tensor([attends]))

    tuples = torch.cat([relations[r[0, :3]], entities[e[0, :3]]], dim=1)
    queries, keys = (tuples @ torch.cat(list(weights), dim=1).T).chunk(2, dim=1)
    alpha = (attends * queries @ keys.T / 3**0.5).softmax(1).mean(0)
    assert_close(found[0], alpha @ tuples, atol=1e-4, rtol=1e-4)


def test_eq_9_is_infonce_on_cosines():
    loss = contrast(tensor([[1.0, 0]]), tensor([[[3.0, 4]], [[0.0, 2]]]), temperature=0.5)
    assert float(loss) == pytest.approx(-math.log(math.exp(1.2) / (math.exp(1.2) + 1)))


def test_false_contexts_change_one_half_of_each_tuple():
    rng = np.random.default_rng(0)
    facts = np.stack(
        [rng.integers(9, 12, 300), rng.integers(9, size=300), rng.integers(9, 99, 300)], 1
    )
    own = lesson_of([[0, 0]] * 9, [[0, 0]] * 90, facts)
    part = Contexts(ContextOptions(context_share=1))
    part.begin(own)
    draw = part.terms(own)[0].draw(facts[None, :8])
    changed = [np.not_equal(*np.split(draw.rows[3 + n][0][draw.extras[n][0]], 2)) for n in (0, 1)]
    assert not (changed[0] & changed[1]).any()
    assert 0.35 < changed[0].mean() < 0.55
    assert 0.35 < changed[1].mean() < 0.55


def test_eq_10_holds_old_relations_only():
    later = lesson_of([[1, 0], [0, 1]], [[0, 0]], [(2, 0, 2)], old_rows=3)
    (term,) = RelationsOnly(30).terms(later)
    later.model.table[0] += tensor([3.0, 4])
    later.model.table[2] += 1
    assert applied(term, later)[1] == 30 * 25


def test_eq_11_adds_the_weighted_terms_and_distils_from_the_second_task(umls):
    def losses(**options):
        plan = small("ber", epochs=1, learning_rate=1e-9, **options)
        return [event.losses for event in train(umls, plan) if isinstance(event, EpochEnded)]

    usual, doubled = losses(), losses(context_weight=40)
    assert [list(one) for one in usual[:2]] == [
        ["facts", "context"],
        ["facts", "penalty", "context"],
    ]
    assert doubled[0]["context"] == pytest.approx(2 * usual[0]["context"], rel=1e-4)


def test_only_ber_reads_the_background_and_it_can_do_without():
    rng = np.random.default_rng(0)
    dataset = dataset_of(rng.integers([40, 8, 40, 30], size=(900, 4)).tolist())
    full = cut(dataset, Cut(partition="class-il", tasks=2, new_relations=2))
    bare = full.assemble(full, full.facts[full.facts.split != "background"], 2)

    def is_blind(plan):
        return same_vectors(checkpoints(full, plan)[-1], checkpoints(bare, plan)[-1])

    assert is_blind(small("finetune"))
    assert is_blind(small("ber", background=False))
    assert not is_blind(small("ber"))
