import io

import numpy as np
import pandas as pd
import pytest

from ebbing import EbbingError

AWKWARD = ["=2*3", "<i>x</i>", "![a](b.png)", "-dash", "@home", 'say "hi", 50%']


@pytest.fixture(scope="module")
def runs(shared):
    """By method, for seeds 0 and 1."""
    finished = shared.finished(["finetune", "ber", "joint", "replay"], seeds=[0, 1], epochs=8)
    return {
        name: [run for run in finished if run["method"] == name]
        for name in {r["method"] for r in finished}
    }


@pytest.fixture
def ber(runs):
    return runs["ber"][0]["id"]


def test_a_comparison_groups_seeds_and_agrees_with_the_summaries(shared, runs):
    experiment = runs["ber"][0]["experiment_id"]
    for measure, field in (
        ({}, "mrr"),
        ({"protocol": "lkge"}, "lkge_mrr"),
        ({"side": "tail"}, "tail_mrr"),
    ):
        (table,) = shared.client.compare(experiment, **measure)["tables"]
        groups = {group["label"]: group for group in table["groups"]}
        for method, own in runs.items():
            values = [run["summary"][field] for run in own]
            expected = {"mean": np.mean(values), "std": np.std(values, ddof=1)}
            assert groups[method]["final"] == pytest.approx(expected)
        gap = groups["ber"]["final"]["mean"] - groups["joint"]["final"]["mean"]
        assert groups["ber"]["gap_to_joint"] == pytest.approx(gap)
        assert table["groups"][0]["label"] == "joint"
        assert [group["versus_best"] is None for group in table["groups"]] == [
            False,
            True,
            False,
            False,
        ]


def test_sweeps_splits_and_repeats_are_kept_apart(shared):
    swept = shared.finished("l2", **{"l2.strength": [0.5, 20]})
    others = shared.finished("l2", **{"l2.strength": 20}) + shared.finished(
        "l2", evaluate_on="valid"
    )
    ids = [run["id"] for run in swept + others] + shared.launch()
    comparison = shared.client.compare(runs=ids)
    on_test, on_valid = comparison["tables"]
    assert sorted((g["label"], g["n"]) for g in on_test["groups"]) == [
        ("l2 strength=0.5", 1),
        ("l2 strength=20", 1),
    ]
    assert (on_valid["evaluate_on"], comparison["left_out"]) == ("valid", 2)


def test_an_ablations_labels_name_only_what_was_changed(shared):
    runs = shared.finished("ber", **{"ber.budget": [0, 0.12], "ber.context_weight": [0, 20]})
    (table,) = shared.client.compare(runs[0]["experiment_id"])["tables"]
    expected = {"ber", "ber budget=0", "ber context_weight=0", "ber budget=0 context_weight=0"}
    assert {group["label"] for group in table["groups"]} == expected


def test_a_comparison_is_exported_as_latex_and_csv(shared, runs):
    (run,) = shared.finished("ber", **{"ber.top_n": 3}, epochs=8)
    ids = [run["id"], runs["ber"][0]["id"]]
    assert r"ber top\_n=3 & " in shared.client.comparison_file("tex", runs=ids).decode()
    table = pd.read_csv(io.BytesIO(shared.client.comparison_file("csv", runs=ids))).set_index(
        "label"
    )
    assert table.loc["ber top_n=3", "final.mean"] == pytest.approx(run["summary"]["mrr"])


def test_relations_facts_and_rivals_tell_one_story(shared, ber):
    explore = shared.client.runs
    relations = explore.relations(ber)
    assert [r["loss"] for r in relations] == sorted((r["loss"] for r in relations), reverse=True)
    worst = relations[0]
    assert explore.relation_metrics(ber, worst["relation"])[-1]["mrr"] == pytest.approx(
        worst["final"]
    )
    lost, gained = (
        explore.forgotten(ber, worst["relation"], improved=flag) for flag in (False, True)
    )
    change = [1 / fact["rank_learned"] - 1 / fact["rank_final"] for fact in [*lost, *gained[::-1]]]
    assert change == sorted(change, reverse=True)
    assert sum(change) / worst["queries"] == pytest.approx(worst["loss"])
    fact = lost[0]
    assert (fact["ranks"][fact["task"] - 1], fact["ranks"][-1]) == (
        fact["rank_learned"],
        fact["rank_final"],
    )
    assert len(explore.rivals(ber, fact["fact"], fact["side"])) == fact["rank_final"] - 1
    found = explore.forgotten(ber, entity="CHEMIC")
    assert found
    assert all("chemic" in fact["head"] + fact["tail"] for fact in found)


def test_the_selection_adds_up(shared, runs, ber):
    explore = shared.client.runs
    kept, coverage = explore.replay(ber), explore.coverage(ber)
    assert (
        len(kept)
        == sum(row["kept"] for row in coverage)
        == runs["ber"][0]["summary"]["stored_facts"]
    )
    assert all(row["kept"] for row in coverage)
    assert len({fact["score"] for fact in kept}) > len(kept) / 2
    row = coverage[0]
    own, candidates = (
        explore.replay(ber, row["relation"]),
        explore.candidates(ber, 1, row["relation"]),
    )
    assert [fact["score"] for fact in candidates if fact["kept"]] == [fact["score"] for fact in own]
    assert row["entities_covered"] == len({fact[end] for fact in own for end in ("head", "tail")})
    selection = explore.selection(ber, 1, row["relation"], versus=ber)
    assert sum(selection["histogram"]["kept"]) == selection["overlap"]["shared"] == len(own)
    assert len(selection["points"]) == len(candidates)
    assert np.sum(selection["attention"], axis=1) == pytest.approx(1, abs=1e-5)
    assert (
        explore.replay(runs["finetune"][0]["id"])
        == explore.coverage(runs["finetune"][0]["id"])
        == []
    )


