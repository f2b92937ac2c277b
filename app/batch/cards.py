"""Pages of summaries, each with its findings, its evidence and its label."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

import streamlit as st

from app.batch.label_buttons import label_buttons
from app.batch.report import Report
from app.batch.state import Batch
from app.columns import Column
from app.components.findings_view import findings_view
from app.components.messages import literal
from app.visitor import session
from app.widgets import Binding
from summ_core import DEFAULT_MODEL, Check

_ON_A_PAGE = 10


def show_cards(
    batch: Batch, report: Report, places: Sequence[tuple[int, str]], page: Binding
) -> None:
    """Draw one page of cards, each with a summary, its findings and its label buttons.

    Each of `places` names a summary by its row's index and its system. `page` holds the page
    number, and each list of cards needs such a binding with a name of its own.
    """
    pages = max(1, ceil(len(places) / _ON_A_PAGE))
    number = max(1, min(page.value, pages))
    for index, system in places[_ON_A_PAGE * (number - 1) :][:_ON_A_PAGE]:
        with st.container(border=True, gap="xsmall"):
            _show_card(batch, report, index, system)
    if pages > 1:
        key = f"batch-page-{batch.table_id}-{page.name}-{pages}"

        def turn() -> None:
            page.edit(st.session_state.get(key, number))

        st.pagination(pages, default=number, key=key, on_change=turn)


def open_row(batch: Batch, report: Report, index: int, system: str) -> None:
    """Open a row's summary on another page: in Inspect if a model wrote it, else in Compare.

    Compare shows the table's summary beside a model's.
    """
    comparison = report.comparison
    session.open_text(comparison.texts[index], next(iter(comparison.references[index]), ""))
    if model := report.models.get(system):
        session.open_inspect(Column(model, {}))
    else:
        beside = next(iter(batch.choices.models), DEFAULT_MODEL)
        session.open_pasted(comparison.rows[system][index].summary, beside)


def _show_card(batch: Batch, report: Report, index: int, system: str) -> None:
    scored, key = report.comparison.rows[system][index], f"{index}-{report.systems.index(system)}"
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        with st.container(key=f"batch-heading-{key}"):
            st.markdown(_heading(report.row_name(index), system, scored.check))
        page = "Inspect" if system in report.models else "Compare"
        if scored.check and st.button(f"Open in {page}", key=f"batch-go-{key}", type="tertiary"):
            open_row(batch, report, index, system)
        if scored.summary.strip():
            label_buttons(report, batch.labels, index, system)
    if scored.check:
        check = scored.check
        if scored.lacks_verdict:  # the page says why, once for all
            check = replace(check, note=None)
        findings_view(check, f"batch-findings-{key}", compact=True)
        note = report.model_note(index, system)
    else:
        st.text(_sendable(scored.summary))
        note = report.why_unchecked(index, system)
    if note:
        st.caption(literal(_sendable(note)))


def _heading(place: str, system: str, check: Check | None) -> str:
    parts = [f"**{literal(place)}**", literal(_sendable(system))]
    if check:
        kinds = dict.fromkeys(finding.kind for finding in check.findings)
        parts += (f":orange-badge[{Check.KINDS[kind]}]" for kind in kinds)
    return " &nbsp; ".join(parts)


def _sendable(text: str) -> str:
    """Replace unpaired surrogates, which Streamlit cannot send."""
    return text.encode(errors="replace").decode()
