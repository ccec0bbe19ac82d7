"""Tables for people, or JSON alone for programs."""

import json
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from ebbing import Client

AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
RunId = Annotated[int, typer.Argument(metavar="ID")]


def client() -> "Client":
    from ebbing import Client

    return Client()


def literal(text: str) -> str:
    """With control characters spelt out, so that a name cannot steer the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def cell(value: Any) -> str:
    match value:
        case None:
            return "-"
        case bool():
            return "yes" if value else ""
        case float() if abs(value) >= 100 or value.is_integer():
            return f"{value:,.0f}"
        case float():
            return f"{value:.3f}"
        case int():
            return f"{value:,}"
        case {"mean": mean, "std": std}:
            return cell(mean) if std is None else f"{mean:.3f} ± {std:.3f}"
    return literal(str(value))


def say(text: str) -> None:
    print(literal(text))


def print_json(value: object) -> None:
    print(json.dumps(value))


def print_table(rows: Iterable[Mapping[str, Any]], columns: str) -> None:
    from rich import box, get_console
    from rich.table import Column, Table
    from rich.text import Text

    names, console = columns.split(), get_console()
    headers = (Column(name.replace("_", " "), overflow="fold") for name in names)
    table = Table(
        *headers, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
    )
    for row in rows:
        table.add_row(*(Text(cell(row.get(name))) for name in names))
    if not console.is_terminal:
        console.width = 10_000  # one line for each row, for grep
    console.print(table)


def print_items(items: list[Any], columns: str, as_json: bool, empty: str = "None yet.") -> None:
    total = getattr(items, "total", len(items))
    if as_json:
        print_json({"items": items, "total": total})
    elif not items:
        say(empty)
    else:
        print_table(items, columns)
        if total > len(items):
            say(f"{len(items):,} of {total:,}; --limit shows more.")
