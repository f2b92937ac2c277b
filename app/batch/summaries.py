"""The summaries, worst first, with filters."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

import streamlit as st

from app.batch.cards import show_cards
from app.batch.report import Report
from app.batch.state import Batch, View
from app.widgets import Binding, bound
from summ_core import Check

_DOUBTFUL, _NO_VERDICT, _UNCHECKED = "doubtful", "no verdict", "unchecked"
_FILTERS = {
    _DOUBTFUL: "Doubtful",
    **Check.KINDS,
    _NO_VERDICT: "No verdict",
    _UNCHECKED: "Not checked",
}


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
    page = Binding(f"{view.system}-{view.finding}", view.page, partial(setattr, view, "page"))
    show_cards(batch, report, shown, page)


def _filter(view: View, name: str) -> Binding:
    """Bind a widget to the filter `name` of `view`, so that a change also returns to page 1."""
    return Binding(name, getattr(view, name), lambda x: vars(view).update({name: x, "page": 1}))


def _tags(check: Check | None, figures: Mapping[str, float]) -> set[str]:
    """Return the names of the filters that a summary matches, given its check and its scores.

    `figures` holds the scores by metric. An empty summary counts as unchecked and doubtful.
    """
    tags = {finding.kind for finding in check.findings} if check else {_UNCHECKED}
    if check and not check.has_verdict:
        tags.add(_NO_VERDICT)
    return tags | {_DOUBTFUL} if figures.get("doubtful") else tags
