"""Charts of a study's tables."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from math import inf, isfinite, log10, nan
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from app.figures.style import BLUE, GREY, LINES, ORANGE, colour, finished, plain

Table = Sequence[Mapping[str, Any]]


def effects_chart(effects: Table, measure: str, labels: Sequence[str] = ()) -> go.Figure:
    """Plot each model's gain over its baseline, with a 95% interval and any published gain.

    `measure` is the metric's name for the axis title. `labels`, one per row of `effects`, replace
    the default labels, which name the part, the model and the baseline.
    """
    table = pd.DataFrame(effects).replace([-inf, inf], nan)  # too few examples give no interval
    size = 15 if labels else 12  # labels that are given are short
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
    figure.update_yaxes(range=(len(labels) - 0.5, -0.5), tickfont_size=size)
    figure.update_layout(showlegend=True)
    return finished(figure, 170 + 26 * len(labels))


def line_chart(points: Table, axes: Mapping[str, str]) -> go.Figure:
    """Draw a line through `points` for each model and seed.

    `axes` maps the names of two columns of `points`, x and then y, to their axis titles.
    """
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
    return finished(figure, 440 + 12 * table["model"].nunique())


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
    # Close scores would put their labels on top of each other, so these stand in a column.
    times = [log10(1000 * max(row["seconds_per_text"], 1e-6)) for row in rows]
    span, (bottom, top) = max(times) - min(times) + 0.2, _padded([*table[measure], *low, *high])
    ranked = sorted(zip(times, rows, strict=True), key=lambda pair: pair[1][measure])
    for place, (time, row) in enumerate(ranked):
        figure.add_annotation(
            text=plain(row["model"]),
            x=time,
            y=row[measure],
            ax=max(times) + 0.1 * span,
            ay=bottom + (top - bottom) * (place + 0.5) / len(ranked),
            axref="x",
            ayref="y",
            xanchor="left",
            arrowcolor=colour(GREY, 0.35),
            arrowwidth=1,
        )
    in_view = (min(times) - 0.1 * span, max(times) + 0.5 * span)
    figure.update_xaxes(title="Milliseconds for a text", type="log", range=in_view)
    figure.update_xaxes(minorloglabels="complete").update_yaxes(title=title, range=(bottom, top))
    return finished(figure, max(460, 150 + 20 * len(rows)), needs="tablet")


def _padded(values: Sequence[float]) -> tuple[float, float]:
    finite = [value for value in values if isfinite(value)]
    room = 0.05 * (max(finite) - min(finite)) or 1
    return min(finite) - room, max(finite) + room
