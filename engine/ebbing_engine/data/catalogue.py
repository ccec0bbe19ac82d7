"""The standard benchmarks of the field, and the public datasets that they are cut from."""

import csv
import tarfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

import pandas as pd
from platformdirs import user_cache_path

from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.data.dataset import Dataset
from ebbing_engine.data.download import Downloader
from ebbing_engine.data.graph import SPLITS, TRIPLE
from ebbing_engine.data.icews import icews_benchmark
from ebbing_engine.data.partitions import Cut, cut
from ebbing_engine.errors import unknown

DEMO = "umls-demo"


@dataclass(frozen=True)
class Source:
    """A public dataset. `read` is handed its `files`, downloaded, in order."""

    name: str
    terms: str
    citation: str
    files: list[str]
    read: Callable[[list[Path]], Dataset]

    def load(self, downloader: Downloader) -> Dataset:
        return self.read([downloader.fetch(path) for path in self.files])


@dataclass(frozen=True)
class Entry:
    description: str
    source: Source
    cut: Callable[[Dataset], Benchmark]


def _table(file: Path | IO[bytes], columns: list[str] = TRIPLE) -> pd.DataFrame:
    return pd.read_csv(
        file, sep="\t", names=columns, dtype="str", quoting=csv.QUOTE_NONE, na_filter=False
    )


def _splits(files: list[Path] | list[IO[bytes]], columns: list[str] = TRIPLE) -> pd.DataFrame:
    tables = zip(SPLITS, (_table(file, columns) for file in files), strict=True)
    return pd.concat(table.assign(split=split) for split, table in tables)


def _labels(file: Path) -> "pd.Series[str]":
    return _table(file, ["key", "name"]).set_index("key")["name"]


def _archived_splits(file: Path) -> pd.DataFrame:
    with tarfile.open(file) as archive:
        members = [archive.extractfile(f"{split}.txt") for split in SPLITS]
        return _splits([member for member in members if member])


def _read_umls(_: list[Path]) -> Dataset:
    return Dataset.encode(_splits([Path(__file__).parent / f"umls/{name}.txt" for name in SPLITS]))


def _read_icews(files: list[Path]) -> Dataset:
    return Dataset.encode(_splits(files, [*TRIPLE, "time"]).astype({"time": "datetime64[s]"}))


def _read_freebase(files: list[Path]) -> Dataset:
    return Dataset.encode(_archived_splits(files[0]), _labels(files[1]))


def _read_wordnet(files: list[Path]) -> Dataset:
    words = _labels(files[1]).str.replace(r", .*", "", regex=True)  # the rest is a definition
    return Dataset.encode(_archived_splits(files[0]), words)


def _read_snapshots(files: list[Path]) -> Dataset:
    snapshots = (_splits(files[3 * n : 3 * n + 3]).assign(snapshot=n + 1) for n in range(5))
    return Dataset.encode(pd.concat(snapshots), _labels(files[-1]))


FREEBASE_NAMES = "fb15k-237/entity2text.txt"
FREEBASE_TERMS = "Freebase is CC-BY. The readable names are Apache-2.0."
NAMES_CREDIT = "names from Yao, Mao and Luo 2019"
UMLS = Source(
    "umls",
    "The UMLS semantic network is by the U.S. National Library of Medicine.",
    "Kok and Domingos 2007; the splits are those shipped with PyKEEN",
    [],
    _read_umls,
)
ICEWS = Source(
    "icews05-15",
    "ICEWS is for research and education only.",
    "Boschee et al. 2015; García-Durán, Dumančić and Niepert 2018",
    [f"icews05-15/icews_2005-2015_{split}.txt" for split in SPLITS],
    _read_icews,
)
FB15K237 = Source(
    "fb15k-237",
    FREEBASE_TERMS,
    f"Toutanova and Chen 2015; {NAMES_CREDIT}",
    ["fb15k-237/FB15k-237.tar.gz", FREEBASE_NAMES],
    _read_freebase,
)
WN18RR = Source(
    "wn18rr",
    "WordNet licence. The readable names are Apache-2.0.",
    f"Dettmers et al. 2018; {NAMES_CREDIT}",
    ["wn18rr/WN18RR.tar.gz", "wn18rr/entity2text.txt"],
    _read_wordnet,
)


def _lkge(kind: str, growth: str) -> Entry:
    snapshots = [f"lkge/{kind.upper()}/{n}/{split}.txt" for n in range(5) for split in SPLITS]
    source = Source(
        f"lkge-{kind}-snapshots",
        FREEBASE_TERMS,
        f"Cui et al., AAAI 2023; {NAMES_CREDIT}",
        [*snapshots, FREEBASE_NAMES],
        _read_snapshots,
    )
    description = f"Freebase in five snapshots, growing {growth}."
    return Entry(description, source, partial(cut, how=Cut(partition="given")))


_by_relation = partial(cut, how=Cut(partition="relation", tasks=4))
CATALOGUE: Mapping[str, Entry] = {
    DEMO: Entry("A small medical graph in four tasks, by relation.", UMLS, _by_relation),
    "icews-class-il": Entry(
        "Political events of 2005 to 2015 in six windows, each with three new relations.",
        ICEWS,
        partial(icews_benchmark, expansive=False),
    ),
    "icews-expansive": Entry(
        "Political events in six windows, each with three new relations and five lasting ones.",
        ICEWS,
        partial(icews_benchmark, expansive=True),
    ),
    "fb15k237-relation": Entry("Freebase in four tasks, by relation.", FB15K237, _by_relation),
    "fb15k237-random": Entry(
        "Freebase in four tasks, dealt at random.",
        FB15K237,
        partial(cut, how=Cut(partition="random", tasks=4)),
    ),
    "wn18rr-relation": Entry("WordNet in four tasks, by relation.", WN18RR, _by_relation),
    "lkge-entity": _lkge("entity", "by equally many entities"),
    "lkge-relation": _lkge("relation", "by equally many relations"),
    "lkge-fact": _lkge("fact", "by equally many facts"),
    "lkge-hybrid": _lkge("hybrid", "unevenly in entities, relations and facts"),
}


def catalogue_entry(name: str) -> Entry:
    if name not in CATALOGUE:
        raise unknown("catalogue benchmark", name, CATALOGUE, "name")
    return CATALOGUE[name]


def load_benchmark(name: str, mirror: str | None = None) -> Benchmark:
    """A catalogue benchmark, for use without the service. Downloads go to the user's cache."""
    entry = catalogue_entry(name)
    return entry.cut(entry.source.load(Downloader(user_cache_path("ebbing"), mirror)))
