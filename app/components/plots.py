"""Showing a plotly figure."""

import re
from textwrap import wrap

import plotly.graph_objects as go
import streamlit as st

from app.figures.style import TOOLBAR, plain

_TITLE_LINE, _TITLE_HEIGHT = 44, 20  # the characters that a phone has room for, and pixels


def show_figure(figure: go.Figure, name: str, key: str = "") -> None:
    """Show a figure with `name` as its title, so that a saved copy says what it shows."""
    lines = wrap(name, _TITLE_LINE)
    title = {
        "text": "<br>".join(map(plain, lines)),
        "font": {"size": 15, "weight": 400},
        "y": 1,
        "yanchor": "top",
        "pad": {"t": TOOLBAR + 18},
    }
    if figure.layout.title.text is None:
        more = _TITLE_HEIGHT * (len(lines) - 1)
        figure.layout.margin.t += more
        figure.update_layout(title=title, height=figure.layout.height + more)
    config = {
        "displayModeBar": True,
        "displaylogo": False,
        "modeBarButtonsToRemove": ["select2d", "lasso2d", "sendChartToCloud"],
        "toImageButtonOptions": {"format": "svg", "filename": re.sub(r"\W+", "-", name.lower())},
    }
    with st.container(key=f"frame-{figure.layout.meta}-{key or name}"):
        st.plotly_chart(figure, config=config, key=key or None)
