"""What each of several files is, by its path: a split, a snapshot, the names, or nothing."""

import re
from typing import NamedTuple

from ebbing_engine.data.reading.report import Report
from ebbing_engine.data.reading.unpack import File
from ebbing_engine.errors import InputError

SPLIT_WORDS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["valid", "validation", "val", "dev"], "valid"),
    **dict.fromkeys(["test", "testing"], "test"),
}
NAMES_FILE = re.compile(
    r"(entity|entities|relation|id)[_-]?(2|to)?[_-]?(text|name|label)s?|names|labels"
)
NOT_FACTS = re.compile(
    r"(readme|licen[cs]e|stat|entity2id|relation2id)(\..*)?|.*\.(md|pdf|py|json|pkl)"
)


class Placed(NamedTuple):
    file: File
    split: str | None
    snapshot: int | None  # from 1


def arrange(files: list[File], report: Report) -> tuple[list[Placed], list[File]]:
    """The files of facts in order, and the id-to-name files."""
    if len(files) == 1:
        return [Placed(files[0], None, None)], []
    names = [file for file in files if NAMES_FILE.fullmatch(file.path.stem.lower())]
    tables = [f for f in files if f not in names and not NOT_FACTS.fullmatch(f.path.name.lower())]
    # Archives often hold other renderings beside train.txt, such as train2id.txt.
    plain = {file.path.parent for file in tables if file.path.stem.lower() == "train"}
    if plain:
        tables = [f for f in tables if not f.archived or f.path.stem.lower() in SPLIT_WORDS]
    for file in files:
        if file not in tables and file not in names:
            report.notes.append(
                f"{file} was not read: its name says that it is not one of the tables."
            )
    if not tables:
        raise InputError("There is no table of facts among the files.", "files")

    splits = [_split(file, tables) for file in tables]
    if any(splits) and not all(splits):
        raise InputError(
            f"Some files are named as train, valid or test, but {tables[splits.index(None)]} is "
            "not. Rename it or leave it out; an id-to-name file is given apart, as names.",
            "files",
        )
    placed = list(map(Placed, tables, splits, _snapshots(tables)))
    order = [None, "train", "valid", "test"]
    placed.sort(key=lambda one: (one.snapshot or 0, order.index(one.split), one.file.path))
    return placed, names


def _split(file: File, among: list[File]) -> str | None:
    """By the file's name, or by its folder's if the files are not all in one."""
    words = re.findall(r"[a-z]+", file.path.stem.lower()) if len(among) > 1 else []
    if any(other.path.parent != file.path.parent for other in among):
        words.insert(0, file.path.parent.name.lower())
    return next((SPLIT_WORDS[word] for word in reversed(words) if word in SPLIT_WORDS), None)


def _snapshots(files: list[File]) -> list[int | None]:
    parents = {file.path.parent for file in files}
    numbers = {parent: re.fullmatch(r"\D*(\d{1,9})", parent.name) for parent in parents}
    numbered = {parent: int(match[1]) for parent, match in numbers.items() if match}
    if len(numbered) < 2:
        return [None] * len(files)
    if len(set(numbered.values())) < len(parents):
        raise InputError(
            "The archive has numbered snapshot folders, and tables outside them or a second "
            "series of them. Pack one series alone.",
            "files",
        )
    order = sorted(numbered, key=lambda parent: numbered[parent])
    return [order.index(file.path.parent) + 1 for file in files]
