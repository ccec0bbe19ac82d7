import pytest

from ebbing.wording import seeds_of, values_of
from ebbing_engine.methods import METHODS
from ebbing_ui.figures import comparison, run
from ebbing_ui.figures.style import literal, method_look


def group(method, final, **values):
    return {
        "label": method,
        "method": method,
        "values": values,
        "runs": [7],
        "final": {"mean": final, "std": 0.1},
        "mean": [[0.8, 0.01], [0.3, 0.6]],
        "std": [[0.1, 0.1], [0.2, 0.1]],
    }


def test_a_forgetting_curve_starts_at_its_own_task_on_a_band_of_one_deviation():
    band, first, _, second = comparison.forgetting_curves([group("ber", 0.4)], "MRR", [1, 2]).data
    assert (list(first.x), list(first.y), list(second.y)) == ([1, 2], [0.8, 0.3], [0.6])
    assert list(band.y) == pytest.approx([0.9, 0.5, 0.1, 0.7])


def test_just_learned_stands_behind_final():
    pale, solid = comparison.learned_and_final([group("ber", 0.4)], "MRR").data
    assert (list(pale.y), list(solid.y)) == ([0.8, 0.6], [0.3, 0.6])


def test_a_sweep_is_a_curve_in_order_with_other_methods_as_levels():
    groups = [group("ewc", 0.3, x=100), group("finetune", 0.1), group("ewc", 0.2, x=1)]
    figure = comparison.sweep(groups, "MRR", "x")
    assert (list(figure.data[0].x), list(figure.data[0].y)) == ([1, 100], [0.2, 0.3])
    assert (figure.layout.shapes[0].y0, figure.layout.xaxis.type) == (0.1, "log")


def test_drift_and_crowding_add_up_to_the_loss():
    def cells(final):
        return [
            {"after_task": a, "task": t, "mrr": v}
            for a, t, v in [(1, 1, 0.8), (2, 1, final), (2, 2, 0.5)]
        ]

    drift, crowding = run.drift_and_crowding(cells(0.3), cells(0.7), "mrr", "MRR").data
    assert [*drift.y, *crowding.y] == pytest.approx([0.1, 0.4])


def test_every_method_has_a_colour_and_a_marker_of_its_own():
    colours, markers = zip(*map(method_look, METHODS), strict=True)
    assert len(set(colours)) == len(set(markers)) == len(METHODS)


def test_long_names_keep_their_telling_end_and_tags_are_escaped():
    assert literal("/award/award_honor/ceremony", 12) == "…or/ceremony"
    assert literal("<a href=x>&") == "&lt;a href=x&gt;&amp;"


def test_typed_lists():
    assert seeds_of("0-2, 7") == [0, 1, 2, 7]
    assert (values_of(" 1 "), values_of("[1, 10]"), values_of("")) == ("1", ["1", "10"], [])
