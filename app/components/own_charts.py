"""The views that only one of the survey's mechanisms has."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import NamedTuple

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from app.components.messages import literal
from app.components.plots import show_figure
from app.figures import mechanisms
from app.figures.series import copying_bars
from app.models import METHODS, catalogue
from summ_core import Trace


class OwnChart(NamedTuple):
    title: str
    draw: Callable[[Trace], go.Figure] | None  # None for the table of rewrites
    about: str


_HARD = "Each word is wholly copied or wholly generated; the line is the switch."
_SOFT = OwnChart(
    "Soft switch",
    copying_bars,
    "A word can be partly copied and partly generated; the line is the vocabulary's share.",
)
_CHUNKS = OwnChart(
    "Sentences and words",
    mechanisms.chunk_maps,
    "The attention over whole sentences, beside the words' attention summed by sentence.",
)
OWN_CHARTS = {
    "pointer_softmax": OwnChart("Hard switch", copying_bars, _HARD),
    "switch_pointer": OwnChart("Hard switch", copying_bars, _HARD),
    "copynet": _SOFT,
    "distraction": OwnChart(
        "Distraction",
        mechanisms.context_likeness,
        "How alike each step's context is to the one before it, with distraction and without.",
    ),
    "read_again": OwnChart(
        "Second reading",
        mechanisms.rereading_bars,
        "How far each word's state is from the one that the second reader would reach without the "
        "first reading.",
    ),
    "drgd": OwnChart(
        "Latent variable",
        mechanisms.kl_bars,
        "How far the variable is from a unit Gaussian at each step. Near zero, it has "
        "collapsed: it carries nothing, and the decoder works without it.",
    ),
    **dict.fromkeys(["hierarchical", "discourse", "coarse_to_fine"], _CHUNKS),
    "graph": _CHUNKS._replace(title="PageRank", about=f"The PageRank scores. {_CHUNKS.about}"),
    "extractor": OwnChart(
        "Sentence scores",
        mechanisms.sentence_scores,
        "The extractor's score for each sentence, beside the share of attention that it got.",
    ),
    "keywords": OwnChart(
        "Keywords", mechanisms.keyword_bars, "The keywords that guide the decoder."
    ),
    "rewrite": OwnChart("Rewrites", None, "Each sentence that was picked, beside its rewrite."),
}


def own_charts(model: str) -> dict[str, str]:
    """The titles of a model's own charts, each with its mechanism."""
    return {OWN_CHARTS[x].title: x for x in catalogue()[model].mechanisms if x in OWN_CHARTS}


def compared_charts(model: str, beside: Iterable[str]) -> dict[str, str]:
    """As `own_charts`. A plain pointer shows its switch too, if another model shows one."""
    is_plain = "pointer" in catalogue()[model].mechanisms and not _shows_switch(model)
    if is_plain and any(map(_shows_switch, beside)):
        return {_SOFT.title: "pointer"} | own_charts(model)
    return own_charts(model)


def _shows_switch(model: str) -> bool:
    return any(OWN_CHARTS[x].draw is copying_bars for x in own_charts(model).values())


def show_own_chart(trace: Trace, mechanism: str, key: str = "") -> None:
    chart = _SOFT if mechanism == "pointer" else OWN_CHARTS[mechanism]
    st.caption(f"{chart.about} ${METHODS[mechanism].equation}$")
    if chart.draw:
        show_figure(chart.draw(trace), chart.title, key)
        return
    table = rewrites(trace)
    st.table(table.map(lambda cell: literal(cell) if isinstance(cell, str) else cell))
    st.download_button(
        "Table", table.to_csv(), "rewrites.csv", icon=":material/download:", key=f"rewrites-{key}"
    )


def rewrites(trace: Trace) -> pd.DataFrame:
    tokens = zip(trace.rewritten or [], trace.summary_tokens, strict=True)
    spaces, rows = iter(trace.candidates[trace.candidate].spaces), []
    for number, own in groupby(tokens, key=lambda each: each[0]):
        spans = [
            x
            for x, n in zip(trace.source_spans, trace.source_sentences, strict=True)
            if n == number
        ]
        rows.append(
            {
                "Sentence": number + 1,
                "In the article": " ".join(trace.text[spans[0][0] : spans[-1][1]].split()),
                "Rewritten": "".join(" " * next(spaces) + token for _, token in own).strip(),
                "Chance of being picked": f"{(trace.sentence_scores or [])[number]:.0%}",
            }
        )
    return pd.DataFrame(rows).set_index("Sentence")
