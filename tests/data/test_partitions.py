from collections import Counter

import numpy as np
import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from ebbing_engine import Benchmark, Cut, cut
from ebbing_engine.data.extension import extend
from ebbing_engine.data.profile import lookup_scores, profile
from ebbing_engine.errors import InputError
from support.graphs import dataset_of

PARTITIONS = ["time", "relation", "random", "entity", "class-il", "expansive"]


def random_dataset(seed=0, facts=400, dated=True):
    rows = np.random.default_rng(seed).integers([25, 9, 25, 40], size=(facts, 4))
    return dataset_of(np.unique(rows[:, : 3 + dated], axis=0).tolist())


def listed(graph, chosen=slice(None)):
    return [tuple(row) for row in graph.named(np.arange(len(graph.facts))[chosen]).to_numpy()]


@given(st.integers(0, 99), st.integers(5, 300), st.sampled_from(PARTITIONS), st.integers(1, 4))
def test_nothing_is_lost_or_doubled_and_the_seed_decides(seed, size, partition, tasks):
    dataset = random_dataset(seed, size)
    how = Cut(partition=partition, tasks=tasks, seed=seed, new_relations=1, persistent_relations=1)
    try:
        benchmark = cut(dataset, how)
    except InputError:
        reject()
    found, given_facts = listed(benchmark), listed(dataset)
    assert len(found) == len(set(found))
    if partition in ("class-il", "expansive"):
        assert set(found) <= set(given_facts)
    else:
        assert set(found) == set(given_facts)
    assert benchmark.to_files() == cut(dataset, how).to_files()
    assert listed(Benchmark.from_files(benchmark.to_files().get)) == found
    for task in range(1, tasks + 1):
        so_far = benchmark.facts.query("task <= @task and split != 'background'")
        assert {*so_far["head"], *so_far["tail"]} == set(range(benchmark.entities_until(task)))
        assert len(benchmark.positions(task, "train")) * len(benchmark.positions(task, "test")) > 0


@pytest.mark.parametrize(
    ("how", "sizes"),
    [
        ({"tasks": 2}, [10, 2]),
        ({"tasks": 2, "windows": "size"}, [6, 6]),
        ({"boundaries": [2001, "2003"]}, [2, 4, 6]),
    ],
)
def test_windows_of_time(how, sizes):
    years = [2000, 2001, 2002, 2003, 2004, 2019]
    dataset = dataset_of([(head, "r", "x", year) for year in years for head in "ab"])
    assert [task.facts for task in profile(cut(dataset, Cut(partition="time", **how)))] == sizes


def test_relations_are_dealt_by_training_frequency_and_official_splits_stay(umls):
    counts = Counter(row[1] for row in listed(umls, umls.facts.split == "train"))
    ordered = sorted(counts, key=lambda name: (-counts[name], name))
    assert {row[1] for row in listed(umls, umls.facts.task == 2)} == set(ordered[1::4])
    assert umls.facts.split.value_counts().tolist() == [5216, 661, 652, 0]


def test_ratios_are_kept_within_each_task():
    how = Cut(partition="random", tasks=2, ratios=(70, 20, 10))
    tasks = profile(cut(dataset_of([(n, "r", "x") for n in range(200)]), how))
    assert [(task.train, task.valid, task.test) for task in tasks] == [(70, 20, 10)] * 2


def test_the_background_gives_no_held_out_fact_away():
    visits = [(f"a{n}", "host", f"b{n}", 1) for n in range(20)] + [("x", "host", "y", 1)]
    mirrors = [(tail, "visit", head, 1) for head, _, tail, _ in visits[:-1]]
    benchmark = cut(
        dataset_of(visits + mirrors), Cut(partition="class-il", tasks=1, new_relations=1)
    )
    trained = {row[0] for row in listed(benchmark, benchmark.facts.split == "train")}
    assert {
        row[2] for row in listed(benchmark, benchmark.facts.split == "background")
    } == trained - {"x"}


def test_expansive_tasks_share_only_their_persistent_relations():
    how = Cut(partition="expansive", tasks=3, new_relations=2, persistent_relations=2)
    tasks = profile(cut(random_dataset(), how))
    assert [(task.relations, task.new_relations) for task in tasks] == [(4, 4), (4, 2), (4, 2)]
    assert tasks[1].relation_overlap == [0.5, 1, 0.5]


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"partition": "time"}, "needs dates"),
        ({"partition": "given"}, "snapshot folders"),
        ({"partition": "relation", "tasks": 10}, "9 relations cannot fill 10 tasks"),
        ({"partition": "random", "tasks": 50}, "nothing to test on: this cut gives it 1 fact"),
        ({"partition": "random", "boundaries": [1]}, "takes no boundaries"),
    ],
)
def test_an_impossible_cut_says_why(how, message):
    with pytest.raises(InputError, match=message):
        cut(random_dataset(facts=70, dated=False), Cut(**how))


def test_a_lookup_table_scores_the_share_of_repeated_triples():
    rows = [("a", "r", "b", time) for time in range(60)] + [(n, "s", -n, 0) for n in range(1, 41)]
    benchmark = cut(dataset_of(rows), Cut(partition="random", tasks=1))
    (task,), (_, everything) = profile(benchmark), lookup_scores(benchmark)
    tied = (len(benchmark.entities) + 1) / 2
    assert task.seen + task.novel == 1
    assert everything.mrr == pytest.approx(task.seen + task.novel / tied)
    assert everything.novel_mrr == pytest.approx(1 / tied)


def test_an_added_task_keeps_ids_and_leaves_out_known_facts(umls):
    known = listed(umls)[0][:3]
    longer = extend(umls, dataset_of([known, ("aaa", "a new relation", "alga")]))
    assert longer.entities.keys[:135].equals(umls.entities.keys)
    assert longer.relations.keys[:46].equals(umls.relations.keys)
    assert listed(longer) == [*listed(umls), ("aaa", "a new relation", "alga", None)]
    with pytest.raises(InputError, match="every one of these facts already"):
        extend(umls, dataset_of([known]))


def test_an_added_task_trains_on_every_new_name(umls):
    longer = extend(
        umls,
        dataset_of([(f"new{n // 2}", "isa", ["alga", "plant"][n % 2]) for n in range(60)]),
        0.8,
    )
    new = longer.facts[longer.facts.task == 5]
    assert new[new.split == "train"]["head"].nunique() == 30
    assert (new.split == "test").any()


def test_an_added_task_never_costs_the_old_ones_their_times():
    years = cut(random_dataset(), Cut(partition="time", tasks=2))
    longer = Benchmark.from_files(extend(years, dataset_of([("a", "r", "b")])).to_files().get)
    assert listed(longer) == [*listed(years), ("a", "r", "b", None)]
    with pytest.raises(InputError, match="kind of time"):
        extend(years, dataset_of([("a", "r", "b", np.datetime64("2020-01-01"))]))
