"""The Compare page."""

from math import nan
from typing import Any

import pandas as pd
import streamlit as st

import summ_core
from app import traces, workspace
from app.columns import CONSTRAINT, MOST, PASTED, Column
from app.components import inputs
from app.components.charts import compared_charts, show_chart
from app.components.column_controls import column_controls, column_title
from app.components.lacking import is_ready
from app.components.messages import literal, reporting_errors
from app.components.sections import choose_section
from app.components.trace_view import trace_view, view_of
from app.models import catalogue, title_of
from app.traces import Traced
from summ_core import Trace

_TINTS = {
    "Attention": ("attention", None),
    "Coverage": ("coverage", None),
    "Gate saliency": ("saliency", "gate"),
    "Integrated gradients": ("saliency", "integrated-gradients"),
    "Occlusion": ("saliency", "occlusion"),
}


def show() -> None:
    columns: list[Column] = st.session_state.columns
    with st.container(horizontal=True, vertical_alignment="bottom"):
        inputs.article_popover(with_reference=True)
        tint = st.segmented_control(
            "Tint the article by",
            list(_TINTS),
            default="Attention",
            required=True,
            key="tint",
            persist_state="session",
        )
        st.space("stretch")
        is_full, pasted = len(columns) >= MOST, Column(PASTED, {})
        st.button(
            "Paste a summary",
            icon=":material/content_paste:",
            on_click=_add,
            args=[pasted],
            disabled=is_full,
        )
        st.button("Add a column", icon=":material/add:", on_click=_add, disabled=is_full)

    choose_section()

    panel, method = _TINTS[tint]
    places = st.columns(len(columns), gap="medium")
    found: dict[int, Traced] = {}
    for number, place in enumerate(places):
        with place, reporting_errors():
            column_controls(number)
            model, _, summary = columns[number]
            if summary.strip() if model == PASTED else is_ready(model, key=str(number)):
                found[number] = _traced(number, method)
    if not found:
        return
    scales = {panel: max(_peak(x.trace, panel, method) for x in found.values())}
    for number, traced in found.items():
        with places[number]:
            _show_column(number, traced, found[min(found)], panel, method, scales)
    for number, (_, name, trace) in found.items():
        for title in compared_charts(trace, [other.trace for other in found.values()]):
            st.subheader(literal(f"{number + 1}. {title_of(name)}: {title}"), anchor=False)
            show_chart(trace, title, key=f"chart-{number}-{title}")
    _show_table({f"{n + 1}. {column_title(x.name)}": x.trace for n, x in found.items()})


def _add(column: Column | None = None) -> None:
    """By default, the first model again: without its copy constraint, or else greedy."""
    columns = st.session_state.columns
    model = next((x.model for x in columns if x.model != PASTED), summ_core.DEFAULT_MODEL)
    is_constrained = (catalogue()[model].search or {}).get(CONSTRAINT)
    if len(columns) < MOST:
        columns.append(
            column or Column(model, {CONSTRAINT: False} if is_constrained else {"beam_size": 1})
        )


def _traced(number: int, method: str | None) -> Traced:
    column = st.session_state.columns[number]
    if column.model == PASTED:  # a model with no network traces a given summary as it is
        return traces.traced("lead-3", summary=column.summary)._replace(name=PASTED)
    found = traces.traced(column.model, **column.settings)
    found = traces.with_candidate(found, view_of(f"compare-{number}", found.id).get("candidate", 0))
    with st.spinner("Working out saliency…"):
        return traces.with_saliency(found, method, None)


def _peak(trace: Trace, panel: str, method: str | None) -> float:
    rows = trace.attention or [[0.0]]
    if panel == "attention":
        return max(map(max, rows))
    if panel == "coverage":
        return max(map(sum, zip(*rows, strict=True)))
    attributed = [value for found in trace.attributions for value in found.values]
    return max(map(abs, (trace.gate_saliency if method == "gate" else attributed) or [0.0]))


def _show_column(
    number: int,
    traced: Traced,
    first: Traced,
    panel: str,
    method: str | None,
    scales: dict[str, Any],
) -> None:
    trace_view(
        traced.trace,
        traced.id,
        f"compare-{number}",
        ["choose"],
        panels=[panel, "candidates"],
        card=False,
        aligned=True,
        brief=all(
            x.model != PASTED and catalogue()[x.model].task == "headline"
            for x in st.session_state.columns
        ),
        marks=True,
        against=None if traced is first else first.trace.summary_tokens,
        scales=scales,
        method=method,
        fixedMethod=True,
    )
    if traced.trace.notes:
        st.caption(literal(" ".join(traced.trace.notes)))


def _show_table(by_title: dict[str, Trace]) -> None:
    st.subheader("In numbers", anchor=False)
    rows = {title: _figures(trace) for title, trace in by_title.items()}
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("Model")
    style = table.style.format(precision=1).format(precision=0, subset=["Words", "Time, ms"])
    st.table(style.format(precision=2, subset=["Support"], na_rep=""))
    st.caption(
        "Support is the check's score, from 0 to 1. "
        "A copied word stands beside the same neighbour as in the article. A novel n-gram is "
        "nowhere in it. Repetition counts the runs of three words that a summary has had already. "
        "Differences are marked against the first column."
    )
    with st.container(horizontal=True):
        st.download_button(
            "Table", table.to_csv(), "comparison.csv", icon=":material/download:", on_click="ignore"
        )


def _figures(trace: Trace) -> dict[str, float]:
    statistics = trace.statistics
    novel = enumerate(statistics.novel_ngrams, start=1)
    figures = {
        "Support": trace.check["score"] if trace.check else nan,
        "Words": statistics.words,
        "Copied, %": 100 * statistics.copy_rate,
        **{f"Novel {size}-grams, %": 100 * share for size, share in novel},
        "Repetition, %": 100 * statistics.repetition,
        "Time, ms": 1000 * trace.seconds,
    }
    reference = st.session_state.reference
    if reference.strip() and st.session_state.text_in_view == st.session_state.article:
        scores = workspace.remembered(
            ("rouge", trace.summary, reference), lambda: summ_core.rouge(trace.summary, reference)
        )
        figures |= {f"ROUGE-{n}": getattr(scores, f"rouge{n}").f1 for n in "12L"}
    return figures
