"""Attribution summed over the table's texts."""

from typing import Any

import pandas as pd
import streamlit as st

from app.batch.report import Report
from app.batch.state import Batch, View
from app.components.downloads import download_buttons
from app.components.plots import show_figure
from app.computing.jobs import Job
from app.figures.system_charts import position_chart, sentence_chart
from app.lengths import MOST_FOR_SALIENCY, MOST_TRACED, token_count
from app.models import catalogue, get_model, is_selector
from app.visitor import session
from app.widgets import attribute, bound
from summ_core import Profile

_MOST_TEXTS = 20
_METHODS = {"gradient": "Gradient × input", "attention": "Attention"}


def show_lead_bias(batch: Batch, report: Report) -> None:
    models = {
        system: name for system, name in report.models.items() if catalogue()[name].mechanisms
    }
    if not models:
        st.caption("This looks inside a network: choose one under Models, and summarize the texts.")
        return
    if batch.view.method not in _METHODS:
        batch.view.method = View.method
    method = bound(
        st.segmented_control,
        "Method",
        list(_METHODS),
        required=True,
        format_func=_METHODS.__getitem__,
        to=attribute(batch.view, "method"),
    )
    texts = tuple(report.comparison.texts[:_MOST_TEXTS])
    if any(map(is_selector, models.values())):
        texts = _short_enough(texts, MOST_TRACED if method == "attention" else MOST_FOR_SALIENCY)
    if not texts:
        return
    found = {system: _profile(name, texts, method) for system, name in models.items()}
    left, right = st.columns(2, gap="large")
    with left:
        tenths = {system: profile.by_tenth for system, profile in found.items()}
        show_figure(position_chart(tenths, "Attribution, %"), "By place in what was read")
    with right:
        sentences = {system: profile.by_sentence for system, profile in found.items()}
        show_figure(sentence_chart(sentences), "By sentence")
    read = ", ".join(f"{system} {profile.read:.0f}%" for system, profile in found.items())
    st.caption(
        f"The size of each word's attribution, summed over {len(texts)} of the first texts. "
        "Without a lead bias, a line would lie flat at 10%. "
        f"The models read this much of a text: {read}. `summscope profile` takes more texts."
    )
    rows = (
        {"System": system}
        | {f"Tenth {n}, %": share for n, share in enumerate(profile.by_tenth, start=1)}
        | {f"Sentence {n}, %": share for n, share in enumerate(profile.by_sentence[:-1], start=1)}
        for system, profile in found.items()
    )
    download_buttons(pd.DataFrame(rows), "lead-bias")


def _short_enough(texts: tuple[str, ...], most: int) -> tuple[str, ...]:
    """Return the texts of at most `most` tokens, and show a caption if any are left out.

    All systems leave out the same texts, so that their lines in the chart can be compared.
    """
    counts = session.remembered(("tokens", texts), lambda: list(map(token_count, texts)))
    kept = tuple(text for text, count in zip(texts, counts, strict=True) if count <= most)
    if len(kept) < len(texts):
        st.caption(
            f"A sentence selector reads a whole text, so with this method the app leaves out those "
            f"of over {most:,} tokens: {len(texts) - len(kept)} of the first {len(texts)}."
        )
    return kept


def _profile(name: str, texts: tuple[str, ...], method: Any) -> Profile:
    job = Job(
        ("profile", name, get_model(name).identity(), texts, method),
        lambda progress: get_model(name).profile(texts, method, progress=progress),
    )
    return session.done(job, f"Looking inside {name}…")
