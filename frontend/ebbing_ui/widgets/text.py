"""Users' text in places that render Markdown."""

import re
import string
from typing import Any

# Streamlit rewrites these after parsing (emoji, icons, arrows, links), so escapes do not stop it.
REWRITTEN = re.compile(r"(:(?=\S)|[-<>~](?=[-=>])|www(?=\.)|@)")
ESCAPES = str.maketrans({char: f"\\{char}" for char in string.punctuation} | {"\n": " "})


def plain(text: str) -> str:
    """Markdown that shows `text` literally and loads nothing."""
    return REWRITTEN.sub("\\1\u2060", text).translate(ESCAPES)


def figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def with_spread(value: dict[str, Any] | None) -> str:
    if value is None:
        return "–"
    return figure(value["mean"]) + ("" if value["std"] is None else f" ± {value['std']:.3f}")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
