"""Form fields made from the API's descriptions of settings and options."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from ebbing.connection import Json
from ebbing.wording import values_of


def option_fields(
    options: Sequence[Json], prefix: str, preset: str, given: Mapping[str, Any]
) -> dict[str, Any]:
    """A field for each option. Returns those filled in; one left empty keeps the preset's value."""
    chosen: dict[str, Any] = {}
    for start in range(0, len(options), 4):
        for option, column in zip(options[start:], st.columns(4), strict=False):
            name = prefix + option["name"]
            first = [str(given[name]).lower()] if name in given else []
            looks: dict[str, Any] = {
                "key": f"set-{name}",
                "placeholder": str(option["defaults"][preset]).lower(),
                "help": f"{option['description']}\n\nAllowed: {option['allowed']}.",
            }
            choices = ["true", "false"] if option["type"] == "boolean" else option["choices"]
            if choices:
                chosen[name] = column.multiselect(option["name"], choices, first, **looks)
            else:
                chosen[name] = values_of(column.text_input(option["name"], "".join(first), **looks))
    return {name: value for name, value in chosen.items() if value}
