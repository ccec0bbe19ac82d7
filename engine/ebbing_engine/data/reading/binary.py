"""Workbooks and Parquet."""

from datetime import date
from io import BytesIO

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ebbing_engine.data.reading.grid import Grid, check_rows, gather, trimmed
from ebbing_engine.data.reading.unpack import File
from ebbing_engine.errors import InputError, unknown


def read_workbook(file: File, sheet: str | None, columns: int) -> Grid:
    """Reads the one sheet that has a table of at least `columns` columns, or the one named."""
    try:
        book = openpyxl.load_workbook(BytesIO(file.content), read_only=True, data_only=True)
        if sheet is not None and sheet not in book.sheetnames:
            raise unknown("sheet", sheet, book.sheetnames)
        tables = {}
        for page in book.worksheets:
            if sheet in (None, page.title):
                page.reset_dimensions()  # some writers declare them wrongly
                rows = ([_text(value) for value in row] for row in page.iter_rows(values_only=True))
                tables[page.title] = gather(enumerate(rows, start=1))
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise InputError(f"{file} is not a readable xlsx workbook: {error}.", "files") from error
    wide = [title for title, cells in tables.items() if (cells != "").any().sum() >= columns]
    if len(wide) > 1:
        raise InputError(f"{file} has several sheets: {', '.join(wide)}. Name one.", "sheet")
    title = next(iter(wide or tables), "")
    return Grid(f"xlsx, sheet {title}", tables.get(title, pd.DataFrame()))


def _text(value: object) -> str:
    """As the spreadsheet shows it."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float() if value.is_integer():
            return str(int(value))
        case date():
            return value.isoformat().removesuffix("T00:00:00")
    return str(value)


def read_parquet(file: File) -> Grid:
    """The column names become line 0."""
    try:
        parquet = pq.ParquetFile(pa.BufferReader(file.content))
        check_rows(parquet.metadata.num_rows)
        table = parquet.read()
        columns = [
            pa.chunked_array([[name], *column.cast(pa.large_string()).chunks], pa.large_string())
            for name, column in zip(table.column_names, table.columns, strict=True)
            if not pa.types.is_nested(column.type) and not name.startswith("__index_level_")
        ]
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{file} is not a readable Parquet file: {error}", "files") from error
    cells = pd.DataFrame({n: pd.Series(column, dtype="str") for n, column in enumerate(columns)})
    return Grid("Parquet", trimmed(cells), has_header=True)
