"""A trace's charts: one for each of its model's signals, and those that any attention gives."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from app.components.in_view import is_chart_due
from app.components.lacking import show_lack
from app.components.messages import literal
from app.components.plots import show_figure
from app.components.text_table import text_table
from app.figures.beam_tree import beam_tree
from app.figures.decisions import ratings_map, step_scores
from app.figures.heat_maps import heat_maps, sentence_heat_map
from app.figures.series import copying_bars, gate_strips
from app.figures.signals import sentence_table, signal_chart
from app.figures.style import GREEN
from app.visitor import session
from app.widgets import bound
from summ_core import Signal, Trace

Drawing = Callable[[Trace, int | None], go.Figure | pd.DataFrame]  # also takes the pinned word


class Chart(NamedTuple):
    draw: Drawing
    about: str
    signals: Sequence[Signal] = ()


def _attention(trace: Trace, pinned: int | None) -> go.Figure:
    matrices = {"Attention": trace.attention or []}
    return heat_maps(matrices, trace.summary_tokens, trace.source_tokens, pinned)


def _coverage(trace: Trace, pinned: int | None) -> go.Figure:
    matrices = {"Coverage": trace.coverage or []}
    return heat_maps(matrices, trace.summary_tokens, trace.source_tokens, pinned, GREEN)


def _gate(trace: Trace, pinned: int | None) -> go.Figure:
    saliency = (x.values for x in trace.attributions if (x.method, x.word) == ("gate", pinned))
    return gate_strips(trace, next(saliency, trace.gate_saliency or []), pinned)


def _by_axes(
    signals: Sequence[Signal], trace: Trace, pinned: int | None
) -> go.Figure | pd.DataFrame:
    if signals[0].is_sentence_number:
        return sentence_table(trace, signals[0])
    return signal_chart(trace, signals, pinned)


# These signals are drawn with more of the trace than their axes would show.
_DRAWINGS: dict[str, Drawing] = {
    "attention": _attention,
    "p_gen": lambda trace, pinned: copying_bars(trace),
    "gate_openness": _gate,
}
# A model without one of these charts is offered one that has the mechanism.
_OFFERED = {"Copying": ("p_gen", "pointer"), "Selective gate": ("gate_openness", "gate")}
_BEAM_TREE = Chart(
    beam_tree,
    "Each step extends every hypothesis by every word, keeps the best few and drops the rest. "
    r"Drag to move along. $\log P(y_{1..t}) = \log P(y_{1..t-1}) + \log P(y_t \mid y_{<t}, x)$",
)
_FROM_ATTENTION = {
    "By sentence": Chart(
        lambda trace, pinned: sentence_heat_map(trace),
        "The share of each summary sentence's attention that went to each article sentence. "
        r"$A_{m,i} = \operatorname{mean}_{t \in m} \sum_{j \in i} \alpha_{t,j}$",
    ),
    "Coverage map": Chart(
        _coverage,
        r"Each row is the attention of all the steps above it. $c_t = \sum_{t'<t} \alpha_{t'}$",
    ),
}
_OF_A_SELECTOR = {
    "Scores": Chart(
        step_scores,
        "Each sentence's score at each step, in ROUGE points: gains stack up from 0, and losses "
        "down. Stopping scores 0, and a faint sentence could not be taken. The search ranks a "
        "summary by the sum of its steps, so a step's winner need not have that step's top score. "
        "Drag to move along a long text.",
    ),
    "Ratings": Chart(
        lambda trace, pinned: ratings_map(trace),
        "The chances that the model gives each sentence, from its gated words alone. "
        "The summary's sentences are in bold. Drag to move along a long text.",
    ),
    "Selective gate": Chart(
        _gate,
        "Openness is how much of each word the gate passes. Saliency estimates what the score "
        "would lose if the word's gate closed; a purple word holds the score down. Drag to move "
        r"along. $g_j \cdot \partial S / \partial g_j$",
    ),
    "Beam tree": Chart(
        beam_tree,
        "Each step extends every summary by every sentence or by the stop, keeps the best few and "
        "drops the rest. Of two orders of the same sentences, a plain beam keeps the better. "
        r"Point at a node for its score so far. $S(Y_{1..t}) = S(Y_{1..t-1}) + S_{t,i}$",
    ),
}


def charts_of(trace: Trace) -> dict[str, Chart]:
    """Return a trace's charts by title, with the charts of its model's featured signals first.

    A signal is a series of values that one of the model's mechanisms records in the trace.
    """
    if trace.decisions:
        return {
            title: x for title, x in _OF_A_SELECTOR.items() if trace.tree or x.draw != beam_tree
        }
    groups: dict[str, list[Signal]] = {}
    for signal in trace.signals:
        groups.setdefault(signal.chart, []).append(signal)
    charts = {}
    for title, signals in groups.items():
        about = " ".join(dict.fromkeys(literal(signal.meaning) for signal in signals))
        if signals[0].equation:
            about += f" ${signals[0].equation}$"
        draw = _DRAWINGS.get(signals[0].name, partial(_by_axes, signals))
        charts[title] = Chart(draw, about, signals)
    featured = {title: chart for title, chart in charts.items() if chart.signals[0].featured}
    tree = {"Beam tree": _BEAM_TREE} if trace.tree else {}
    return featured | tree | charts | (_FROM_ATTENTION if trace.attention else {})


def show_charts(trace: Trace, pinned: int | None) -> None:
    charts = charts_of(trace)
    lacking = {title: x for title, (name, x) in _OFFERED.items() if getattr(trace, name) is None}
    titles = [*charts] if trace.decisions else [*charts, *lacking]
    work = session.current()
    work.chart = work.chart if work.chart in titles else titles[0]
    bound(
        st.segmented_control,
        "Chart",
        titles,
        required=True,
        label_visibility="collapsed",
        to=session.choice("chart"),
    )
    if (title := work.chart) in charts:
        show_chart(trace, title, pinned)
    else:
        show_lack(lacking[title])


def compared_charts(trace: Trace, compared: Sequence[Trace]) -> list[str]:
    """List the titles of `trace`'s charts that show a signal featured by any `compared` trace."""
    names = {signal.name for other in compared for signal in other.signals if signal.featured}
    titles = {signal.chart: None for signal in trace.signals if signal.name in names}
    return [title for title in titles if title in charts_of(trace)]


def show_chart(trace: Trace, title: str, pinned: int | None = None, key: str = "") -> None:
    if not is_chart_due(key):
        return
    chart = charts_of(trace)[title]
    st.caption(chart.about)
    drawn = chart.draw(trace, pinned)
    if isinstance(drawn, go.Figure):
        show_figure(drawn, f"{title}, {trace.model}", key)
        return
    text_table([str(drawn.index.name), *drawn], drawn.itertuples(), of_figures=False)
    name = f"{title.lower()}.csv"
    st.download_button(
        "Table", drawn.to_csv(), name, icon=":material/download:", key=f"table-{key}"
    )
