"""Where a table's header is, and which column is which."""

from typing import NamedTuple

from ebbing_engine.data.graph import TRIPLE
from ebbing_engine.data.reading import doubts
from ebbing_engine.data.reading.grid import Grid
from ebbing_engine.data.reading.headers import HEADERS, is_header, matches
from ebbing_engine.data.reading.options import ImportOptions
from ebbing_engine.errors import InputError, unknown

HEADER_WITHIN = 30  # rows


class Columns(NamedTuple):
    roles: dict[str, int]
    header: list[str] | None
    start: int  # how many rows come before the first fact
    width: int  # a row with cells past this many has slipped


def find_columns(grid: Grid, options: ImportOptions, file: str) -> Columns:
    """`grid` has no blank rows."""
    top: list[list[str]] = grid.cells.head(HEADER_WITHIN).to_numpy().tolist()
    chosen = {role: choice for role in HEADERS if (choice := getattr(options, role)) is not None}
    stated = options.header if grid.has_header is None else grid.has_header
    header, start = (top[0], 1) if grid.has_header else _find_header(top, stated, chosen, file)
    body = grid.cells.iloc[start:]

    if header:
        used = [n for n, cell in enumerate(header) if cell]
    else:
        filled = (body != "").mean().to_numpy()
        used = [n for n, share in enumerate(filled) if share >= min(0.5, filled.max())]
    roles = _by_name(header or [], chosen, file)
    if not (roles | chosen).keys() >= set(TRIPLE):
        roles = _by_position(used, roles, chosen, header or top[start], file)
        if stated is None and header is None:
            doubts.doubt_order(body, roles, file)
    for role, choice in chosen.items():
        roles.pop(role, None)
        if choice.lower() != "none" or role in TRIPLE:
            column = _locate(role, choice, header, len(top[0]))
            roles = {r: c for r, c in roles.items() if c != column or r in chosen} | {role: column}
    if not roles.keys() >= set(TRIPLE) or len(set(roles.values())) < len(roles):
        raise InputError("head, relation, tail and time each need a column of their own.", "head")
    if stated is None and header:
        doubts.doubt_header(header, body, roles, file)
    return Columns(roles, header, start, max(*used, *roles.values()) + 1)


def _find_header(
    top: list[list[str]], stated: bool | None, chosen: dict[str, str], file: str
) -> tuple[list[str] | None, int]:
    """The header if there is one, and where the facts start. Titles and comments may come first."""
    named = {choice.lower() for choice in chosen.values() if not choice.isdecimal()} - {"none"}
    widths = [0 if row[0].startswith("# ") else sum(map(bool, row)) for row in top]
    first = next((n for n, width in enumerate(widths) if width > 1), 0)
    if stated is False:
        return None, first
    for n, row in enumerate(top):
        if is_header(row) or (named and named <= {cell.lower() for cell in row}):
            if stated is None and max(widths[:n], default=0) >= sum(map(bool, row)):
                raise doubts.header_or_fact(row, file)
            return row, n + 1
    is_numbered = "".join(top[first]) in ("012", "0123")  # as pandas writes unnamed columns
    if stated or (is_numbered and not "".join(top[-1]).isdecimal()):
        return top[first], first + 1
    return None, first


def _by_name(header: list[str], chosen: dict[str, str], file: str) -> dict[str, int]:
    roles = {}
    for role, columns in matches(header).items():
        if role in chosen:
            continue
        if len(columns) > 1:
            shown = " or ".join(repr(header[n]) for n in columns)
            raise InputError(f"Say which column of {file} is the {role}: {shown}.", role)
        roles[role] = columns[0]
    return roles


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


def _locate(role: str, choice: str, header: list[str] | None, columns: int) -> int:
    if choice.isdecimal() and 1 <= int(choice) <= columns:
        return int(choice) - 1
    spelt = [cell.lower() for cell in header or []]
    if choice.strip().lower() in spelt:
        return spelt.index(choice.strip().lower())
    numbers = [str(n + 1) for n in range(columns)]
    raise unknown("column", choice, [cell for cell in header or numbers if cell], role)
