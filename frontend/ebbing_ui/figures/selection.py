"""What a selector kept of one relation."""

from collections.abc import Sequence
from itertools import pairwise

import networkx as nx
from plotly.graph_objects import Bar, Figure, Heatmap, Scatter

from ebbing.connection import Json
from ebbing_ui.figures.style import (
    BLUE,
    BLUES,
    GREY,
    fact_text,
    faded,
    finish,
    literal,
    without_axes,
)

LABELLED_ENTITIES = 24


def score_distribution(histogram: Json) -> Figure:
    middles = [(low + high) / 2 for low, high in pairwise(histogram["edges"])]
    bars = [
        Bar(x=middles, y=histogram["kept"], name="Kept", marker_color=BLUE),
        Bar(
            x=middles, y=histogram["passed_over"], name="Passed over", marker_color=faded(GREY, 0.5)
        ),
    ]
    return finish(
        Figure(bars),
        "Score",
        "Facts",
        300,
        barmode="stack",
        bargap=0.05,
        legend_traceorder="normal",
    )


def fact_map(points: Sequence[Json]) -> Figure:
    """A point's `customdata` is its head."""
    figure = Figure()
    for kept, name, colour in (
        (False, "Passed over", faded(GREY, 0.4)),
        (True, "Kept", faded(BLUE, 0.85)),
    ):
        own = [point for point in points if point["kept"] == kept]
        figure.add_trace(
            Scatter(
                x=[point["x"] for point in own],
                y=[point["y"] for point in own],
                customdata=[[point["head"]] for point in own],
                hovertext=[f"{fact_text(point)}<br>score {point['score']:.3f}" for point in own],
                hoverinfo="text",
                name=name,
                mode="markers",
                marker={"color": colour, "size": 8 if kept else 5},
            )
        )
    return without_axes(figure, 300, legend_traceorder="reversed")


def kept_graph(facts: Sequence[Json]) -> Figure:
    """A point's `customdata` is its entity."""
    graph = nx.DiGraph([(fact["head"], fact["tail"]) for fact in facts])
    place = nx.arf_layout(graph.to_undirected(), seed=0, a=6, max_iter=300)
    path = [
        point for ends in graph.edges for point in (*(place[end] for end in ends), (None, None))
    ]
    edges = Scatter(
        x=[x for x, _ in path],
        y=[y for _, y in path],
        mode="lines+markers",
        line={"color": faded(GREY, 0.7), "width": 1},
        marker={
            "symbol": "arrow",
            "angleref": "previous",
            "size": [0, 9, 0] * len(graph.edges),
            "standoff": 6,
        },
        hoverinfo="skip",
    )
    names = sorted(graph, key=graph.degree, reverse=True)
    nodes = Scatter(
        x=[place[name][0] for name in names],
        y=[place[name][1] for name in names],
        customdata=[[name] for name in names],
        text=[literal(name, 20) for name in names[:LABELLED_ENTITIES]],
        hovertext=[literal(name) for name in names],
        hoverinfo="text",
        mode="markers+text",
        textposition="top center",
        textfont_size=11,
        cliponaxis=False,
        marker={
            "color": BLUE,
            "opacity": 1,
            "size": [6 + 3 * graph.degree(name) ** 0.5 for name in names],
        },
    )
    return without_axes(Figure([edges, nodes]), 400, showlegend=False, margin={"l": 40, "r": 40})


def attention_matrix(top: Sequence[Json], weights: Sequence[Sequence[float]]) -> Figure:
    places = list(range(1, len(top) + 1))
    hover = [
        [
            f"{fact_text(one)}<br>gives {weight:.3f} to<br>{fact_text(other)}"
            for other, weight in zip(top, line, strict=True)
        ]
        for one, line in zip(top, weights, strict=True)
    ]
    shading = Heatmap(
        x=places,
        y=places,
        z=weights,
        text=hover,
        hoverinfo="text",
        colorscale=BLUES,
        colorbar_thickness=10,
        xgap=1,
        ygap=1,
    )
    labels = [f"{fact_text(fact, 16)}  {place}" for place, fact in zip(places, top, strict=True)]
    axis = {"tickvals": places, "ticktext": labels, "autorange": "reversed", "showgrid": False}
    return finish(Figure(shading), "Attends to", None, 400, yaxis=axis, xaxis_dtick=1)
