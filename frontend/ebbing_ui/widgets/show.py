"""Charts and tables that lead somewhere when clicked."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st
from plotly.graph_objects import Figure

from ebbing.connection import Items
from ebbing_ui.widgets import links

ROW_HEIGHT = 32
MOST_ROWS = 15


def chart(figure: Figure, key: str) -> Any:
    """Returns the `customdata` of a point that was just clicked. The camera saves an SVG."""
    config = {
        "displaylogo": False,
        "modeBarButtons": [["toImage", "resetScale2d"]],
        "toImageButtonOptions": {"format": "svg", "filename": key},
    }
    st.plotly_chart(
        figure, key=key, config=config, on_select=lambda: _note(key), selection_mode="points"
    )
    points = st.session_state[key]["selection"]["points"] if _was_clicked(key) else []
    return points[0].get("customdata") if points else None


def table(
    rows: Sequence[Mapping[str, Any]], columns: Mapping[str, Any], key: str | None = None
) -> Any:
    """`columns` gives each field's title or configuration. With a `key`, returns a clicked row."""
    options: dict[str, Any] = {}
    if key:
        options = {"key": key, "on_select": lambda: _note(key), "selection_mode": "single-cell"}
    st.dataframe(
        pd.DataFrame(list(rows), columns=list(columns)),
        column_config={name: _fitted(config, name, rows) for name, config in columns.items()},
        hide_index=True,
        placeholder="–",
        row_height=ROW_HEIGHT,
        height="content" if len(rows) <= MOST_ROWS else ROW_HEIGHT * MOST_ROWS + 38,
        **options,
    )
    cells = st.session_state[key]["selection"]["cells"] if key and _was_clicked(key) else []
    return rows[cells[0][0]] if cells and cells[0][0] < len(rows) else None


def decimal(title: str, help: str | None = None, form: str = "%.3f") -> Any:
    return st.column_config.NumberColumn(title, help=help, format=form)


def whole(title: str, help: str | None = None) -> Any:
    return st.column_config.NumberColumn(title, help=help, format="localized")


def words(title: str, help: str | None = None, width: int | None = None) -> Any:
    return st.column_config.TextColumn(title, help=help, width=width)


def share(title: str, help: str | None = None) -> Any:
    return st.column_config.ProgressColumn(
        title, help=help, min_value=0, max_value=1, format="percent"
    )


class Paged:
    """One page of a list that stays on the server. `fetch` takes `offset` and `limit`."""

    def __init__(self, fetch: Callable[..., Items], key: str, size: int) -> None:
        self.key, self.size = key, size
        self.offset = min(((links.number(key) or 1) - 1) * size, 2**31 - 1)
        self.items = fetch(offset=self.offset, limit=size)
        if self.offset and not self.items:  # a link to a page that is gone
            links.update(**{key: None})
            st.rerun()

    def footer(self, noun: str, hint: str = "") -> None:
        total, last = self.items.total, self.offset + len(self.items)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"{self.offset + 1:,}–{last:,} of {total:,} {noun}. {hint}")
            if total > self.size:
                links.page(self.key, -(-total // self.size))


def _fitted(config: Any, name: str, rows: Sequence[Mapping[str, Any]]) -> Any:
    """Streamlit sizes a column by a few of its cells, which cuts the others short."""
    texts = [text for row in rows if isinstance(text := row.get(name), str)]
    if not isinstance(config, str) or not texts:
        return config
    return st.column_config.TextColumn(
        config, width=min(24 + 6 * max(map(len, [config, *texts])), 420)
    )


def _note(key: str) -> None:
    st.session_state["clicked"] = key


def _was_clicked(key: str) -> bool:
    """True once for each click: a selection outlives the click that made it."""
    if st.session_state.get("clicked") != key:
        return False
    del st.session_state["clicked"]
    return True
