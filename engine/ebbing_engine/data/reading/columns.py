"""Where a table's header is, and which column is which."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from ebbing_engine.data.graph import TRIPLE
from ebbing_engine.data.reading.grid import Grid
from ebbing_engine.data.reading.options import ImportOptions
from ebbing_engine.errors import InputError, unknown

# The usual headers of each role, likeliest first.
USUAL = {
    "head": "head subject subj sub h s source src from entity1 e1 node1 lhs",
    "relation": "relation predicate pred rel r p relationship property edge type label",
    "tail": "tail object obj t o target dst destination to entity2 e2 node2 rhs",
    "time": "time date timestamp datetime year step timestep ts day when eventdate",
    "split": "split",
}
SUFFIXES = ["", "name", "entity", "label", "type", "node", "id"]
HEADERS = {
    role: [word + suffix for suffix in SUFFIXES for word in words.split()]
    for role, words in USUAL.items()
}
HEADER_WITHIN = 30  # rows


class Columns(NamedTuple):
    roles: dict[str, int]
    header: list[str] | None
    start: int  # how many rows come before the first fact
    width: int  # a row with cells past this many has slipped


def find_columns(grid: Grid, options: ImportOptions, file: str) -> Columns:
    """`grid` has no blank rows."""
    cells = grid.cells
    top: list[list[str]] = cells.head(HEADER_WITHIN).to_numpy().tolist()
    chosen = {role: choice for role in USUAL if (choice := getattr(options, role)) is not None}
    has_header = options.header if grid.has_header is None else grid.has_header
    headed = next((n for n, row in enumerate(top) if _is_header(row, chosen)), None)
    titles = next((n for n, row in enumerate(top) if sum(map(bool, row)) > 1), 0)
    if has_header is False or (has_header is None and headed is None):
        header, start = None, titles
    else:
        start = 1 + (titles if headed is None or grid.has_header else headed)
        header = top[start - 1]

    roles = _by_name(header or [])
    filled = (cells.iloc[start:] != "").mean()
    used = [int(str(column)) for column, share in filled.items() if share >= min(0.5, filled.max())]
    width = (
        max(n for n, cell in enumerate(header) if cell) + 1 if header else max(used, default=2) + 1
    )
    if not roles.keys() >= set(TRIPLE) and not chosen.keys() >= set(TRIPLE):
        named = [n for n, cell in enumerate(header) if cell] if header else used
        roles = _by_position(named, roles, chosen, top[titles] if header is None else header, file)
        if header is None and has_header is None:
            _refuse_doubtful(cells.iloc[start:], roles, file)
    for role, choice in chosen.items():
        roles.pop(role, None)
        if choice.lower() != "none" or role in TRIPLE:
            column = _locate(role, choice, header, cells.shape[1])
            roles = {r: c for r, c in roles.items() if c != column or r in chosen} | {role: column}
    if not roles.keys() >= set(TRIPLE) or len(set(roles.values())) < len(roles):
        raise InputError("head, relation, tail and time each need a column of their own.", "head")
    return Columns(roles, header, start, max(width, max(roles.values()) + 1))


def _by_name(row: Sequence[str]) -> dict[str, int]:
    spelt = [re.sub(r"[\W_]", "", cell.lower()) for cell in row]
    roles = {}
    for role, headers in HEADERS.items():
        if match := next((header for header in headers if header in spelt), None):
            roles[role] = spelt.index(match)
    return roles


def _is_header(row: Sequence[str], chosen: dict[str, str]) -> bool:
    named = {choice.lower() for choice in chosen.values() if not choice.isdecimal()} - {"none"}
    if named and named <= {cell.lower() for cell in row}:
        return True
    return _by_name(row).keys() >= set(TRIPLE) or "".join(row) in ("012", "0123")  # from pandas


def _by_position(
    used: list[int], named: dict[str, int], chosen: dict[str, str], first: list[str], file: str
) -> dict[str, int]:
    """Head, relation, tail and perhaps time, in that order, where nothing speaks against it."""
    if len(used) < 3:
        raise InputError(
            f"{file} needs columns for head, relation and tail, but most of its rows have "
            f"{len(used)}. If its cells were not told apart, set the delimiter.",
            "delimiter",
        )
    roles = dict(zip([*TRIPLE, "time"], used, strict=False))
    if (len(used) > 4 and "time" not in chosen) or not named.items() <= roles.items():
        shown = ", ".join(f"{n + 1}: {first[n][:40]!r}" for n in used[:12])
        message = f"Say which columns of {file} are head, relation, tail and time. It has {shown}."
        raise InputError(message, "head")
    return roles


def _refuse_doubtful(body: pd.DataFrame, roles: dict[str, int], file: str) -> None:
    """Catch an unfamiliar header, and relations that are not in the middle."""
    head, relation, tail = (body[roles[role]] for role in TRIPLE)
    first = [head.iloc[0], relation.iloc[0], tail.iloc[0]]
    familiar = [first[n] for n in _by_name(first).values() if len(first[n]) > 2]
    is_alone = (relation == first[1]).sum() == 1 and not any(
        column.iloc[1:].isin(first[::2]).any() for column in (head, tail)
    )
    sample = body.head(100_000)
    heads, relations, tails = (sample[roles[role]].nunique() for role in TRIPLE)
    is_dense = len(sample) > 3 * max(heads, relations, tails) + 20
    if len(body) > 1 and is_alone and (familiar or is_dense):
        raise InputError(
            f"The first row of {file} ({', '.join(first)[:200]}) may be a header or a fact. "
            "Set header to say which.",
            "header",
        )
    if relations > 50 and relations > 10 * min(heads, tails) and max(heads, tails) > 50:
        raise InputError(
            f"The middle column of {file} has {relations:,} distinct values and another only "
            f"{min(heads, tails):,}, so the order may not be head, relation, tail. Say which "
            "column is which.",
            "relation",
        )


def _locate(role: str, choice: str, header: list[str] | None, columns: int) -> int:
    if choice.isdecimal() and 1 <= int(choice) <= columns:
        return int(choice) - 1
    spelt = [cell.lower() for cell in header or []]
    if choice.strip().lower() in spelt:
        return spelt.index(choice.strip().lower())
    numbers = [str(n + 1) for n in range(columns)]
    raise unknown("column", choice, [cell for cell in header or numbers if cell], role)
