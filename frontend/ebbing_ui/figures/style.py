"""One look for every figure, on light and dark pages."""

import html
from collections.abc import Mapping
from typing import Any

from plotly.colors import hex_to_rgb, sample_colorscale
from plotly.graph_objects import Figure

# From Okabe and Ito's and Paul Tol's palettes for colour-blind readers. Fifteen colours cannot all
# be told apart, so each method also has a marker of its own.
BLUE, ORANGE, GREEN, GREY = "#1F7FBF", "#D55E00", "#009E73", "#8C8C8C"
METHOD_LOOKS = {
    "finetune": (ORANGE, "circle"),
    "joint": (GREY, "square"),
    "ber": (BLUE, "diamond"),
    "keel": (GREEN, "star"),
    "replay": ("#E69F00", "triangle-up"),
    "ewc": ("#CC79A7", "triangle-down"),
    "l2": ("#56B4E9", "x"),
    "lkge": ("#999933", "cross"),
    "si": ("#AA4499", "pentagon"),
    "agem": ("#44AA99", "hexagon"),
    "pnn": ("#CC6677", "triangle-left"),
    "cwr": ("#7766CC", "triangle-right"),
    "wave-replay": ("#BBAA33", "bowtie"),
    "ewc-wave": ("#EE3377", "hourglass"),
}
OTHER_METHOD = "#A07050", "hexagram"
BLUES = [[0, "#EAF3FA"], [0.5, "#6BAED6"], [1, "#08519C"]]


def method_look(method: str) -> tuple[str, str]:
    return METHOD_LOOKS.get(method, OTHER_METHOD)


def task_colours(tasks: int) -> list[str]:
    return list(
        sample_colorscale("Viridis", [0.15 + 0.72 * n / max(tasks - 1, 1) for n in range(tasks)])
    )


def faded(colour: str, opacity: float) -> str:
    return "rgba({}, {}, {}, {})".format(*hex_to_rgb(colour), opacity)


def shortened(name: str, most: int | None) -> str:
    """A path, such as a Freebase relation, keeps its end, which is the part that tells."""
    if not most or len(name) <= most:
        return name
    return f"…{name[1 - most :]}" if "/" in name else f"{name[: most - 1]}…"


def literal(name: str, most: int | None = None) -> str:
    """Plotly renders tags."""
    return html.escape(shortened(name, most), quote=False).replace("$", "&#36;")


def fact_text(fact: Mapping[str, Any], most: int | None = None) -> str:
    return f"{literal(fact['head'], most)} → {literal(fact['tail'], most)}"


def finish(
    figure: Figure, x: str | None, y: str | None, height: int = 330, **layout: Any
) -> Figure:
    figure.update_layout(
        height=height,
        margin={"l": 8, "r": 8, "t": 30, "b": 8},
        legend={"orientation": "h", "x": 0, "y": 1.0, "yanchor": "bottom"},
        xaxis_title=x,
        yaxis_title=y,
        hovermode="closest",
    )
    return figure.update_layout(**layout)


def task_axis(tasks: int) -> dict[str, Any]:
    return {"tick0": 0, "dtick": -(-tasks // 12), "range": [0.7, tasks + 0.3]}


def without_axes(figure: Figure, height: int = 380, **layout: Any) -> Figure:
    return finish(figure, None, None, height, xaxis_visible=False, yaxis_visible=False, **layout)
