"""Showing a plotly figure."""

import plotly.graph_objects as go
import streamlit as st


def show_figure(figure: go.Figure, name: str, key: str = "") -> None:
    config = {
        "displayModeBar": True,
        "displaylogo": False,
        "modeBarButtonsToRemove": ["select2d", "lasso2d", "sendChartToCloud"],
        "toImageButtonOptions": {"format": "svg", "filename": name.lower().replace(" ", "-")},
    }
    st.plotly_chart(figure, config=config, key=key or None)
