"""A column of dates, years or steps."""

import re

import numpy as np
import pandas as pd

from ebbing_engine.data.reading.options import ImportOptions
from ebbing_engine.errors import InputError

WHOLE = r"[+-]?[0-9]{1,15}(?:\.0*)?"
CLOCK = r"(?:[T ,]+(?P<clock>[0-9]{1,2}:.*))?$"
YEAR_FIRST = r"^(?P<year>[0-9]{4})[-/.](?P<month>[0-9]{1,2})(?:[-/.](?P<day>[0-9]{1,2}))?" + CLOCK
YEAR_LAST = r"^(?P<a>[0-9]{1,2})[-/.] ?(?P<b>[0-9]{1,2})[-/.] ?(?P<year>[0-9]{4}|[0-9]{2})" + CLOCK
WORDED = re.compile(r"(?=.*[A-Za-z]{3})(?:.*\b[0-9]{4}\b|[0-9]{1,2}[- ][A-Za-z]+[- ][0-9]{2}\b)")


def parse_times(texts: "pd.Series[str]", options: ImportOptions) -> pd.Series:
    """Whole numbers or UTC dates, whichever most values are; missing where a value is not one."""
    codes, distinct = pd.factorize(texts)
    values = pd.Series(distinct, dtype="str")
    is_whole = values.str.fullmatch(WHOLE)
    if is_whole.to_numpy()[codes].mean() <= 0.5:
        times = _dates(values.mask(is_whole, ""), options.day_first)
    elif values[is_whole].str.fullmatch(r"(?:1[89]|2[01])\d\d[01]\d[0-3]\d").all():  # 20210304
        times = _parsed(values, "%Y%m%d")
    else:
        times = pd.to_numeric(values.where(is_whole)).astype("Int64")
        if _are_serial_dates(times, options.serial_dates):
            times = pd.to_datetime(times, unit="D", origin="1899-12-30", errors="coerce").astype(
                "M8[s]"
            )
    return times.take(codes).set_axis(texts.index)


def _are_serial_dates(numbers: pd.Series, stated: bool | None) -> bool:
    if stated is None and numbers.min() > 20_000 and numbers.max() < 60_000:  # 1954 to 2064
        raise InputError(
            f"Times such as {numbers.max()} may be a spreadsheet's day numbers, or steps. Say "
            "which with serial_dates (--serial-dates or --no-serial-dates).",
            "serial_dates",
        )
    return bool(stated)


def _dates(values: "pd.Series[str]", day_first: bool | None) -> pd.Series:
    dates = _parsed(values.where(values.str.match(r"[0-9]{4}-[0-9]{2}"), ""), "ISO8601")
    rest = values[dates.isna()]
    year_last = rest.str.extract(YEAR_LAST).dropna(subset="year")
    short = rest[year_last.index][year_last["year"].str.len() == 2]
    # Programs disagree on the century of years 30 to 68, and 21-03-04 may begin with its year.
    doubtful = short[short.str.contains(r"^\d+\D+\d+\D+(?:[3-5]\d|6[0-8])")]
    if day_first is None and doubtful.empty:
        doubtful = short[short.str.match(r"\d\d-")]
    if len(doubtful):
        message = f"The year of {doubtful.iloc[0]!r} is unclear. Write years with four digits."
        raise InputError(message, "files")
    if day_first is None:
        day_first = _day_comes_first(year_last, rest[year_last.index])
    year_last = year_last.rename(
        columns={"a": "day", "b": "month"} if day_first else {"a": "month", "b": "day"}
    )
    parts = pd.concat([rest.str.extract(YEAR_FIRST).dropna(subset="year"), year_last])
    if len(parts):
        year = parts["year"].astype(int)
        year += np.select([year < 69, year < 100], [2000, 1900], 0)  # as strptime reads %y
        days = year.astype("str") + "-" + parts["month"] + "-" + parts["day"].fillna("1")
        clocks = _parsed("1970-01-01 " + parts["clock"].fillna("0:00"), "mixed")
        dates.loc[parts.index] = _parsed(days, "%Y-%m-%d") + (clocks - pd.Timestamp(0).as_unit("s"))
    worded = rest[rest.str.match(WORDED)]
    dates.loc[worded.index] = _parsed(worded, "mixed")
    return dates


def _day_comes_first(parts: pd.DataFrame, values: "pd.Series[str]") -> bool:
    a, b = parts["a"].astype(int), parts["b"].astype(int)
    if (a > 12).any() and (b > 12).any():
        one, other = values[a > 12].iloc[0], values[b > 12].iloc[0]
        message = f"The dates mix two orders: {one!r} has the day first and {other!r} the month."
        raise InputError(message, "day_first")
    if (a <= 12).all() and (b <= 12).all() and (a != b).any():
        raise InputError(
            f"Day and month cannot be told apart in dates such as {values[a != b].iloc[0]!r}. "
            "Say which comes first with day_first (--day-first or --month-first).",
            "day_first",
        )
    return bool((a > 12).any())


def _parsed(texts: "pd.Series[str]", form: str) -> pd.Series:
    dates = pd.to_datetime(texts, format=form, utc=True, errors="coerce")
    return dates.dt.tz_localize(None).astype("datetime64[s]")
