import re

import pytest

from ebbing_engine import recipe
from ebbing_engine.errors import InputError
from ebbing_engine.papers import TABLES, counterpart
from ebbing_engine.recipes import sweep


def test_a_sweep_multiplies_only_what_concerns_each_method():
    changes = {"ewc.strength": [1, "10", 10.0], "dim": [8, 16]}
    recipes = sweep(["finetune", "ewc", "ewc"], "quick", [0, 1, 1], changes)
    assert len(recipes) == len(set(recipes)) == 2 * (2 + 4)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"epoch": 1}, "Did you mean 'epochs'?"),
        ({"ewc.strenght": 1}, "Did you mean 'ewc.strength'?"),
        ({"strength": 1}, "Did you mean 'ewc.strength'?"),
        ({"ber.budget": 1}, "not among the methods"),
        ({"scorer": "transE"}, "Did you mean 'transe'?"),
        ({"dim": 0}, "dim must be a whole number, at least 2 and at most 4,096, not 0."),
        ({"epochs": True}, "epochs must be a whole number"),
        ({"learning_rate": "nan"}, "learning_rate must be a number, above 0"),
        ({"ewc.decay": 2}, "ewc.decay must be a number, at least 0 and at most 1"),
        ({"scorer": "complex", "dim": 7}, "dim must be even"),
        ({"dim": []}, "at least one value"),
        ({"dim": list(range(2, 1003))}, "1,001 runs; the limit is 1,000"),
    ],
)
def test_a_mistake_is_explained(changes, message):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        sweep(["ewc"], "quick", [0], changes)
    assert caught.value.field


def test_changes_from_the_preset_rebuild_the_recipe():
    plan = recipe("ewc", "ewc-paper", changes={"dim": 50, "epochs": "3", "ewc.online": "true"})
    assert plan.changes_from("ewc-paper") == {"epochs": 3, "ewc.online": True}
    assert recipe("ewc", "ewc-paper", changes=plan.changes_from("ewc-paper")) == plan


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_each_row_of_a_papers_table_is_a_run_that_finds_its_published_figure(table):
    for row in table.rows:
        changes = table.recipe(row.method, row.changes).changes_from(table.preset)
        assert counterpart(table, row.benchmark, row.method, changes) == row.published
