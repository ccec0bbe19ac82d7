"""Groups of runs side by side. Each point's `customdata` is the id of its group's first run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from plotly.graph_objects import Bar, Figure, Scatter
from plotly.subplots import make_subplots

from ebbing.connection import Json
from ebbing_ui.figures.style import faded, finish, literal, method_look, task_axis

DASHES = ["solid", "dash", "dot", "dashdot", "longdash"]
Values = Sequence[float | None]


def so_far(groups: Sequence[Json], metric: str) -> Figure:
    figure = Figure()
    for group, look in _looks(groups):
        means, stds = (
            [point and point[key] for point in group["so_far"]] for key in ("mean", "std")
        )
        figure.add_traces(_curve(group, look, 1, means, stds))
    tasks = len(groups[0]["so_far"])
    return finish(figure, "After task", f"{metric} on all tasks so far", xaxis=task_axis(tasks))


def forgetting_curves(groups: Sequence[Json], metric: str, tasks: Sequence[int]) -> Figure:
    """One panel for each of `tasks`: its metric after each later task."""
    columns = len(tasks) if len(tasks) <= 6 else 4
    rows = -(-len(tasks) // columns)
    titles = [f"Task {task}" for task in tasks]
    figure = make_subplots(
        rows, columns, shared_yaxes="all", subplot_titles=titles, horizontal_spacing=0.02
    )
    traces, places = [], []
    for place, task in enumerate(tasks):
        for group, look in _looks(groups):
            means, stds = (
                [line[task - 1] for line in group[key][task - 1 :]] for key in ("mean", "std")
            )
            for trace in _curve(group, look, task, means, stds, legend=False):
                traces.append(trace)
                places.append(divmod(place, columns))
    figure.add_traces(traces, [row + 1 for row, _ in places], [column + 1 for _, column in places])
    figure.update_xaxes(task_axis(len(groups[0]["mean"]))).update_annotations(font_size=13)
    finish(figure, None, metric, 40 + 210 * rows)
    return figure.update_xaxes(title="After task", row=rows)


def learned_and_final(groups: Sequence[Json], metric: str) -> Figure:
    """The BER paper's Figure 2: pale is just after learning, solid is after the last task."""
    figure = Figure()
    for group in groups:
        colour, _ = method_look(group["method"])
        learned = [line[n] for n, line in enumerate(group["mean"])]
        for values, opacity, when in (
            (learned, 0.3, "just learned"),
            (group["mean"][-1], 1, "final"),
        ):
            figure.add_trace(
                Bar(
                    x=list(range(1, len(values) + 1)),
                    y=values,
                    marker_color=faded(colour, opacity),
                    offsetgroup=group["label"],
                    showlegend=False,
                    **_identity(group, len(values), f"Task %{{x}}, {when}: %{{y:.3f}}"),
                )
            )
    return finish(
        figure, "Task", metric, barmode="group", xaxis_dtick=1, bargap=0.25, bargroupgap=0.1
    )


def against_cost(groups: Sequence[Json], metric: str, cost: str, title: str) -> Figure:
    figure = Figure()
    for group, look in _looks(groups):
        figure.add_trace(
            Scatter(
                x=[group[cost]],
                y=[group["final"]["mean"]],
                error_y={"array": [group["final"]["std"]], "thickness": 1},
                mode="markers",
                marker=look["marker"] | {"size": 13},
                **_identity(group, 1, "%{x:,.4~r}: %{y:.3f}"),
            )
        )
    return finish(figure, title, metric)


def swept_options(groups: Sequence[Json]) -> list[str]:
    return list(dict.fromkeys(key for group in groups for key in group["values"]))


def sweep(groups: Sequence[Json], metric: str, option: str) -> Figure:
    """A curve over `option` for each choice of everything else; a level for groups without it."""
    figure, curves = Figure(), dict[str, list[Json]]()
    for group in groups:
        rest = [f"{key}={value}" for key, value in group["values"].items() if key != option]
        curves.setdefault(" ".join([group["method"], *rest]), []).append(group)
    values = [group["values"][option] for group in groups if option in group["values"]]
    is_numeric = not isinstance(values[0], bool | str)
    for (name, members), (_, look) in zip(
        curves.items(), _looks([m[0] for m in curves.values()]), strict=True
    ):
        if option not in members[0]["values"]:
            level = members[0]["final"]["mean"]
            figure.add_hline(
                level, line=look["line"] | {"dash": "dot"}, name=literal(name), showlegend=True
            )
            continue
        members.sort(key=lambda group: group["values"][option])
        figure.add_trace(
            Scatter(
                x=[
                    g["values"][option] if is_numeric else str(g["values"][option]) for g in members
                ],
                y=[group["final"]["mean"] for group in members],
                error_y={"array": [group["final"]["std"] for group in members], "thickness": 1},
                customdata=[[group["runs"][0]] for group in members],
                name=literal(name),
                mode="lines+markers",
                **look,
            )
        )
    is_wide = is_numeric and 0 < 20 * min(values) <= max(values)
    return finish(figure, option, metric, xaxis_type="log" if is_wide else None, showlegend=True)


def _looks(groups: Sequence[Json]) -> Iterator[tuple[Json, Json]]:
    """A method keeps its colour; its variants differ in their dashes."""
    seen = Counter[str]()
    for group in groups:
        colour, symbol = method_look(group["method"])
        dash = DASHES[seen[group["method"]] % len(DASHES)]
        seen[group["method"]] += 1
        line = {"color": colour, "dash": dash, "width": 2}
        yield group, {"line": line, "marker": {"color": colour, "symbol": symbol, "size": 8}}


def _identity(group: Json, points: int, hover: str) -> dict[str, Any]:
    return {
        "name": literal(group["label"]),
        "legendgroup": group["label"],
        "customdata": [[group["runs"][0]]] * points,
        "hovertemplate": hover,
    }


def _curve(
    group: Json, look: Json, first: int, means: Values, stds: Values, legend: bool = True
) -> list[Json]:
    """A line, on a band of one standard deviation."""
    x = list(range(first, first + len(means)))
    line = {"type": "scatter", "x": x, "y": means, "mode": "lines+markers", "showlegend": legend}
    line |= look | _identity(group, len(x), "After task %{x}: %{y:.3f}")
    known = [(n, m, s) for n, m, s in zip(x, means, stds, strict=True) if m is not None and s]
    outline = [(n, m + s) for n, m, s in known] + [(n, m - s) for n, m, s in reversed(known)]
    band = {
        "type": "scatter",
        "x": [n for n, _ in outline],
        "y": [value for _, value in outline],
        "fill": "toself",
        "fillcolor": faded(look["line"]["color"], 0.18),
        "mode": "none",
        "hoverinfo": "skip",
        "showlegend": False,
        "legendgroup": group["label"],
    }
    return [band, line] if known else [line]
