"""The Compare page."""

from typing import Any

import pandas as pd
import streamlit as st

import summ_core
from app import traces, workspace
from app.columns import DECODER_SETTINGS, FEWEST, MOST, SETTINGS, Column
from app.components import inputs
from app.components.charts import compared_charts, show_chart
from app.components.decoders import decoder_controls
from app.components.lacking import is_ready
from app.components.messages import literal, reporting_errors
from app.components.sections import choose_section
from app.components.trace_view import trace_view, view_of
from app.models import catalogue, title_of
from app.studies import weakness_of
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
        st.button(
            "Add a column", icon=":material/add:", on_click=_add, disabled=len(columns) >= MOST
        )

    choose_section()

    panel, method = _TINTS[tint]
    places = st.columns(len(columns), gap="medium")
    found: dict[int, Traced] = {}
    for number, place in enumerate(places):
        with place, reporting_errors():
            _controls(number)
            if is_ready(columns[number].model, key=str(number)):
                found[number] = _traced(number, method)
    if not found:
        return
    scales = {panel: max(_peak(each.trace, panel, method) for each in found.values())}
    for number, each in found.items():
        with places[number]:
            _show_column(number, each, found[min(found)], panel, method, scales)
    for number, (_, name, trace) in found.items():
        for title in compared_charts(trace, [other.trace for other in found.values()]):
            st.subheader(literal(f"{number + 1}. {title_of(name)}: {title}"), anchor=False)
            show_chart(trace, title, key=f"chart-{number}-{title}")
    _show_table({f"{n + 1}. {title_of(each.name)}": each.trace for n, each in found.items()})


def _add() -> None:
    columns = st.session_state.columns
    columns.append(Column(columns[0].model, {"beam_size": 1}))


def _controls(number: int) -> None:
    """The widgets mirror the list of columns, which is what outlives the page."""
    state = st.session_state
    column, prefix = state.columns[number], f"column-{number}"
    own = catalogue()[column.model].search

    def use_model() -> None:
        state.columns[number] = Column(state[f"{prefix}-model"], {})

    def use_setting(name: str) -> None:
        column.settings[name] = state[f"{prefix}-{name}"]
        if own and column.settings[name] == own[name]:
            del column.settings[name]

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        state[f"{prefix}-model"] = column.model
        inputs.model_picker(f"Model {number + 1}", f"{prefix}-model", use_model)
        with st.popover("Set", icon=":material/tune:", key=f"{prefix}-settings"):
            if own:
                decoder_controls(column.settings, column.model, prefix)
                for name in (name for name in SETTINGS if name not in DECODER_SETTINGS):
                    key, setting = f"{prefix}-{name}", SETTINGS[name]
                    state[key] = type(setting.lowest)((own | column.settings)[name])
                    about = summ_core.SEARCH_SETTINGS[name].description
                    st.slider(*setting, key=key, help=about, on_change=use_setting, args=[name])
            st.button(
                "Remove this column",
                key=f"{prefix}-remove",
                on_click=state.columns.pop,
                args=[number],
                disabled=len(state.columns) <= FEWEST,
            )
    weakness = weakness_of(column.model)
    changes = literal(", ".join(column.changes)) or "With its own settings"
    st.caption(
        changes + " · :orange[a weak model]" * bool(weakness), help=weakness and literal(weakness)
    )


def _traced(number: int, method: str | None) -> Traced:
    column = st.session_state.columns[number]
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
    attributed = [value for each in trace.attributions for value in each.values]
    return max(map(abs, (trace.gate_saliency if method == "gate" else attributed) or [0.0]))


def _show_column(
    number: int, own: Traced, first: Traced, panel: str, method: str | None, scales: dict[str, Any]
) -> None:
    trace_view(
        own.trace,
        own.id,
        f"compare-{number}",
        ["choose"],
        panels=[panel, "candidates"],
        card=False,
        aligned=True,
        brief=all(catalogue()[each.model].task == "headline" for each in st.session_state.columns),
        marks=True,
        against=None if own is first else first.trace.summary_tokens,
        scales=scales,
        method=method,
        fixedMethod=True,
    )
    if own.trace.notes:
        st.caption(literal(" ".join(own.trace.notes)))


def _show_table(by_title: dict[str, Trace]) -> None:
    st.subheader("In numbers", anchor=False)
    rows = {title: _figures(trace) for title, trace in by_title.items()}
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("Model")
    st.table(table.style.format(precision=1).format(precision=0, subset=["Words", "Time, ms"]))
    st.caption(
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
