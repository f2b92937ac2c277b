"""One value for each word: the gate along the article, and copying along the summary."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from app.figures import style
from app.figures.style import BLUE, GREEN, ORANGE, colour, colour_scale, finished, positions
from summ_core import Trace

_WORDS_IN_VIEW = 60


def gate_strips(trace: Trace, saliency: Sequence[float], pinned: int | None = None) -> go.Figure:
    """Draw two heat strips over the source words: `saliency`, and the gate's mean openness.

    The saliency strip is the heat map of the SEASS paper (Zhou et al. 2017). For a sentence
    selector, the chart opens at the sentence of the summary word at index `pinned`.
    """
    places = positions(trace.source_tokens)
    figure = make_subplots(2, 1, shared_xaxes=True, vertical_spacing=0.06)
    peak = max(map(abs, saliency), default=0) or 1
    scale = (-peak, style.signed_scale(ORANGE)) if trace.decisions else (0, colour_scale(ORANGE))
    strips = [
        ("Saliency", saliency, peak, *scale),
        ("Openness", trace.gate_openness, 1, 0, [(0, colour(BLUE, 0)), (1, colour(BLUE))]),
    ]
    for row, (name, values, top, bottom, colours) in enumerate(strips, start=1):
        heat = go.Heatmap(
            z=[values],
            x=places,
            y=[name],
            zmin=bottom,
            zmax=top,
            colorscale=colours,
            colorbar={"thickness": 12, "len": 0.5, "y": 1.27 - row / 2},
            hovertemplate="%{x}<br>%{y}: %{z:.3g}<extra></extra>",
        )
        figure.add_trace(heat, row, 1)
    first = max(0, min(_first_of_interest(trace, pinned), len(places) - _WORDS_IN_VIEW))
    in_view = [first - 0.5, min(len(places), first + _WORDS_IN_VIEW) - 0.5]
    figure.update_xaxes(style.word_axis(trace.source_tokens, range=in_view, tickangle=-60))
    figure.update_yaxes(fixedrange=True).update_layout(dragmode="pan")
    return finished(figure, 320)


def _first_of_interest(trace: Trace, pinned: int | None) -> int:
    """Return the position of the source token at which the chart's initial view starts.

    That is 0, except for a sentence selector, whose saliency lies in the sentences it took, maybe
    far into the text. Its view starts at the sentence of summary word `pinned`, or of the first
    word.
    """
    if not trace.decisions:
        return 0
    sentence = trace.decisions[(trace.summary_steps or [])[pinned or 0][0]].sentence
    return trace.source_sentences.index(sentence or 0)


def copying_bars(trace: Trace) -> go.Figure:
    places, probabilities = positions(trace.summary_tokens), np.exp(trace.log_probs or [])
    copied = probabilities * np.array(trace.copy_share)
    figure = go.Figure()
    figure.add_bar(x=places, y=copied, name="by copying", marker_color=colour(BLUE))
    figure.add_bar(
        x=places, y=probabilities - copied, name="by generating", marker_color=colour(ORANGE)
    )
    figure.add_scatter(x=places, y=trace.p_gen, name="p<sub>gen</sub>", line_color=colour(GREEN))
    figure.update_xaxes(style.word_axis(trace.summary_tokens, tickangle=-60))
    figure.update_yaxes(title="Probability of the word", range=[0, 1.02], hoverformat=".3f")
    return finished(figure.update_layout(barmode="stack", hovermode="x unified"), 420)
