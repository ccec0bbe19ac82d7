"""How entities moved between checkpoints."""

from collections.abc import Sequence

from plotly.graph_objects import Figure, Scatter

from ebbing.connection import Json
from ebbing_ui.figures.style import METHOD_LOOKS, ORANGE, literal, without_axes


def tracks(places: Sequence[Json]) -> Figure:
    """The first entity stands out. A point's `customdata` is its entity."""
    figure = Figure()
    colours = [ORANGE, *(colour for colour, _ in list(METHOD_LOOKS.values())[2:])]
    names = dict.fromkeys(place["entity"] for place in places)
    for name, colour in zip(names, colours, strict=False):
        own = [place for place in places if place["entity"] == name]
        moves = ["" if place["moved"] is None else f", moved {place['moved']:.2f}" for place in own]
        figure.add_trace(
            Scatter(
                x=[place["x"] for place in own],
                y=[place["y"] for place in own],
                customdata=[[name]] * len(own),
                text=[place["after_task"] for place in own],
                hovertext=[
                    f"{literal(name)}<br>after task {place['after_task']}{move}"
                    for place, move in zip(own, moves, strict=True)
                ],
                hoverinfo="text",
                name=literal(name, 30),
                mode="lines+markers+text",
                textfont={"color": "white", "size": 10},
                line={"color": colour, "width": 3 if colour == ORANGE else 1.2},
                marker_size=19 if colour == ORANGE else 15,
            )
        )
    return without_axes(figure, 420, showlegend=True)
