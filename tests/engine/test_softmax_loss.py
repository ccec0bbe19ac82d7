"""The sampled softmax, on DistMult vectors of one number. Row 0 is the relation."""

import numpy as np
import pytest
import torch

from ebbing_engine.training.losses import fact_loss
from support.graphs import lesson_of

ENTITIES = np.array([1.0, 2.0, 0.5, -1.0, 0.0, 1.5])  # and so the logits of (row 1, row 0, ?)


def values(facts, steps=1, **settings):
    """The loss on the first of `facts`, under each of `steps` draws."""
    vectors = [[entity, 0] for entity in ENTITIES]
    settings |= {"loss": "softmax", "scorer": "distmult", "corrupt": "tail"}
    lesson = lesson_of([[1, 0]], vectors, facts, **settings)
    loss = fact_loss(lesson.model, lesson.settings, lesson.facts, lesson.rng("negatives"))
    draw = loss.draw(np.tile(lesson.facts[0], (steps, 1, 1)))
    vectors = [lesson.model.table[rows] for rows in draw.rows]
    return torch.vmap(loss.value)(vectors, list(map(torch.tensor, draw.extras))).numpy()


def rivals(losses, right):
    """The sum of exp(logit) over the wrong answers, which the loss sets against the right one."""
    return np.expm1(losses) * np.exp(right)


@pytest.mark.parametrize("popular", [0, 0.5, 0.9])
def test_negatives_estimate_the_sum_over_all_entities_however_they_are_drawn(popular):
    facts = [(1, 0, 2)] * 8 + [(3, 0, 4)]
    drawn = values(facts, steps=20_000, negatives=4, popular_negatives=popular)
    assert rivals(drawn, 2).mean() == pytest.approx(np.exp(ENTITIES).sum(), rel=0.03)


def test_popular_negatives_come_mostly_from_the_facts():
    lesson = lesson_of([[1, 0]], [[0, 0]] * 100, [(1, 0, 2)], loss="softmax", popular_negatives=0.9)
    loss = fact_loss(lesson.model, lesson.settings, lesson.facts, lesson.rng("negatives"))
    wrong = loss.draw(np.tile(lesson.facts, (5000, 1, 1))).rows[-1]
    assert (wrong <= 2).mean() == pytest.approx(0.9 + 0.1 * 2 / 100, abs=0.02)


@pytest.mark.parametrize(
    ("fact", "negatives", "added"),
    [((1, 0, 2), 2, np.e), ((1, 0, 1), 2, 0), ((1, 0, 2), 6, 0)],
    ids=["a rival", "the answer itself", "among all entities already"],
)
def test_the_anchor_is_one_more_wrong_answer(fact, negatives, added):
    right = ENTITIES[fact[2] - 1]
    without, with_it = (
        rivals(values([fact], negatives=negatives, anchor_negative=on), right)
        for on in (False, True)
    )
    assert with_it - without == pytest.approx(added, abs=1e-4)


@pytest.mark.parametrize(("copies", "factor"), [(1, 1), (3, 1 / 4)])
def test_n3_falls_with_the_square_of_the_share_of_distinct_triples(copies, factor):
    facts = [(1, 0, 2)] * copies + [(3, 0, 4)]
    penalty = values(facts, n3=0.5, n3_by_repeats=True) - values(facts)
    assert penalty == pytest.approx(factor * 0.5 * (1 + 1 + 2**3))
