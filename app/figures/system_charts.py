"""Charts that set systems side by side."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from app.figures.style import LINES, finished, plain

_PATTERNS = {"solid": "", "dash": "/", "dot": "."}
_HEIGHT = 380


def findings_chart(
    totals: Mapping[str, Mapping[str, float]], kinds: Mapping[str, str]
) -> go.Figure:
    figure = go.Figure()
    for (system, figures), line in zip(totals.items(), LINES, strict=False):
        figure.add_bar(
            x=list(kinds.values()),
            y=[figures.get(name) for name in kinds],
            name=plain(system),
            marker={"color": line["color"], "pattern_shape": _PATTERNS[line["dash"]]},
        )
    figure.update_yaxes(title="Summaries with the finding, %", hoverformat=".1f")
    figure.update_yaxes(rangemode="nonnegative")
    return finished(figure.update_layout(showlegend=True), _HEIGHT)


def position_chart(tenths: Mapping[str, Sequence[float]], title: str) -> go.Figure:
    figure = go.Figure()
    for (system, shares), line in zip(tenths.items(), LINES, strict=False):
        figure.add_scatter(x=list(range(5, 100, 10)), y=shares, name=plain(system), line=line)
    figure.update_xaxes(title="Place in the text, % from its start", range=(0, 100))
    figure.update_yaxes(title=title, hoverformat=".1f", rangemode="tozero")
    return finished(figure.update_layout(showlegend=True), _HEIGHT)


def sentence_chart(shares: Mapping[str, Sequence[float]]) -> go.Figure:
    """Draw bars of each system's share of attribution by source sentence.

    `shares` has each system's percentages for the opening sentences, and a last one for all the
    later sentences together.
    """
    figure = go.Figure()
    for (system, values), line in zip(shares.items(), LINES, strict=False):
        names = [*map(str, range(1, len(values))), "later"]
        figure.add_bar(x=names, y=values, name=plain(system), marker_color=line["color"])
    figure.update_xaxes(title="Sentence", type="category")
    figure.update_yaxes(title="Attribution, %", hoverformat=".1f")
    return finished(figure.update_layout(showlegend=True), _HEIGHT)
