"""The Batch page."""

from functools import partial

import streamlit as st

from app.batch.choices import show_choices
from app.batch.grid import show_grid
from app.batch.lead_bias import show_lead_bias
from app.batch.reading import choose_table
from app.batch.report import Report
from app.batch.scoring import make_report
from app.batch.state import Batch, bound, current
from app.batch.summaries import show_summaries
from app.batch.systems import show_figures, show_means, show_test
from app.components.downloads import table_buttons
from app.components.messages import literal, show_notes, show_warning
from summ_core import Check

_TABS = {
    "Worst first": show_summaries,
    "Figures": lambda batch, report: show_figures(report),
    "Lead bias": show_lead_bias,
    "Paired test": show_test,
    "Table": show_grid,
}
_PROBLEMS_SHOWN = 3
# A grid's own download has the cells as they are cut for show, and lets formulas through.
_NO_GRID_DOWNLOAD = """<style>
[data-testid=stElementToolbarButton]:has([aria-label="Download as CSV"]) { display: none; }
</style>"""


def show() -> None:
    st.title("Batch")
    st.caption("Compare whole sets of summaries, yours or our models', and read the worst first.")
    st.html(_NO_GRID_DOWNLOAD)
    batch = current()
    table = choose_table(batch)
    show_choices(batch, table)
    request = batch.request()
    if not request.text_column:
        st.caption("Choose the column that holds the texts.")
    elif not (request.summary_columns or request.models):
        st.caption("Choose columns of summaries to compare, or let the models write some.")
    elif batch.report and batch.report.request == request:
        with st.container():
            _show_report(batch, batch.report)
    else:
        with st.empty():  # the progress takes the old report's place, and the new one takes its
            batch.report = make_report(batch, table, request)
            with st.container():
                _show_report(batch, batch.report)


def _show_report(batch: Batch, report: Report) -> None:
    with st.container():
        _warn_of_unchecked(report)
        show_notes(tuple(report.comparison.notes))
    show_means(report)
    st.markdown(f":material/info: {literal(Check.caveat(report.entailment))}")
    with st.container(horizontal=True, vertical_alignment="center"):
        tab = st.segmented_control(
            "View",
            list(_TABS),
            required=True,
            label_visibility="collapsed",
            **bound(batch.view, "tab"),
        )
        st.space("stretch")
        st.caption("The table, with scores and your labels", width="content")
        table_buttons(partial(report.scored_table, batch.labels), "summaries")
    with st.container():
        _TABS[tab](batch, report)


def _warn_of_unchecked(report: Report) -> None:
    if unchecked := report.unchecked():
        rows: dict[int, str] = {}
        for index, system in unchecked:
            rows.setdefault(index, system)
        causes = (
            f"{report.row_name(index)}, {system}: "
            + report.problem(index, system).removeprefix("No summary: ")
            for index, system in list(rows.items())[:_PROBLEMS_SHOWN]
        )
        show_warning(
            f"{len(unchecked):,} of the summaries could not be checked. {' '.join(causes)}"
        )
