"""What was lost."""

from collections.abc import Sequence

from plotly.graph_objects import Figure, Scatter

from ebbing.connection import Json
from ebbing_ui.figures.style import BLUE, GREY, ORANGE, faded, finish, literal, task_axis


def relation_losses(relations: Sequence[Json], chosen: str | None) -> Figure:
    """From just learned to final, one line each. A point's `customdata` is its relation."""
    places = list(range(len(relations)))
    spans = Scatter(
        x=[value for r in relations for value in (r["learned"], r["final"], None)],
        y=[place for place in places for _ in range(3)],
        mode="lines",
        line={"color": faded(GREY, 0.5), "width": 3},
        hoverinfo="skip",
        showlegend=False,
    )
    ends = [
        Scatter(
            x=[relation[key] for relation in relations],
            y=places,
            customdata=[[relation["relation"]] for relation in relations],
            hovertext=[
                f"{literal(r['relation'])}<br>{r[key]:.3f} on {r['queries']:,} queries"
                for r in relations
            ],
            hoverinfo="text",
            name=name,
            mode="markers",
            marker={"color": colour, "size": 12, "symbol": symbol},
            unselected_marker_opacity=1,
        )
        for key, name, colour, symbol in (
            ("learned", "Just learned", BLUE, "circle"),
            ("final", "At the end", ORANGE, "diamond"),
        )
    ]
    labels = [
        ("<b>{}</b>" if r["relation"] == chosen else "{}").format(literal(r["relation"], 36))
        for r in relations
    ]
    axis = {
        "tickvals": places,
        "ticktext": labels,
        "range": [len(places) - 0.5, -0.5],
        "zeroline": False,
    }
    height = 100 + 27 * len(places)
    return finish(Figure([spans, *ends]), "MRR", None, height, yaxis=axis, xaxis_rangemode="tozero")


def rank_history(fact: Json) -> Figure:
    ranks = fact["ranks"]
    curve = Scatter(
        x=list(range(1, len(ranks) + 1)),
        y=ranks,
        text=[rank and f"{rank:,g}" for rank in ranks],
        textposition="top center",
        mode="lines+markers+text" if len(ranks) <= 12 else "lines+markers",
        line_color=ORANGE,
        marker_size=9,
        cliponaxis=False,
        hovertemplate="After task %{x}: rank %{y:,}<extra></extra>",
    )
    axis = {"type": "log", "autorange": "reversed", "dtick": 1}
    return finish(
        Figure(curve),
        "After task",
        "Rank of the right answer",
        300,
        xaxis=task_axis(len(ranks)),
        yaxis=axis,
    )
