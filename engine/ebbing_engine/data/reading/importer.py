"""Files in; a dataset and a report out, or an error that names the line and the cause."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from ebbing_engine.data import limits
from ebbing_engine.data.dataset import Dataset
from ebbing_engine.data.graph import SPLIT_TYPE, TRIPLE
from ebbing_engine.data.reading.binary import read_parquet, read_workbook
from ebbing_engine.data.reading.columns import Columns, find_columns
from ebbing_engine.data.reading.delimited import read_delimited
from ebbing_engine.data.reading.grid import Grid, check_rows
from ebbing_engine.data.reading.labels import Labels
from ebbing_engine.data.reading.layout import SPLIT_WORDS, Placed, arrange
from ebbing_engine.data.reading.options import ImportOptions
from ebbing_engine.data.reading.rdf import is_ntriples, read_ntriples
from ebbing_engine.data.reading.report import FileReport, Report
from ebbing_engine.data.reading.times import parse_times
from ebbing_engine.data.reading.unpack import File, Unpacker
from ebbing_engine.errors import InputError

Upload = tuple[str, bytes]  # a file's name and content
SAMPLE_ROWS = 8


class Importer:
    """`report` and `sample` fill as it goes, so a preview can show them after an error too."""

    def __init__(self, options: ImportOptions | None = None) -> None:
        self.options = options or ImportOptions()
        self.report = Report()
        self.sample: list[list[str]] = []  # the first table's first rows
        self._labels: dict[str, str] = {}

    def read(self, uploads: Iterable[Upload], names: Upload | None = None) -> Dataset:
        """`names` is a table of ids and readable names."""
        unpacker = Unpacker()
        placed, name_files = arrange(unpacker.unpack(uploads), self.report)
        tables = {number: self._table(one) for number, one in enumerate(placed)}
        for role in ("time", "split"):
            has = [role in table for table in tables.values() if len(table)]
            if any(has) and not all(has):
                message = f"Only some of the files have a {role} column. Set {role} to 'none'."
                raise InputError(message, role)
        if not any(map(len, tables.values())):
            raise InputError("There are no facts in the files.", "files")
        table = pd.concat({number: table for number, table in tables.items() if len(table)})
        del tables
        dataset = self._distinct(Dataset.encode(self._checked(table)))
        labels = Labels(dataset, self._labels)
        for file in [*name_files, *unpacker.unpack([names] if names else [])]:
            self.report.notes.append(labels.add(file, self._grid(file, columns=2).cells))
        return labels.applied()

    def _grid(self, file: File, columns: int) -> Grid:
        if file.content.startswith(b"PAR1"):
            return read_parquet(file)
        if file.content.startswith(b"PK\x03\x04"):
            return read_workbook(file, self.options.sheet if columns > 2 else None, columns)
        if is_ntriples(file):
            return read_ntriples(file, self.report, skip=self.options.skip_bad_rows)
        return read_delimited(file, self.options if columns > 2 else ImportOptions(), columns)

    def _table(self, placed: Placed) -> pd.DataFrame:
        """One file's rows as text, a column for each role."""
        file, report = placed.file, self.report
        grid = self._grid(file, columns=3)
        self._labels |= grid.labels
        entry = FileReport(str(file), grid.format, placed.split, placed.snapshot)
        report.files.append(entry)
        if grid.format.endswith("1252") and not self.options.encoding:
            report.notes.append(f"{file} is not UTF-8, and was read as Western European text.")
        is_blank = (grid.cells == "").all(axis=1)
        grid.cells = grid.cells[~is_blank]
        report.rows += len(is_blank)
        check_rows(report.rows)
        report.drop("blank row", is_blank.sum())
        if grid.cells.empty:
            report.notes.append(f"{file} has no rows.")
            return pd.DataFrame()
        self.sample = self.sample or grid.cells.head(SAMPLE_ROWS).to_numpy().tolist()

        columns = find_columns(grid, self.options, str(file))
        entry.header = columns.header is not None
        entry.columns = {role: column + 1 for role, column in columns.roles.items()}
        table = self._body(grid.cells, columns, str(file))
        if placed.split and self.options.split is None:
            table["split"] = placed.split
        return table.assign(snapshot=np.int16(placed.snapshot)) if placed.snapshot else table

    def _body(self, cells: pd.DataFrame, columns: Columns, file: str) -> pd.DataFrame:
        report, header, roles = self.report, columns.header, columns.roles
        report.rows -= header is not None
        report.drop("title above the table", columns.start - (header is not None))
        body = cells.iloc[columns.start :]
        if header:
            repeats = (body[list(roles.values())] == [header[n] for n in roles.values()]).all(
                axis=1
            )
            report.drop("repeated header", repeats.sum())
            body = body[~repeats]
        unused = [n for n in range(columns.width) if n not in roles.values() and body[n].any()]
        if unused:
            named = ", ".join(header[n] if header and header[n] else str(n + 1) for n in unused)
            report.notes.append(f"Columns of {file} that were not used: {named}.")
        overflows = (body.iloc[:, columns.width :] != "").any(axis=1)
        table = pd.DataFrame({role: body[column] for role, column in roles.items()})
        return table.assign(overflows=overflows)

    def _checked(self, table: pd.DataFrame) -> pd.DataFrame:
        """`table` is indexed by file number and line."""

        def without(bad: pd.Series, reason: str, says: Callable[[pd.Series], str]) -> pd.DataFrame:
            if not bad.any():
                return table
            row = int(bad.argmax())
            number, line = table.index[row]
            first = f"Line {line} of {self.report.files[number].name} {says(table.iloc[row])}"
            self.report.reject(reason, int(bad.sum()), first, skip=self.options.skip_bad_rows)
            if bad.all():
                raise InputError(f"No row can be read. {first}.", "files")
            return table[~bad.to_numpy()]

        slipped = "has more cells than the other rows; a name with a delimiter needs quotes"
        table = without(table.pop("overflows"), "too many cells", lambda _: slipped)
        roles = [role for role in (*TRIPLE, "time", "split") if role in table]
        table = without(
            (table[roles] == "").any(axis=1),
            "missing cell",
            lambda row: "has no " + " and no ".join(role for role in roles if not row[role]),
        )
        for role in TRIPLE:
            too_long = f"has a name longer than the limit of {limits.NAME_LENGTH:,} characters"
            table = without(
                table[role].str.len() > limits.NAME_LENGTH, "name too long", _say(too_long)
            )
            broken = "has a NUL character in a name, or a quote that takes in the next rows"
            is_broken = table[role].str.contains(r"\x00|\t.*[\r\n]|[\r\n].*\t")
            table = without(is_broken, "broken name", _say(broken))
        if "split" in table:
            table["text"], table["split"] = (
                table["split"],
                table["split"].str.lower().map(SPLIT_WORDS),
            )
            table = without(
                table["split"].isna(),
                "unknown split",
                lambda row: f"has the split {row['text'][:50]!r}, not train, valid or test",
            ).astype({"split": SPLIT_TYPE})
        if "time" in table:
            table["text"], table["time"] = (
                table["time"],
                parse_times(table["time"], self.options),
            )
            kind = "a date" if table["time"].dtype.kind == "M" else "a year or step like the others"
            table = without(
                table["time"].isna(),
                "unreadable time",
                lambda row: (
                    f"has the time {row['text'][:50]!r}, which is not {kind} (if this row "
                    "is a header, set header; if the column holds no times, set time to 'none')"
                ),
            )
            if kind != "a date":
                self.report.notes.append("The time column holds years or steps, not dates.")
            table["time"] = table["time"].to_numpy("M8[s]" if kind == "a date" else np.int64)
        return table.drop(columns="text", errors="ignore")

    def _distinct(self, dataset: Dataset) -> Dataset:
        """Keep one of each exact duplicate: the earliest, and in training if any copy is."""
        for kind, names, limit in (
            ("entities", dataset.entities, limits.ENTITIES),
            ("relations", dataset.relations, limits.RELATIONS),
        ):
            if len(names) > limit:
                raise InputError(
                    f"There are {len(names):,} {kind}; the limit is {limit:,}.", "files"
                )
        facts = dataset.facts.assign(key=dataset.triple_keys())
        place = [column for column in ("snapshot", "split") if column in facts]
        identity = ["key", "time"] if "time" in facts else ["key"]
        facts = facts.sort_values(place, kind="stable") if place else facts
        repeats = facts.duplicated(identity)
        within = facts.duplicated(identity + place).sum() if place else repeats.sum()
        self.report.drop("exact duplicate", within)
        self.report.drop(
            "duplicate of a fact in an earlier split or snapshot", repeats.sum() - within
        )
        facts = facts[~repeats].drop(columns="key").reset_index(drop=True)
        self.report.facts = len(facts)
        self.report.self_loops = int((facts["head"] == facts["tail"]).sum())
        return Dataset(facts, dataset.entities, dataset.relations)


def _say(words: str) -> Callable[[pd.Series], str]:
    return lambda _: words
