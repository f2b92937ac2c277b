"""The summaries, worst first, each with its evidence and its label."""

from collections import Counter
from collections.abc import Mapping
from math import ceil

import streamlit as st

from app import workspace
from app.batch import evidence
from app.batch.label_buttons import label_buttons
from app.batch.report import Report
from app.batch.state import Batch, View
from app.columns import Column
from app.widgets import Binding, bound
from summ_core import DEFAULT_MODEL, Check

_ON_A_PAGE = 10
_DOUBTFUL, _UNCHECKED = "doubtful", "unchecked"
_FILTERS = {_DOUBTFUL: "Doubtful", **Check.KINDS, _UNCHECKED: "Not checked"}


def show_summaries(batch: Batch, report: Report) -> None:
    view, rows = batch.view, report.comparison.rows
    view.system = view.system if view.system in rows else None
    places = [*report.comparison.worst_first(), *report.unchecked()]
    tags = {
        (i, x): _tags(rows[x][i].check, rows[x][i].figures)
        for i, x in places
        if view.system in (None, x)
    }
    counts = Counter(tag for found in tags.values() for tag in found)
    view.finding = view.finding if view.finding in counts else None
    st.html(evidence.STYLE)
    with st.container(horizontal=True, vertical_alignment="center"):
        if report.systems[1:]:
            bound(
                st.selectbox,
                "System",
                [None, *report.systems],
                to=_filter(view, "system"),
                format_func=lambda system: "All systems" if system is None else system,
                placeholder="All systems",
                label_visibility="collapsed",
                width=220,
            )
        if counts:
            bound(
                st.pills,
                "Finding",
                [tag for tag in _FILTERS if tag in counts],
                format_func=lambda tag: f"{_FILTERS[tag]} ({counts[tag]:,})",
                label_visibility="collapsed",
                wrap=True,
                to=_filter(view, "finding"),
            )
    shown = [place for place, found in tags.items() if view.finding in (None, *found)]
    pages = max(1, ceil(len(shown) / _ON_A_PAGE))
    view.page = max(1, min(view.page, pages))
    for index, system in shown[_ON_A_PAGE * (view.page - 1) :][:_ON_A_PAGE]:
        with st.container(border=True, gap="xsmall"):
            _show_summary(batch, report, index, system)
    if pages > 1:
        # Another list gets another widget.
        key = f"batch-page-{batch.table_id}-{view.system}-{view.finding}-{pages}"
        st.pagination(
            pages,
            default=view.page,
            key=key,
            on_change=lambda: setattr(view, "page", st.session_state.get(key, view.page)),
        )


def open_row(batch: Batch, report: Report, index: int, system: str) -> None:
    """Our model's summary opens in Inspect, and the table's own in Compare, beside a model's."""
    comparison = report.comparison
    workspace.open_text(comparison.texts[index], next(iter(comparison.references[index]), ""))
    if model := report.models.get(system):
        workspace.open_inspect(Column(model, {}))
    else:
        beside = next(iter(batch.choices.models), DEFAULT_MODEL)
        workspace.open_pasted(comparison.rows[system][index].summary, beside)


def _filter(view: View, name: str) -> Binding:
    """A change goes back to the first page."""
    return Binding(name, getattr(view, name), lambda x: vars(view).update({name: x, "page": 1}))


def _tags(check: Check | None, figures: Mapping[str, float]) -> set[str]:
    """An empty summary has no check, and is doubtful all the same."""
    tags = {finding.kind for finding in check.findings} if check else {_UNCHECKED}
    return tags | {_DOUBTFUL} if figures.get("doubtful") else tags


def _show_summary(batch: Batch, report: Report, index: int, system: str) -> None:
    scored, opened = report.comparison.rows[system][index], batch.view.opened
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html(evidence.heading(report.row_name(index), system, scored.check), width="content")
        st.space("stretch")
        if scored.summary.strip():
            label_buttons(report, batch.labels, index, system)
    if not scored.check:
        why = evidence.paragraph(report.why_unchecked(index, system), "batch-note")
        st.html(evidence.paragraph(scored.summary) + why)
        return
    st.html(evidence.marked_summary(scored.check))
    place = index, system
    shows = Binding(
        f"evidence-{index}-{system}",
        place in opened,
        lambda is_on: opened.add(place) if is_on else opened.discard(place),
    )
    if not bound(st.toggle, "Evidence", to=shows):
        return
    kind = batch.view.finding if batch.view.finding in Check.KINDS else None
    st.html(evidence.evidence(scored.check, kind))
    if note := report.model_note(index, system):
        st.html(evidence.paragraph(note, "batch-note"))
    page = "Inspect" if system in report.models else "Compare"
    if st.button(f"Open in {page}", key=f"batch-go-{index}-{system}"):
        open_row(batch, report, index, system)
