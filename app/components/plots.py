"""Showing a plotly figure."""

import re

import plotly.graph_objects as go
import streamlit as st

from app.figures.style import TOOLBAR, plain


def show_figure(figure: go.Figure, name: str, key: str = "") -> None:
    """It carries its `name`, so that a saved copy says what it shows."""
    title = {
        "text": plain(name),
        "font": {"size": 13, "weight": 400},
        "y": 1,
        "yanchor": "top",
        "pad": {"t": TOOLBAR + 4},
    }
    figure.update_layout(title=title if figure.layout.title.text is None else {})
    config = {
        "displayModeBar": True,
        "displaylogo": False,
        "modeBarButtonsToRemove": ["select2d", "lasso2d", "sendChartToCloud"],
        "toImageButtonOptions": {"format": "svg", "filename": re.sub(r"\W+", "-", name.lower())},
    }
    st.plotly_chart(figure, config=config, key=key or None)
