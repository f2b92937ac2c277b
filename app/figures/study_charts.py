"""Charts of a study's tables."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from math import inf, log10, nan
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from app.figures.style import BLUE, GREY, LINES, ORANGE, colour, finished, plain

Table = Sequence[Mapping[str, Any]]


def effects_chart(effects: Table, measure: str, labels: Sequence[str] = ()) -> go.Figure:
    """Our difference with its 95% interval, beside the published one."""
    table = pd.DataFrame(effects).replace([-inf, inf], nan)  # too few examples give no interval
    labels = labels or [plain(f"{e['part']}: {e['model']} − {e['baseline']}") for e in effects]
    errors = {"array": table["high"] - table["mean"], "arrayminus": table["mean"] - table["low"]}
    figure = go.Figure()
    figure.add_scatter(
        x=table["mean"],
        y=labels,
        error_x=errors,
        customdata=table["p_value"],
        mode="markers",
        name="ours, with its 95% interval",
        marker={"color": colour(BLUE), "size": 9},
        hovertemplate="%{x:+.2f}, p = %{customdata:.4f}<extra></extra>",
    )
    if table["published"].notna().any():
        look = {"color": colour(ORANGE), "size": 10, "symbol": "diamond-open", "line_width": 2}
        figure.add_scatter(
            x=table["published"], y=labels, mode="markers", name="published", marker=look
        )
    figure.add_vline(0, line={"color": colour(GREY), "width": 1})
    figure.update_xaxes(title=f"Change in {measure}", showgrid=True, hoverformat="+.2f")
    figure.update_yaxes(range=(len(labels) - 0.5, -0.5)).update_layout(showlegend=True)
    below = {"xref": "container", "yref": "container", "x": 0, "y": 0}
    return finished(figure, 170 + 26 * len(labels)).update_layout(legend=below)


def line_chart(points: Table, axes: Mapping[str, str]) -> go.Figure:
    """A line for each model and seed. `axes` gives the titles of its x and y columns."""
    table, figure = pd.DataFrame(points), go.Figure()
    (x, x_title), (y, y_title) = axes.items()
    for (model, own), line in zip(table.groupby("model", sort=False), cycle(LINES)):
        runs = [run for _, run in own.groupby("seed")] if "seed" in own else [own]
        for number, run in enumerate(runs):
            name = plain(str(model))
            figure.add_scatter(
                x=run[x], y=run[y], line=line, name=name, legendgroup=name, showlegend=not number
            )
    figure.update_xaxes(title=x_title).update_yaxes(title=y_title, hoverformat=".2f")
    return finished(figure, 460).update_layout(
        legend={"orientation": "v", "x": 1.01, "yanchor": "top"}
    )


def speed_chart(rows: Table, measure: str, title: str) -> go.Figure:
    table = pd.DataFrame(rows)
    low, high = (table[f"{measure}_interval"].str[side] for side in (0, 1))
    figure = go.Figure()
    figure.add_scatter(
        x=1000 * table["seconds_per_text"],
        y=table[measure],
        error_y={
            "array": high - table[measure],
            "arrayminus": table[measure] - low,
            "thickness": 1,
        },
        text=table["model"].map(plain),
        mode="markers",
        marker={"color": colour(BLUE), "size": 9},
        hovertemplate="%{text}: %{y:.2f} in %{x:,.1f} ms<extra></extra>",
    )
    figure.update_xaxes(title="Milliseconds for a text", type="log", minorloglabels="complete")
    figure.update_yaxes(title=title)
    # Close scores would put their labels on top of each other, so these stand in a column.
    for place, row in enumerate(ranked := sorted(rows, key=lambda row: row[measure])):
        figure.add_annotation(
            text=plain(row["model"]),
            x=log10(1000 * max(row["seconds_per_text"], 1e-6)),
            y=row[measure],
            ax=1.02,
            ay=(place + 0.5) / len(ranked),
            axref="x domain",
            ayref="y domain",
            xanchor="left",
            arrowcolor=colour(GREY, 0.35),
            arrowwidth=1,
        )
    room = 20 + 7 * max(len(row["model"]) for row in rows)
    return finished(figure, max(460, 110 + 18 * len(rows))).update_layout(margin_r=room)
