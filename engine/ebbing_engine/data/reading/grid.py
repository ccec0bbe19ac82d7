"""A table's cells as text, whatever format they came in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest

import pandas as pd

from ebbing_engine.data import limits
from ebbing_engine.errors import InputError

ROWS_AT_ONCE = 20_000
MAX_COLUMNS = 256


@dataclass
class Grid:
    """`cells` has columns 0, 1, ..., is indexed by line, and has "" for an empty cell."""

    format: str
    cells: pd.DataFrame
    has_header: bool | None = None  # where the format itself says
    labels: dict[str, str] = field(default_factory=dict)  # readable names that the file carries
    notes: list[str] = field(default_factory=list)  # for the report


def gather(rows: Iterable[tuple[int, Sequence[str]]]) -> pd.DataFrame:
    """Numbered rows of any length as cells. Only one chunk is ever held as Python objects."""
    chunks, total, remaining = [pd.DataFrame()], 0, iter(rows)
    while chunk := list(islice(remaining, ROWS_AT_ONCE)):
        total += len(chunk)
        check_rows(total)
        lines, cells = zip(*chunk, strict=True)
        columns = islice(zip_longest(*cells, fillvalue=""), MAX_COLUMNS)
        chunks.append(pd.DataFrame(dict(enumerate(columns)), index=pd.Index(lines), dtype="str"))
    return trimmed(pd.concat(chunks[1:] or chunks))


def trimmed(cells: pd.DataFrame) -> pd.DataFrame:
    """Without surrounding space. A byte-order mark counts as space: joined files have several."""
    columns = {name: c.fillna("").str.lstrip("\ufeff").str.strip() for name, c in cells.items()}
    return pd.DataFrame(columns, index=cells.index)


def check_rows(rows: int) -> None:
    if rows > limits.FACTS:
        raise InputError(f"There are more rows than the limit of {limits.FACTS:,}.", "files")
