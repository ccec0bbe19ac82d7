"""One run. `cells` are its task metrics; a point's `customdata` is its task."""

from collections.abc import Sequence

from plotly.graph_objects import Bar, Figure, Heatmap, Scatter

from ebbing.connection import Json
from ebbing_ui.figures.style import BLUE, BLUES, GREEN, ORANGE, finish, task_axis, task_colours

LABELLED_TASKS = 10


def _learned(cells: Sequence[Json]) -> list[Json]:
    return [cell for cell in cells if cell["task"] <= cell["after_task"]]


def forgetting_curves(cells: Sequence[Json], metric: str, title: str, tasks: int) -> Figure:
    figure, cells = Figure(), _learned(cells)
    for task, colour in enumerate(task_colours(tasks), start=1):
        own = [cell for cell in cells if cell["task"] == task]
        figure.add_trace(
            Scatter(
                x=[cell["after_task"] for cell in own],
                y=[cell[metric] for cell in own],
                customdata=[[task]] * len(own),
                name=f"Task {task}",
                mode="lines+markers",
                line_color=colour,
                marker_size=8,
                hovertemplate="After task %{x}: %{y:.3f}",
            )
        )
    figure.update_yaxes(rangemode="tozero")
    return finish(
        figure, "After task", title, xaxis=task_axis(tasks), showlegend=tasks <= LABELLED_TASKS
    )


def heat_map(cells: Sequence[Json], metric: str, tasks: int) -> Figure:
    cells = _learned(cells)
    x, y, z = ([cell[key] for cell in cells] for key in ("task", "after_task", metric))
    form = "%{z:.0f}" if metric == "mean_rank" else "%{z:.2f}"
    shading = Heatmap(
        x=x,
        y=y,
        z=z,
        colorscale=BLUES,
        reversescale=metric == "mean_rank",
        showscale=tasks > LABELLED_TASKS,
        texttemplate=form if tasks <= LABELLED_TASKS else None,
        hoverinfo="skip",
        xgap=2,
        ygap=2,
    )
    targets = Scatter(  # a heat map reports no clicks
        x=x,
        y=y,
        customdata=[[task] for task in x],
        text=[f"{value:.3f}" for value in z],
        mode="markers",
        marker={"color": "rgba(0,0,0,0)", "size": 240 / max(tasks, 6), "symbol": "square"},
        hovertemplate="Task %{x} after task %{y}: %{text}<extra></extra>",
    )
    axis = task_axis(tasks) | {"showgrid": False, "range": [0.5, tasks + 0.5]}
    down = axis | {"range": [tasks + 0.5, 0.5]}
    return finish(
        Figure([shading, targets]), "Tested on task", "After task", xaxis=axis, yaxis=down
    )


def drift_and_crowding(
    default: Sequence[Json], lkge: Sequence[Json], metric: str, title: str
) -> Figure:
    full, own = (
        {(c["after_task"], c["task"]): c[metric] for c in cells} for cells in (default, lkge)
    )
    last = max(after for after, _ in full)
    tasks = [task for task in range(1, last) if (task, task) in full]
    losses = {
        "Drift": (BLUE, [full[task, task] - own[last, task] for task in tasks]),
        "Crowding": (ORANGE, [own[last, task] - full[last, task] for task in tasks]),
    }
    bars = [
        Bar(
            x=tasks,
            y=y,
            name=name,
            marker_color=colour,
            customdata=[[t] for t in tasks],
            yhoverformat=".3f",
        )
        for name, (colour, y) in losses.items()
    ]
    return finish(Figure(bars), "Task", f"{title} lost", 280, barmode="relative", xaxis_dtick=1)


def losses(epochs: Sequence[Json]) -> Figure:
    figure = Figure()
    terms = dict.fromkeys(term for epoch in epochs for term in epoch["losses"])
    for term, colour in zip(terms, [BLUE, ORANGE, GREEN] * len(terms), strict=False):
        values = [epoch["losses"].get(term) or None for epoch in epochs]
        figure.add_trace(_by_epoch(epochs, values, name=term, mode="lines", line_color=colour))
    return finish(
        figure, "Epoch", "Loss in a step", 280, yaxis={"type": "log", "dtick": 1}, showlegend=True
    )


def validation(epochs: Sequence[Json], title: str) -> Figure:
    values = [epoch["validation"] for epoch in epochs]
    curve = _by_epoch(epochs, values, mode="lines+markers", line_color=BLUE, marker_size=5, name="")
    return finish(Figure(curve), "Epoch", f"Validation {title}", 280)


def _by_epoch(epochs: Sequence[Json], values: Sequence[float | None], **look: object) -> Scatter:
    """Epochs are counted on through the tasks, with a break between one task and the next."""
    points: list[tuple[int, float | None, str]] = []
    for number, (epoch, value) in enumerate(zip(epochs, values, strict=True), start=1):
        if epoch["epoch"] == 1:
            points.append((number, None, ""))
        if value is not None:
            points.append((number, value, f"Task {epoch['task']}, epoch {epoch['epoch']}"))
    x, y, text = zip(*points, strict=True)
    return Scatter(x=x, y=y, text=text, hovertemplate="%{text}: %{y:.4~g}", **look)
