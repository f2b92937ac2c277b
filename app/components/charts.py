"""The charts of the Inspect page, each with what it shows and what a model needs for it."""

from collections.abc import Callable
from typing import NamedTuple

import plotly.graph_objects as go
import streamlit as st

from app.components.lacking import show_lack
from app.components.own_charts import own_charts, show_own_chart
from app.components.plots import show_figure
from app.figures.beam_tree import beam_tree
from app.figures.heat_maps import heat_maps, sentence_heat_map
from app.figures.series import copying_bars, gate_strips
from app.figures.style import GREEN
from summ_core import Trace


class Chart(NamedTuple):
    field: str  # of the trace; None there means that the model lacks `mechanism`
    mechanism: str
    draw: Callable[[Trace, int | None], go.Figure]
    about: str


def _attention(trace: Trace, pinned: int | None) -> go.Figure:
    matrices = {"Attention": trace.attention or []}
    return heat_maps(matrices, trace.summary_tokens, trace.source_tokens, pinned)


def _raw_attention(trace: Trace, pinned: int | None) -> go.Figure:
    matrices = {"Raw": trace.raw_attention or [], "Final": trace.attention or []}
    return heat_maps(matrices, trace.summary_tokens, trace.source_tokens, pinned)


def _decoder_attention(trace: Trace, pinned: int | None) -> go.Figure:
    matrices = {"Attention": trace.decoder_attention or []}
    return heat_maps(matrices, trace.summary_tokens, trace.summary_tokens, pinned, GREEN)


def _coverage(trace: Trace, pinned: int | None) -> go.Figure:
    matrices = {"Coverage": trace.coverage or []}
    return heat_maps(matrices, trace.summary_tokens, trace.source_tokens, pinned, GREEN)


def _gate(trace: Trace, pinned: int | None) -> go.Figure:
    own = (
        each.values for each in trace.attributions if (each.method, each.word) == ("gate", pinned)
    )
    return gate_strips(trace, next(own, trace.gate_saliency or []))


CHARTS = {
    "Beam tree": Chart(
        "tree",
        "attention",
        beam_tree,
        "Each step extends every hypothesis by every word, keeps the best few and drops the rest. "
        r"Drag to move along. $\log P(y_{1..t}) = \log P(y_{1..t-1}) + \log P(y_t \mid y_{<t}, x)$",
    ),
    "Attention map": Chart(
        "attention",
        "attention",
        _attention,
        "A row for each summary word and a column for each article word; a diagonal is a copied "
        r"phrase. Drag to zoom in; double-click to see it all. "
        r"$\alpha_{t,j} = \operatorname{softmax}_j \operatorname{score}(s_t, h_j)$",
    ),
    "By sentence": Chart(
        "attention",
        "attention",
        lambda trace, pinned: sentence_heat_map(trace),
        "The share of each summary sentence's attention that went to each article sentence. "
        r"$A_{m,n} = \operatorname{mean}_{t \in m} \sum_{j \in n} \alpha_{t,j}$",
    ),
    "Raw and final": Chart(
        "raw_attention",
        "temporal",
        _raw_attention,
        "The scorer's own attention, and what the model's further rules make of it: biases toward "
        "important words and the next word to copy or, in temporal attention, dividing by earlier "
        r"scores. $\alpha_{t,j} \propto \exp e_{t,j} \,/ \sum_{k<t} \exp e_{k,j}$",
    ),
    "Intra-decoder": Chart(
        "decoder_attention",
        "intra_decoder",
        _decoder_attention,
        "Attention over the summary so far, which tells the decoder what it has already said. "
        r"$\alpha^d_{t,k} = \operatorname{softmax}_{k<t} \operatorname{score}(s_t, s_k)$",
    ),
    "Copying": Chart(
        "p_gen",
        "pointer",
        lambda trace, pinned: copying_bars(trace),
        "Each word's probability, divided into the part copied and the part generated. "
        r"In a pointer-generator, "
        r"$P(w) = p_{gen} P_{vocab}(w) + (1 - p_{gen}) \sum_{j: x_j = w} \alpha_{t,j}$",
    ),
    "Coverage map": Chart(
        "coverage",
        "attention",
        _coverage,
        r"Each row is the attention of all the steps above it. $c_t = \sum_{k<t} \alpha_k$",
    ),
    "Selective gate": Chart(
        "gate_saliency",
        "gate",
        _gate,
        "An open gate need not be one that matters: saliency says how much the score depends on "
        r"it. Drag to move along. $\lVert \partial \log P(y \mid x) / \partial\, gate_j \rVert$",
    ),
}


def show_charts(trace: Trace, model: str, pinned: int | None) -> None:
    own = own_charts(model)
    names = [*own, *CHARTS]
    if st.session_state.get("chart") not in names:
        st.session_state.chart = names[0]
    st.segmented_control(
        "Chart",
        names,
        required=True,
        key="chart",
        label_visibility="collapsed",
        persist_state="session",
    )
    name = st.session_state.chart
    if name in own:
        return show_own_chart(trace, own[name])
    chart = CHARTS[name]
    st.caption(chart.about)
    if getattr(trace, chart.field) is None:
        return show_lack(chart.mechanism)
    return show_figure(chart.draw(trace, pinned), name)
