"""A benchmark before any training."""

from collections.abc import Sequence

from plotly.graph_objects import Bar, Figure, Heatmap

from ebbing.connection import Json
from ebbing_ui.figures.style import BLUE, BLUES, GREY, faded, finish


def growth(tasks: Sequence[Json], kind: str) -> Figure:
    """`kind` is entities or relations."""
    x, new = [task["task"] for task in tasks], [task[f"new_{kind}"] for task in tasks]
    old = [task[kind] - count for task, count in zip(tasks, new, strict=True)]
    bars = [
        Bar(x=x, y=old, name="From earlier tasks", marker_color=faded(GREY, 0.55)),
        Bar(x=x, y=new, name="New", marker_color=BLUE),
    ]
    return finish(
        Figure(bars), "Task", kind.capitalize(), 260, barmode="stack", xaxis_dtick=-(-len(x) // 12)
    )


def overlap(tasks: Sequence[Json], kind: str) -> Figure:
    """`kind` is entity or relation."""
    numbers = [task["task"] for task in tasks]
    shading = Heatmap(
        x=numbers,
        y=numbers,
        z=[task[f"{kind}_overlap"] for task in tasks],
        zmin=0,
        zmax=1,
        colorscale=BLUES,
        showscale=len(tasks) > 10,
        texttemplate="%{z:.0%}" if len(tasks) <= 10 else None,
        hovertemplate="%{z:.0%} of task %{y}'s are in task %{x}<extra></extra>",
        xgap=2,
        ygap=2,
    )
    axis = {"dtick": -(-len(tasks) // 12), "showgrid": False}
    return finish(
        Figure(shading),
        "Also in task",
        "Of task",
        260,
        xaxis=axis,
        yaxis=axis | {"autorange": "reversed"},
    )
