"""The chart of any signal, chosen by its axes."""

from collections.abc import Sequence
from itertools import cycle, groupby
from math import ceil

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from app.figures.heat_maps import heat_maps, members, openings
from app.figures.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    colour,
    colour_scale,
    finished,
    plain,
    positions,
    word_axis,
)
from summ_core import Signal, Trace

_WORDS_IN_A_ROW = 10


def signal_chart(trace: Trace, signals: Sequence[Signal], pinned: int | None = None) -> go.Figure:
    """Draw a trace's `signals` as heat maps, lines, bars or tinted text, according to their axes.

    A signal with values for the article's words or sentences may have the attention drawn beside
    it. In a heat map, the row of the summary word at index `pinned` is outlined.
    """
    values = {x.label[0].upper() + x.label[1:]: getattr(trace, x.name) for x in signals}
    words, sentences = trace.summary_tokens, openings(trace.source_tokens, trace.source_sentences)
    by_sentence = np.array(trace.attention) @ members(trace.source_sentences).T
    match tuple(signals[0].axes):
        case ("summary", "source"):
            beside = {"Attention": trace.attention or []}
            return heat_maps(values | beside, words, trace.source_tokens, pinned)
        case ("summary", "sentences"):
            beside = {"Word attention": by_sentence.tolist()}
            return heat_maps(values | beside, words, sentences, pinned)
        case ("summary", "summary"):
            return heat_maps(values, words, words, pinned, GREEN)
        case ("summary", "draft"):
            return heat_maps(values, words, trace.draft or [], pinned, GREEN)
        case ("summary",):
            return _lines(values, words, max(x.min_scale for x in signals))
        case ("sentences",):
            return _bars(values | {"Share of attention": by_sentence.mean(0).tolist()}, sentences)
        case _:
            return _tinted_text(getattr(trace, signals[0].name), trace.source_tokens)


def _lines(series: dict[str, list[float]], words: Sequence[str], min_scale: float) -> go.Figure:
    figure = go.Figure()
    for (name, values), hue in zip(series.items(), cycle([BLUE, GREY, ORANGE, GREEN])):
        figure.add_scatter(x=positions(words), y=values, name=plain(name), line_color=colour(hue))
    figure.update_xaxes(word_axis(words, tickangle=-60))
    figure.update_yaxes(hoverformat=".3g", autorangeoptions={"include": [0, min_scale]})
    return finished(figure.update_layout(hovermode="x unified", showlegend=True), 380)


def _bars(series: dict[str, list[float]], sentences: Sequence[str]) -> go.Figure:
    figure, labels = go.Figure(), list(map(plain, sentences))
    for (name, values), hue in zip(series.items(), cycle([ORANGE, BLUE, GREEN])):
        figure.add_bar(
            x=values, y=labels, name=plain(name), orientation="h", marker_color=colour(hue)
        )
    figure.update_xaxes(hoverformat=".3f").update_yaxes(autorange="reversed")
    return finished(figure, 120 + 28 * len(labels))


def _tinted_text(values: Sequence[float], words: Sequence[str]) -> go.Figure:
    rows = ceil(len(words) / _WORDS_IN_A_ROW)
    blanks = rows * _WORDS_IN_A_ROW - len(words)
    heat = go.Heatmap(
        z=np.reshape([*values, *[np.nan] * blanks], (rows, -1)),
        text=np.reshape([*map(plain, words), *[""] * blanks], (rows, -1)),
        texttemplate="%{text}",
        textfont={"color": colour(GREY)},
        colorscale=colour_scale(ORANGE, 0.45),  # faint enough to read the words on
        colorbar={"thickness": 12, "len": 0.6},
        hovertemplate="%{text}: %{z:.3g}<extra></extra>",
    )
    figure = go.Figure(heat).update_xaxes(visible=False)
    figure.update_yaxes(visible=False, autorange="reversed")
    return finished(figure, 80 + 22 * rows, needs="tablet")


def sentence_table(trace: Trace, signal: Signal) -> pd.DataFrame:
    """Tabulate the summary's words beside the article sentences that `signal` assigns them to.

    `signal` gives a sentence number per summary word. Neighbours with the same number share a row.
    """
    spaces = trace.candidates[trace.candidate].spaces
    words, rows = zip(getattr(trace, signal.name), spaces, trace.summary_tokens, strict=True), []
    for number, run in groupby(words, key=lambda word: int(word[0])):
        spans = np.array(trace.source_spans)[np.equal(trace.source_sentences, number)]
        spaced = (f" {token}" if space else token for _, space, token in run)
        rows.append(
            {
                "Sentence": number + 1,
                "In the article": " ".join(trace.text[spans[0, 0] : spans[-1, 1]].split()),
                "In the summary": "".join(spaced).strip(),
            }
        )
    return pd.DataFrame(rows).set_index("Sentence")
