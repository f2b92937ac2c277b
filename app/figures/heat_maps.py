"""Matrices of a trace, with a row for each summary word."""

from collections.abc import Mapping, Sequence
from textwrap import shorten

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from app.figures.style import BLUE, GREY, Hue, colour, colour_scale, finished, positions, word_axis
from summ_core import Trace

Matrix = Sequence[Sequence[float]]

_NARROW = 60


def heat_maps(
    matrices: Mapping[str, Matrix],
    rows: Sequence[str],
    columns: Sequence[str],
    pinned: int | None = None,
    hue: Hue = BLUE,
) -> go.Figure:
    """Draw named matrices as heat maps side by side, with one colour scale and a shared zoom.

    `rows` and `columns` are the axes' labels, and the row at index `pinned` is outlined.
    """
    titles = list(matrices) if len(matrices) > 1 else None
    figure = make_subplots(1, len(matrices), shared_yaxes=True, subplot_titles=titles)
    for place, (name, matrix) in enumerate(matrices.items(), start=1):
        heat = go.Heatmap(
            z=np.array(matrix, dtype=np.float32),
            x=positions(columns),
            y=positions(rows),
            coloraxis="coloraxis",
            hovertemplate=f"%{{y}} ← %{{x}}<br>{name}: %{{z:.3f}}<extra></extra>",
        )
        figure.add_trace(heat, 1, place)
    if pinned is not None:
        figure.add_hrect(pinned - 0.5, pinned + 0.5, line={"color": colour(GREY), "width": 1})
    figure.update_xaxes(word_axis(columns, matches="x", range=_busy_columns(matrix), tickangle=-60))
    figure.update_yaxes(word_axis(rows, autorange="reversed", dtick=1, tickfont_size=11))
    bar = {"thickness": 12, "len": 0.6}
    figure.update_layout(coloraxis={"colorscale": colour_scale(hue), "cmin": 0, "colorbar": bar})
    return finished(figure, max(420, 170 + 13 * len(rows)), "tablet" if titles else "any")


def _busy_columns(matrix: Matrix) -> tuple[float, float]:
    """Return the axis range of the columns that a heat map opens on.

    A narrow matrix is shown whole. For a wide one, the range spans the columns where rows peak.
    """
    peaks, width = np.argmax(matrix, 1), len(matrix[0])
    if width <= _NARROW:
        return -0.5, width - 0.5
    return max(0, peaks.min() - 8) - 0.5, min(width, max(_NARROW, peaks.max() + 8)) - 0.5


def sentence_heat_map(trace: Trace) -> go.Figure:
    rows = openings(trace.summary_tokens, trace.summary_sentences)
    columns = openings(trace.source_tokens, trace.source_sentences)
    return heat_maps({"Attention": sentence_attention(trace)}, rows, columns)


def sentence_attention(trace: Trace) -> Matrix:
    """Return the attention as a matrix of summary sentences by article sentences.

    It is summed over an article sentence's words, and averaged over a summary sentence's words.
    """
    written, read = members(trace.summary_sentences), members(trace.source_sentences)
    return (written @ np.array(trace.attention) @ read.T / written.sum(1, keepdims=True)).tolist()


def members(sentences: Sequence[int]) -> np.ndarray:
    return np.unique(sentences)[:, None] == np.array(sentences)  # [sentences, tokens]


def openings(tokens: Sequence[str], sentences: Sequence[int]) -> list[str]:
    words = np.array(tokens, dtype=object)
    return [
        f"{number}. {shorten(' '.join(words[own]), 28, placeholder='…')}"
        for number, own in enumerate(members(sentences), start=1)
    ]
