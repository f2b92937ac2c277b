"""The Error rates tab: a random sample to label, and the error rates that its labels give."""

from math import nan

import pandas as pd
import streamlit as st

from app.batch.cards import show_cards
from app.batch.report import Report
from app.batch.sample import Tally, sampled_rows, tally
from app.batch.state import Batch, View
from app.batch.systems import show_frame
from app.components.downloads import download_buttons
from app.widgets import Binding, attribute, bound

_SIZES = (10, 30, 100, 300)
_RATES = ("Error rate, %", "95%, from", "95%, to")


def show_error_rates(batch: Batch, report: Report) -> None:
    view = batch.view
    view.sample_size = view.sample_size if view.sample_size in _SIZES else View.sample_size
    with st.container(horizontal=True, vertical_alignment="bottom"):
        size = attribute(view, "sample_size")
        bound(st.segmented_control, "Rows in the sample", _SIZES, to=size, required=True)
        st.space("stretch")
        downloads = st.container(width="content")
    rows = sampled_rows(report.comparison.texts, view.sample_size)
    frame = pd.DataFrame(
        _figures(system, tally(report, batch.labels, system, rows), len(rows))
        for system in report.systems
    )
    places = dict.fromkeys(_RATES, 1) | dict.fromkeys(frame.select_dtypes("integer"), 0)
    show_frame(frame, places)
    with downloads:
        download_buttons(frame, "error-rates", places)
    st.caption(
        "Label the summaries below, from the top. Their rows are drawn at random, and are the same "
        "each time. A system's labels count up to its first summary without one, and labels on "
        "other rows never do. Unsure is left out, an empty summary is wrong, and the interval is "
        "Wilson's."
    )
    page = Binding("sample", view.sample_page, attribute(view, "sample_page").edit)
    show_cards(batch, report, [(index, x) for index in rows for x in report.systems], page)


def _figures(system: str, labels: Tally, size: int) -> dict[str, str | float]:
    rates = [100 * share for share in labels.error_rate() or (nan, nan, nan)]
    counts = {"Wrong": labels.wrong, "Correct": labels.correct, "Unsure": labels.unsure}
    return {
        "System": system,
        **dict(zip(_RATES, rates, strict=True)),
        **counts,
        "To do": size - sum(labels),
    }
