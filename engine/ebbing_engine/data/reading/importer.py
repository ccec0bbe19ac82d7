"""Files in; a dataset and a report out, or an error that names the line and the cause."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ebbing_engine.data import limits
from ebbing_engine.data.dataset import Dataset
from ebbing_engine.data.reading.binary import read_parquet, read_workbook
from ebbing_engine.data.reading.columns import Columns, find_columns
from ebbing_engine.data.reading.delimited import read_delimited
from ebbing_engine.data.reading.grid import Grid, check_rows
from ebbing_engine.data.reading.labels import Labels
from ebbing_engine.data.reading.layout import Placed, arrange
from ebbing_engine.data.reading.options import ImportOptions
from ebbing_engine.data.reading.rdf import is_ntriples, read_ntriples
from ebbing_engine.data.reading.report import FileReport, Report
from ebbing_engine.data.reading.rows import readable_rows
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
        dataset = self._distinct(Dataset.encode(readable_rows(table, self.options, self.report)))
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
        report.notes += grid.notes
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
