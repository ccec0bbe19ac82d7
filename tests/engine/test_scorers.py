"""The suite that every scorer passes."""

import numpy as np
import pytest
import torch
from pykeen.nn import modules

from ebbing_engine import evaluate
from ebbing_engine.kernels import products
from ebbing_engine.model import Embedding
from ebbing_engine.scorers import SCORERS
from ebbing_engine.settings import Settings
from support.graphs import small

PYKEEN = {
    "transe": modules.TransEInteraction(p=2),
    "transe-l1": modules.TransEInteraction(p=1),
    "distmult": modules.DistMultInteraction(),
    "complex": modules.ComplExInteraction(),
    "rotate": modules.RotatEInteraction(),
}


@pytest.fixture(params=SCORERS)
def scorer(request):
    return SCORERS[request.param]


def vectors(*shape):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(0))


@pytest.mark.parametrize("direction", [1.0, -1.0])
def test_scores_agree_with_pykeen_from_either_side(scorer, direction):
    head, relation, tail = triple = vectors(3, 20, 8)
    anchor, answer = (head, tail) if direction > 0 else (tail, head)
    query = scorer.query(anchor, relation, torch.full((20, 1), direction))
    h, r, t = torch.complex(*triple.chunk(2, dim=-1)) if scorer.is_complex else triple
    expected = PYKEEN[scorer.name](h, r / r.abs() if scorer.name == "rotate" else r, t)
    torch.testing.assert_close(scorer.similarity.paired(query, answer), expected, atol=1e-4, rtol=0)


def test_training_and_ranking_use_the_same_function(scorer):
    queries, candidates = vectors(70, 8).split([20, 50])
    paired = scorer.similarity.paired(queries[:, None], candidates)
    torch.testing.assert_close(scorer.similarity.crossed(queries, candidates), paired)
    assert torch.equal(scorer.similarity.orderer(candidates)(queries).argsort(), paired.argsort())


def test_head_queries_use_the_inverse_relation(scorer):
    entities, relations = vectors(5, 8), vectors(3, 2, 8)
    embedding = Embedding.of(entities, relations, Settings(scorer=scorer.name, dim=8))
    query = embedding.queries(np.array([4]), np.array([2]), np.array([True]))
    torch.testing.assert_close(
        query, scorer.query(entities[4:], relations[2:, 1], torch.ones(1, 1))
    )


@pytest.mark.parametrize(
    "changes",
    [
        {"margin": 1},
        {"margin": 0.5, "normalise": True, "negatives": 3, "filter_negatives": True},
        {"loss": "softmax", "negatives": 64, "inverse_relations": True, "corrupt": "both"},
        {
            "loss": "softmax",
            "negatives": 999,
            "optimiser": "adagrad",
            "learning_rate": 0.3,
            "n3": 0.01,
        },
    ],
)
def test_it_learns(umls, scorer, changes):
    plan = small("joint", **{"scorer": scorer.name, "epochs": 4, "learning_rate": 0.03} | changes)
    assert evaluate(umls, plan).mrr > 0.25  # chance is 0.03


def test_n3_is_the_sum_of_cubed_moduli():
    vector = torch.tensor([[3.0, 0.0, -4.0, 1.0]])
    assert SCORERS["distmult"].n3(vector) == pytest.approx(27 + 64 + 1)
    assert SCORERS["complex"].n3(vector) == pytest.approx(125 + 1)


def test_large_products_and_their_gradients_match_matmul():
    left, right = (x.requires_grad_() for x in vectors(700, 64).split([300, 400]))
    results = [
        (product, *torch.autograd.grad(product.sin().sum(), [left, right]))
        for product in (products(left, right), left @ right.T)
    ]
    torch.testing.assert_close(*results, atol=1e-3, rtol=1e-4)
