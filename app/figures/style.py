"""What all figures share."""

from collections.abc import Sequence
from html import escape
from typing import Any, Literal

import plotly.graph_objects as go

# The viewer's hues. Scales run from transparent, so that one figure suits both themes.
BLUE, GREEN, ORANGE, GREY = (47, 134, 224), (0, 166, 125), (235, 145, 0), (128, 132, 145)
PURPLE = (150, 105, 225)  # for what is below zero
ROSE = (204, 80, 130)  # for what the check doubts
Hue = tuple[int, int, int]
# Okabe and Ito's colours, which stay apart under colour blindness, then the same with dashes.
_COLOURS = ("#2f86e0", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8a8f98")
LINES = [{"color": c, "dash": dash} for dash in ("solid", "dash", "dot") for c in _COLOURS]
TOOLBAR = 24  # pixels; on a narrow page it would cover the title
Room = Literal["any", "tablet", "laptop"]  # the least width at which no two labels meet


def colour(hue: Hue, opacity: float = 1) -> str:
    return "rgba({},{},{},{})".format(*hue, opacity)


def colour_scale(hue: Hue, strongest: float = 1) -> list[tuple[float, str]]:
    """Make a colour scale whose opacity is the square root of the value, up to `strongest`.

    The trace viewer tints its words by the same rule.
    """
    return [((step / 8) ** 2, colour(hue, strongest * step / 8)) for step in range(9)]


def signed_scale(hue: Hue) -> list[tuple[float, str]]:
    """Make a diverging colour scale: purple below zero, and `hue` above zero."""
    below = [(0.5 - place / 2, shade) for place, shade in reversed(colour_scale(PURPLE))]
    return below + [(0.5 + place / 2, shade) for place, shade in colour_scale(hue)]


def plain(text: str) -> str:
    """Escape a label, since plotly reads HTML, and maths between dollar signs."""
    return escape(text, quote=False).replace("$", "&#36;")


def positions(labels: Sequence[str]) -> list[str]:
    return [str(position) for position in range(len(labels))]


def word_axis(labels: Sequence[str], **options: Any) -> dict[str, Any]:
    """Return plotly settings for an axis of positions that are labelled with words.

    Plotting by position keeps repeated words apart. `options` are further axis settings.
    """
    aliases = {str(position): plain(label) or " " for position, label in enumerate(labels)}
    return {"type": "category", "labelalias": aliases, "showgrid": False, **options}


def finished(figure: go.Figure, height: int, needs: Room = "any") -> go.Figure:
    """Give a figure the app's common size, margins and legend, and return it.

    The legend goes at the bottom, where it can take more rows. `needs` names the narrowest screen
    that the figure fits. On a narrower screen, the figure scrolls in its frame.
    """
    legend = {"orientation": "h", "xref": "container", "yref": "container", "x": 0, "y": 0}
    margin = {"l": 10, "r": 10, "t": 56 + TOOLBAR, "b": 10}
    figure.update_layout(height=height + TOOLBAR, margin=margin, legend=legend, meta=needs)
    axis = {"automargin": True, "title_font_size": 15}
    return figure.update_layout(legend_font_size=14).update_xaxes(axis).update_yaxes(axis)
