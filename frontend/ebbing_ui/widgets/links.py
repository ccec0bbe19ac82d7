"""The address is the state: every choice that shapes a view is a query parameter."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn, TypeVar

import streamlit as st

T = TypeVar("T")


def go(view: str, **params: Any) -> NoReturn:
    st.switch_page(f"views/{view}.py", query_params=_given(params))


def link(view: str, label: str, icon: str | None = None, **params: Any) -> None:
    icon = icon and f":material/{icon}:"
    st.page_link(f"views/{view}.py", label=label, icon=icon, query_params=_given(params))


def update(**params: Any) -> None:
    """None removes a parameter."""
    for key, value in params.items():
        if value is None or value == "":
            st.query_params.pop(key, None)
        else:
            st.query_params[key] = str(value)


def numbers(key: str) -> list[int]:
    parts = (part for value in st.query_params.get_all(key) for part in value.split(","))
    return [int(part) for part in parts if part.isdecimal() and len(part) < 10]


def number(key: str) -> int | None:
    return next(iter(numbers(key)), None)


def choice(
    label: str,
    key: str,
    options: Sequence[T],
    widget: Callable[..., Any] | None = None,
    resets: Sequence[str] = (),
    **looks: Any,
) -> T:
    """A select box, or `widget`, tied to the parameter `key`. The first option is the default."""
    current = next((one for one in options if str(one) == st.query_params.get(key)), options[0])
    _tie(key, current, looks, resets)
    (widget or st.selectbox)(label, options, **looks)
    return current


def switch(
    label: str, key: str, options: Sequence[T], resets: Sequence[str] = (), **looks: Any
) -> T:
    return choice(label, key, options, st.segmented_control, resets, required=True, **looks)


def some_tasks(tasks: range, most: int) -> range:
    """All of `tasks` if they fit, otherwise a stretch of them that the user chooses."""
    if len(tasks) <= most:
        return tasks
    start = choice(f"{most} of {len(tasks)} tasks, from", "from", tasks[::most], width=260)
    return tasks[tasks.index(start) :][:most]


def text(label: str, key: str, resets: Sequence[str] = (), **looks: Any) -> str:
    current = st.query_params.get(key, "")
    _tie(key, current, looks, resets)
    st.text_input(label, **looks)
    return current


def page(key: str, pages: int) -> None:
    looks: dict[str, Any] = {}
    _tie(key, min(number(key) or 1, pages), looks, ())
    st.pagination(pages, max_visible_pages=5, **looks)


def _tie(key: str, current: object, looks: dict[str, Any], resets: Sequence[str]) -> None:
    def changed() -> None:
        update(**{key: st.session_state[key]}, **dict.fromkeys(resets))

    st.session_state[key] = current
    looks.update(key=key, on_change=changed)


def _given(params: dict[str, Any]) -> dict[str, str]:
    return {key: str(value) for key, value in params.items() if value is not None}
