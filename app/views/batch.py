"""The Batch page."""

from functools import partial

import streamlit as st

from app.batch.asking import ask_for_verdicts
from app.batch.calls import show_calls, show_failures
from app.batch.choices import keep_to_offer, show_choices
from app.batch.download import scored_table
from app.batch.error_rates import show_error_rates
from app.batch.grid import show_grid
from app.batch.lead_bias import show_lead_bias
from app.batch.report import Report
from app.batch.scoring import make_report, request_of
from app.batch.state import Batch, View
from app.batch.storage import open_batch, send_summaries, show_storage
from app.batch.summaries import show_summaries
from app.batch.systems import show_figures, show_means, show_test
from app.batch.table_input import choose_table
from app.components.downloads import table_buttons
from app.components.messages import literal, show_notes, show_warning
from app.widgets import attribute, bound
from summ_core import Check

_TABS = {
    "Worst first": show_summaries,
    "Error rates": show_error_rates,
    "Figures": lambda batch, report: show_figures(report),
    "Lead bias": show_lead_bias,
    "Paired test": show_test,
    "Table": show_grid,
}
_PROBLEMS_SHOWN = 3
# A grid's own download has the cells as they are cut for show, and lets formulas through.
_STYLE = """<style>
[data-testid=stElementToolbarButton]:has([aria-label="Download as CSV"]) { display: none; }
:has(> .st-key-batch-outbox) { display: none; }
</style>"""


def show() -> None:
    st.title("Batch")
    st.caption("Compare whole sets of summaries, yours or our models', and read the worst first.")
    st.html(_STYLE)
    batch = open_batch()
    table_place = st.container()
    if batch.is_restored:
        with table_place:
            choose_table(batch)
        batch.warnings += keep_to_offer(batch.choices, batch.table)
    show_storage(batch)
    if batch.is_restored and not batch.is_forgetting:
        show_choices(batch.choices, batch.table)
        with st.container(key="if-any-calls"):
            show_calls(batch)
        _show_results(batch)


def _show_results(batch: Batch) -> None:
    def save() -> None:
        with outbox:
            send_summaries(batch)

    outbox, request = st.container(key="batch-outbox"), request_of(batch)
    if not request.text_column:
        st.info("Which column holds the texts? Choose it above.", icon=":material/help:")
    elif not (request.summary_columns or request.models):
        st.caption("Choose columns of summaries to compare, or let the models write some.")
    elif batch.report and batch.report.request == request:
        with st.container():
            _show_report(batch, batch.report)
    else:
        with st.empty():  # the progress takes the old report's place, and the new one takes its
            batch.report = make_report(batch, request, save)
            with st.container():
                _show_report(batch, batch.report)


def _show_report(batch: Batch, report: Report) -> None:
    with st.container():
        _warn_of_unchecked(report)
        show_failures(batch)
        show_notes(tuple(report.comparison.notes))
    with st.container(key="if-any-verdicts"):
        ask_for_verdicts(batch, report)
    show_means(report)
    st.markdown(f":material/info: {literal(Check.caveat())}")
    if batch.view.tab not in _TABS:
        batch.view.tab = View.tab
    with st.container(horizontal=True, vertical_alignment="center"):
        tab = bound(
            st.segmented_control,
            "View",
            list(_TABS),
            required=True,
            label_visibility="collapsed",
            to=attribute(batch.view, "tab"),
        )
        st.space("stretch")
        st.caption("The table, with scores and your labels", width="content")
        table_buttons(partial(scored_table, report, batch.labels), "summaries")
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
