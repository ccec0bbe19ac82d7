import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ebbing_engine import evaluate
from ebbing_engine.evaluation.statistics import paired_test, spread
from ebbing_engine.evaluation.summary import summarise
from support.graphs import small


def test_each_figure_on_a_worked_matrix():
    default = {(1, 1): 0.8, (2, 1): 0.6, (2, 2): 0.5, (3, 1): 0.2, (3, 2): 0.3, (3, 3): 0.7}
    default |= {(1, 2): 0.1, (2, 3): 0.2}
    lkge = default | {(3, 1): 0.6, (3, 2): 0.3}
    cells = pd.DataFrame(
        {"after_task": after, "task": task, "queries": 10 * task, "protocol": protocol}
        | {"side": "both", "subset": "all"}
        | dict.fromkeys(["mrr", "hits1", "hits3", "hits10", "mean_rank"], value)
        for protocol, matrix in (("default", default), ("lkge", lkge))
        for (after, task), value in matrix.items()
    )
    costs = pd.DataFrame(
        dict.fromkeys(["stored_facts", "stored_bytes", "train_seconds", "facts_trained"], (1, 2, 4))
    )
    expected = {
        "mrr": 0.4,
        "lkge_mrr": (0.6 + 2 * 0.3 + 3 * 0.7) / 6,
        "forgetting": 0.4,
        "backward_transfer": -0.4,
        "forward_transfer": 0.15,
        "last_task_cost": 0.3,
        "drift": 0.2,
        "crowding": 0.2,
        "novel_mrr": None,
        "stored_facts": 4,
        "facts_trained": 7,
    }
    summary = summarise(cells, costs)
    assert {name: getattr(summary, name) for name in expected} == pytest.approx(expected)


def test_a_frozen_model_has_no_drift_but_is_crowded(growing):
    summary = evaluate(growing, small("pnn", epochs=10))
    assert summary.drift == 0
    assert summary.crowding == pytest.approx(summary.forgetting)
    assert summary.crowding > 0


def test_statistics_match_scipy():
    own, other = np.random.default_rng(0).normal(size=(2, 5))
    test = paired_test(dict(enumerate([*own, 99])), dict(enumerate(other)))
    assert (test.pairs, test.p_value) == (5, pytest.approx(stats.ttest_rel(own, other).pvalue))
    assert spread(own).std == pytest.approx(own.std(ddof=1))
    assert paired_test({0: 1}, {0: 2}).p_value is None
    assert paired_test({0: 1, 1: 2}, {0: 1, 1: 2}).beyond_noise is False