def test_a_total_budget_records_what_it_dropped(shared):
    (run,) = shared.finished("replay", **{"replay.budget": 8})
    first = shared.client.runs.replay(run["id"], task=1)
    assert [fact["dropped_after"] for fact in first] == [None, None, 4, 3, 2, 2, 2, 2]


def test_predictions_mark_known_facts_and_explain_unknown_names(shared, ber):
    def predict(**query):
        return shared.client.runs.predict(ber, limit=None, **{"relation": "isa"} | query)

    facts = [fact for fact in shared.client.datasets.export("umls") if fact["relation"] == "isa"]
    for given, asked in (("head", "tail"), ("tail", "head")):
        answers = predict(**{given: "plant"})
        assert [a["score"] for a in answers] == sorted((a["score"] for a in answers), reverse=True)
        assert {a["entity"] for a in answers if a["known"]} == {
            f[asked] for f in facts if f[given] == "plant"
        }
    with pytest.raises(EbbingError, match="Did you mean 'plant'"):
        predict(head="plamt")
    with pytest.raises(EbbingError, match="known from task 3 on"):
        predict(head="plant", after_task=1)
    places = shared.client.runs.movement(ber, "plant")["places"]
    assert (places[0]["entity"], places[0]["moved"]) == ("plant", None)
    assert places[1]["moved"] > 0


def test_the_metrics_can_be_recomputed_from_the_exported_vectors(shared, runs, ber, tmp_path):
    shared.client.runs.export(ber, tmp_path)
    saved = np.load(tmp_path / "embeddings.npz")
    e, r = saved["entities"], saved["relations"]
    known = {tuple(fact[:3]) for split in ("train", "valid", "test") for fact in saved[split]}
    reciprocal = {}
    for h, k, t, task in saved["test"]:
        for distance, answer, is_known in (
            (
                np.linalg.norm(e[h] + r[k] - e, axis=1),
                t,
                [(h, k, x) in known for x in range(len(e))],
            ),
            (
                np.linalg.norm(e + r[k] - e[t], axis=1),
                h,
                [(x, k, t) in known for x in range(len(e))],
            ),
        ):
            ahead = (distance < distance[answer]) & ~np.array(is_known)
            reciprocal.setdefault(task, []).append(1 / (1 + ahead.sum()))
    mrr = np.mean([np.mean(values) for values in reciprocal.values()])
    assert mrr == pytest.approx(runs["ber"][0]["summary"]["mrr"], abs=1e-9)
    assert "plant" in saved["entity_names"]
    assert len(pd.read_csv(tmp_path / "candidates.csv")) == 5216
    with pytest.raises(FileExistsError):
        shared.client.runs.export(ber, tmp_path)


def test_names_stay_text_in_csv(shared):
    rows = [(head, "=r", tail) for head in AWKWARD for tail in AWKWARD]
    shared.client.datasets.add(pd.DataFrame(rows), "awkward")
    shared.client.benchmarks.create("awkward", "awkward", "random", 2)
    (run,) = shared.finished("ber", "awkward")
    for name in ("candidates.csv", "relations.csv", "ranks.csv", "replay.csv"):
        table = pd.read_csv(io.BytesIO(shared.client.runs.file(run["id"], name)))
        assert set(table["relation"]) == {"'=r"}
    assert set(table["head"]) <= {"'=2*3", "'-dash", "'@home", *AWKWARD[1:3], AWKWARD[5]}


@pytest.mark.parametrize("method", ["ber", "ewc", "keel", "joint"])
@pytest.mark.parametrize("hold_out", [0.2, 0])
def test_a_run_is_continued_and_the_original_stays_as_it_was(shared, method, hold_out):
    client = shared.client
    (parent,) = shared.finished(method)
    before = client.runs.file(parent["id"], "embeddings.npz"), client.benchmarks.get("umls-demo")
    name = f"news-{parent['id']}"
    client.datasets.add(
        pd.DataFrame([(f"aa{n}", r, "plant") for n in range(10) for r in ("isa", "eats")]), name
    )
    ids = {
        client.runs.continue_with(parent["id"], name, None, hold_out, f"é{name}")["id"]
        for _ in "ab"
    }
    (child,) = shared.work(*ids)

    assert (child["state"], child["continues"]) == ("finished", parent["id"])
    assert child["tasks"][:4] == parent["tasks"]
    assert child["summary"]["last_task_cost"] != 0
    assert client.runs.get(parent["id"]) == parent
    old = np.load(io.BytesIO(before[0]))
    assert (
        np.load(io.BytesIO(client.runs.file(parent["id"], "embeddings.npz")))["entities"]
        == old["entities"]
    ).all()
    assert client.benchmarks.get("umls-demo") == before[1]

    client.runs.delete(parent["id"])
    shared.context.reconciler.tick()
    new, same = (
        np.load(io.BytesIO(client.runs.file(child["id"], "embeddings.npz", t))) for t in (5, 4)
    )
    assert (same["entities"] == old["entities"]).all()
    assert list(new["entity_names"]) == [*old["entity_names"], *(f"aa{n}" for n in range(10))]
    assert list(new["relation_names"]) == [*old["relation_names"], "eats"]
    assert client.runs.forgotten(child["id"], limit=1)
    assert client.compare(runs=[child["id"]])["tables"][0]["groups"][0]["final"][
        "mean"
    ] == pytest.approx(child["summary"]["mrr"])
