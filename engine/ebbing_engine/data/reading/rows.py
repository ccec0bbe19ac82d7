"""Which rows can be read as facts. The others stop the import, or are counted and dropped."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ebbing_engine.data import limits
from ebbing_engine.data.graph import SPLIT_TYPE, TRIPLE
from ebbing_engine.data.reading.layout import SPLIT_WORDS
from ebbing_engine.data.reading.options import ImportOptions
from ebbing_engine.data.reading.report import Report
from ebbing_engine.data.reading.times import parse_times
from ebbing_engine.errors import InputError

SLIPPED = "has more cells than the other rows; a name with a delimiter needs quotes"
TOO_LONG = f"has a name longer than the limit of {limits.NAME_LENGTH:,} characters"
BROKEN = "has a NUL character in a name, or a quote that takes in the next rows"


def readable_rows(table: pd.DataFrame, options: ImportOptions, report: Report) -> pd.DataFrame:
    """With splits and times parsed. `table` is text, indexed by file number and line."""

    def without(
        bad: pd.Series, reason: str, says: str | Callable[[pd.Series], str]
    ) -> pd.DataFrame:
        if not bad.any():
            return table
        row = int(bad.argmax())
        number, line = table.index[row]
        cause = says if isinstance(says, str) else says(table.iloc[row])
        first = f"Line {line} of {report.files[number].name} {cause}"
        report.reject(reason, int(bad.sum()), first, skip=options.skip_bad_rows)
        if bad.all():
            raise InputError(f"No row can be read. {first}.", "files")
        return table[~bad.to_numpy()]

    table = without(table.pop("overflows"), "too many cells", SLIPPED)
    roles = [role for role in (*TRIPLE, "time", "split") if role in table]
    table = without(
        (table[roles] == "").any(axis=1),
        "missing cell",
        lambda row: "has no " + " and no ".join(role for role in roles if not row[role]),
    )
    for role in TRIPLE:
        table = without(table[role].str.len() > limits.NAME_LENGTH, "name too long", TOO_LONG)
        is_broken = table[role].str.contains(r"\x00|\t.*[\r\n]|[\r\n].*\t")
        table = without(is_broken, "broken name", BROKEN)
    if "split" in table:
        table = table.assign(text=table["split"], split=table["split"].str.lower().map(SPLIT_WORDS))
        table = without(
            table["split"].isna(),
            "unknown split",
            lambda row: f"has the split {row['text'][:50]!r}, not train, valid or test",
        ).astype({"split": SPLIT_TYPE})
    if "time" in table:
        table = table.assign(text=table["time"], time=parse_times(table["time"], options))
        are_dates = table["time"].dtype.kind == "M"
        kind = "a date" if are_dates else "a year or step like the others"
        table = without(
            table["time"].isna(),
            "unreadable time",
            lambda row: (
                f"has the time {row['text'][:50]!r}, which is not {kind} (if this row "
                "is a header, set header; if the column holds no times, set time to 'none')"
            ),
        )
        if not are_dates:
            report.notes.append("The time column holds years or steps, not dates.")
        table["time"] = table["time"].to_numpy("M8[s]" if are_dates else np.int64)
    return table.drop(columns="text", errors="ignore")
