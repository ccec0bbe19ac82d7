import numpy as np
import pytest
import torch
from pykeen.evaluation import RankBasedEvaluator
from pykeen.models import TransE
from pykeen.triples import CoreTriplesFactory

from ebbing_engine.errors import DivergedError
from ebbing_engine.evaluation import ranker
from ebbing_engine.evaluation.metrics import task_metrics
from ebbing_engine.evaluation.protocol import Evaluator
from ebbing_engine.model import Embedding
from ebbing_engine.settings import Settings
from support.graphs import checkpoints, small


def brute_force(benchmark, score, fact, asks_head, horizon, filtered):
    """One rank, straight from the definition."""
    facts = benchmark.facts
    head, relation, tail = facts.loc[fact, ["head", "relation", "tail"]]
    known = set(map(tuple, facts[facts.task <= horizon][["head", "relation", "tail"]].to_numpy()))
    rank = 1
    for entity in range(benchmark.entities_until(horizon)):
        rival = (entity, relation, tail) if asks_head else (head, relation, entity)
        if rival != (head, relation, tail) and not (filtered and rival in known):
            rank += (np.sign(score(*rival) - score(head, relation, tail)) + 1) / 2
    return rank


@pytest.mark.parametrize("scorer", ["transe", "transe-l1", "distmult"])
@pytest.mark.parametrize("now", [2, 3])
def test_every_protocol_matches_brute_force_with_many_ties(growing, scorer, now, monkeypatch):
    monkeypatch.setattr(ranker, "MOST_QUERIES", 37)
    rng = np.random.default_rng(0)
    e = rng.integers(-2, 3, (growing.entities_until(now), 4)).astype(np.float32)
    r = rng.integers(-2, 3, (len(growing.relations), 4)).astype(np.float32)
    score = {
        "transe": lambda h, k, t: -((e[h] + r[k] - e[t]) ** 2).sum(),
        "transe-l1": lambda h, k, t: -abs(e[h] + r[k] - e[t]).sum(),
        "distmult": lambda h, k, t: (e[h] * r[k] * e[t]).sum(),
    }[scorer]
    settings = Settings(scorer=scorer, dim=4)
    embedding = Embedding.of(torch.tensor(e), torch.tensor(r)[:, None], settings)
    ranks = Evaluator(growing, settings).ranks(embedding, now, range(1, now + 1))

    assert (ranks.default % 1 == 0.5).any()
    for row in ranks.sample(25, random_state=0).itertuples():
        query = growing, score, row.fact, row.asks_head
        assert row.default == brute_force(*query, horizon=now, filtered=True)
        assert row.lkge == brute_force(*query, horizon=row.task, filtered=True)
        assert row.raw == brute_force(*query, horizon=now, filtered=False)


def test_metrics_match_pykeen_on_trained_vectors(umls):
    plan = small("finetune")
    saved = checkpoints(umls, plan)[-1].tensors
    embedding = Embedding.of(saved["entities"], saved["relations"], plan.settings)
    ours = task_metrics(Evaluator(umls, plan.settings).ranks(embedding, 4, [2]))
    ours = ours.query("protocol == 'default' and subset == 'all'").set_index("side")

    everything = torch.tensor(umls.triples(np.arange(len(umls.facts))))
    factory = CoreTriplesFactory.create(everything)
    model = TransE(triples_factory=factory, embedding_dim=16, scoring_fct_norm=2, random_seed=0)
    next(model.entity_representations[0].parameters()).data[:] = saved["entities"]
    next(model.relation_representations[0].parameters()).data[:] = saved["relations"][:, 0]
    theirs = RankBasedEvaluator().evaluate(
        model,
        everything[umls.positions(2, "test")],
        additional_filter_triples=[everything],
        batch_size=64,
        use_tqdm=False,
    )
    names = {"mrr": "inverse_harmonic_mean_rank", "mean_rank": "arithmetic_mean_rank"}
    for side in ("both", "head", "tail"):
        for metric, name in (names | {f"hits{k}": f"hits_at_{k}" for k in (1, 3, 10)}).items():
            expected = theirs.get_metric(f"{side}.realistic.{name}")
            assert ours.loc[side, metric] == pytest.approx(expected, rel=1e-5)


def constant(value):
    return Embedding.of(torch.full((135, 100), value), torch.ones(46, 1, 100), Settings())


def test_a_constant_model_scores_at_chance(umls):
    ranks = Evaluator(umls, Settings()).ranks(constant(0.3), 4, [1, 2, 3, 4])
    assert set(ranks.raw) == {68}


@pytest.mark.parametrize("value", [float("nan"), float("inf"), 1e30])
def test_scores_that_are_not_finite_fail_the_run(umls, value):
    with pytest.raises(DivergedError, match="learning_rate"):
        Evaluator(umls, Settings()).ranks(constant(value), 4, [1])
