"""Figures of the signals that only one of the survey's mechanisms gives."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from app.figures.heat_maps import heat_maps, members, openings
from app.figures.style import BLUE, GREY, ORANGE, colour, finished, plain, positions, word_axis
from summ_core import Trace


def chunk_maps(trace: Trace) -> go.Figure:
    matrices = {
        **({"PageRank": trace.pagerank} if trace.pagerank else {}),
        "Sentences": trace.chunk_attention or [],
        "Words": _by_sentence(trace).tolist(),
    }
    sentences = openings(trace.source_tokens, trace.source_sentences)
    return heat_maps(matrices, trace.summary_tokens, sentences)


def context_likeness(trace: Trace) -> go.Figure:
    figure, places = go.Figure(), positions(trace.summary_tokens)[1:]
    for name, values, hue in [
        ("before distraction", trace.raw_context_likeness, GREY),
        ("after", trace.context_likeness, BLUE),
    ]:
        figure.add_scatter(x=places, y=(values or [])[1:], name=name, line_color=colour(hue))
    figure.update_xaxes(word_axis(trace.summary_tokens, tickangle=-60))
    figure.update_yaxes(title="Cosine with the last context", hoverformat=".3f")
    return finished(figure.update_layout(hovermode="x unified"), 380)


def rereading_bars(trace: Trace) -> go.Figure:
    return _word_bars(trace.source_tokens, trace.rereading or [], "Cosine distance")


def kl_bars(trace: Trace) -> go.Figure:
    """The axis spans at least 0.1 nat, so that a collapsed variable does not look like a signal."""
    values = trace.kl or []
    figure = _word_bars(trace.summary_tokens, values, "KL divergence, nats")
    figure.update_traces(texttemplate="%{y:.2~g}", textposition="outside")
    return figure.update_yaxes(range=(0, max([0.1, *values]) * 1.15))


def keyword_bars(trace: Trace) -> go.Figure:
    scores = np.array(trace.keywords)
    best = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
    return _word_bars([trace.source_tokens[i] for i in best], scores[best].tolist(), "TextRank")


def sentence_scores(trace: Trace) -> go.Figure:
    labels = list(map(plain, openings(trace.source_tokens, trace.source_sentences)))
    figure = go.Figure()
    for name, values, hue in [
        ("the extractor's score", trace.sentence_scores, ORANGE),
        ("share of attention", _by_sentence(trace).mean(0), BLUE),
    ]:
        figure.add_bar(x=values, y=labels, name=name, orientation="h", marker_color=colour(hue))
    figure.update_xaxes(hoverformat=".3f").update_yaxes(autorange="reversed")
    return finished(figure, 120 + 28 * len(labels))


def _word_bars(words: Sequence[str], values: Sequence[float], title: str) -> go.Figure:
    bars = go.Bar(x=positions(words), y=values, marker_color=colour(BLUE))
    figure = go.Figure(bars.update(hovertemplate="%{x}: %{y:.3g}<extra></extra>"))
    figure.update_xaxes(word_axis(words, tickangle=-60))
    return finished(figure.update_yaxes(title=title, exponentformat="power"), 340)


def _by_sentence(trace: Trace) -> np.ndarray:
    return np.array(trace.attention) @ members(trace.source_sentences).T
