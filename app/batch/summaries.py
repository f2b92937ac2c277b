"""The summaries, worst first, each with its evidence and its label."""

from collections import Counter
from math import ceil

import streamlit as st

from app import workspace
from app.batch import evidence
from app.batch.report import LABELS, Report
from app.batch.state import Batch, bound
from app.columns import Column
from summ_core import DEFAULT_MODEL, Check

_ON_A_PAGE = 10
_DOUBTFUL, _UNCHECKED = "doubtful", "unchecked"
_FILTERS = {_DOUBTFUL: "Doubtful", **Check.KINDS, _UNCHECKED: "Not checked"}


def show_summaries(batch: Batch, report: Report) -> None:
    view, rows = batch.view, report.comparison.rows
    view.system = view.system if view.system in rows else None
    places = [*report.comparison.worst_first(), *report.unchecked()]
    tags = {(i, x): _tags(rows[x][i].check) for i, x in places if view.system in (None, x)}
    counts = Counter(tag for found in tags.values() for tag in found)
    view.finding = view.finding if view.finding in counts else None
    st.html(evidence.STYLE)
    with st.container(horizontal=True, vertical_alignment="center"):
        if report.systems[1:]:
            st.selectbox(
                "System",
                report.systems,
                index=None,
                placeholder="All systems",
                label_visibility="collapsed",
                width=220,
                **bound(view, "system", page=1),
            )
        if counts:
            st.pills(
                "Finding",
                [tag for tag in _FILTERS if tag in counts],
                format_func=lambda tag: f"{_FILTERS[tag]} ({counts[tag]:,})",
                label_visibility="collapsed",
                wrap=True,
                **bound(view, "finding", page=1),
            )
    shown = [place for place, found in tags.items() if view.finding in (None, *found)]
    pages = max(1, ceil(len(shown) / _ON_A_PAGE))
    view.page = min(view.page, pages)
    for index, system in shown[_ON_A_PAGE * (view.page - 1) :][:_ON_A_PAGE]:
        with st.container(border=True, gap="xsmall"):
            _show_summary(batch, report, index, system)
    if pages > 1:
        key = f"batch-page-{view.system}-{view.finding}-{pages}"  # a new list, a new widget
        st.pagination(
            pages,
            default=view.page,
            key=key,
            on_change=lambda: setattr(view, "page", st.session_state[key]),
        )


def open_row(batch: Batch, report: Report, index: int, system: str) -> None:
    """Our model's summary opens in Inspect, and the table's own in Compare, beside a model's."""
    comparison = report.comparison
    workspace.use_text(comparison.texts[index], next(iter(comparison.references[index]), ""))
    if model := report.models.get(system):
        workspace.open_inspect(Column(model, {}))
    else:
        beside = next(iter(batch.choices.models), DEFAULT_MODEL)
        workspace.open_pasted(comparison.rows[system][index].summary, beside)


def _tags(check: Check | None) -> set[str]:
    if not check:
        return {_UNCHECKED}
    return {*(finding.kind for finding in check.findings), *[_DOUBTFUL] * check.doubtful}


def _show_summary(batch: Batch, report: Report, index: int, system: str) -> None:
    scored, opened = report.comparison.rows[system][index], batch.view.opened
    label = report.label(batch.labels, index, system)
    heading = evidence.heading(report.row_name(index), system, scored.check, label)
    if not scored.check:
        why = evidence.paragraph(f"Not checked. {report.problem(index, system)}", "batch-note")
        st.html(heading + evidence.paragraph(scored.summary) + why)
        return
    st.html(heading + evidence.marked_summary(scored.check))
    place, key = (index, system), f"{index}-{system}"

    def toggle() -> None:
        (opened.add if st.session_state[f"batch-open-{key}"] else opened.discard)(place)

    def use_label() -> None:
        batch.labels[report.label_key(*place)] = st.session_state[f"batch-label-{key}"]

    st.session_state[f"batch-open-{key}"] = place in opened
    with st.expander("Evidence", key=f"batch-open-{key}", type="compact", on_change=toggle):
        if place not in opened:
            return
        kind = batch.view.finding if batch.view.finding in Check.KINDS else None
        note = report.model_note(index, system)
        st.html(evidence.evidence(scored.check, kind))
        if note:
            st.html(evidence.paragraph(note, "batch-note"))
        with st.container(horizontal=True, vertical_alignment="center"):
            st.session_state[f"batch-label-{key}"] = label
            st.caption("Your label", width="content")
            st.segmented_control(
                "Your label",
                LABELS,
                format_func=str.capitalize,
                key=f"batch-label-{key}",
                on_change=use_label,
                label_visibility="collapsed",
            )
            st.space("stretch")
            page = "Inspect" if system in report.models else "Compare"
            if st.button(f"Open in {page}", key=f"batch-go-{key}"):
                open_row(batch, report, index, system)
