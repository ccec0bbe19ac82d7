"""The two ICEWS05-15 benchmarks of the BER paper.

The paper names neither its relations nor all its dates. These give every count in its Table 1,
but for expansive task 2: 24,482 facts, which agrees with the total in its Table 2, against 24,483.
"""

from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.data.dataset import Dataset
from ebbing_engine.data.partitions import Cut, by_time
from ebbing_engine.data.windows import windowed

STARTS: list[str | int] = ["2006-10-31", "2008-09-01", "2010-07-01", "2012-05-01", "2014-03-01"]
TASK_RELATIONS = [
    ["Host a visit", "Accuse", "Engage in diplomatic cooperation"],
    [
        "Arrest, detain, or charge with legal action",
        "Use conventional military force",
        "Investigate",
    ],
    ["Make a visit", "Sign formal agreement", "Demand"],
    [
        "Consult",
        "Praise or endorse",
        "Express intent to engage in diplomatic cooperation (such as policy support)",
    ],
    ["Make an appeal or request", "Engage in negotiation", "Use unconventional violence"],
    ["Express intent to meet or negotiate", "Criticize or denounce", "Express intent to cooperate"],
]
PERSISTENT_RELATIONS = [
    "Make statement",
    "Reject",
    "Make optimistic comment",
    "Discuss by telephone",
    "fight with small arms and light weapons",
]


def icews_benchmark(dataset: Dataset, *, expansive: bool) -> Benchmark:
    window = by_time(dataset, Cut(partition="time", boundaries=STARTS), len(TASK_RELATIONS))
    ids = {name: number for number, name in enumerate(dataset.relations.keys)}
    lasting = PERSISTENT_RELATIONS if expansive else []
    relations = [[ids[name] for name in own + lasting] for own in TASK_RELATIONS]
    return windowed(dataset, window, relations, ratios=(0.7, 0.2, 0.1), seed=0)
