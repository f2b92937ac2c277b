"""The Inspect page."""

import streamlit as st

from app import traces, workspace
from app.columns import CONSTRAINT, Column
from app.components import inputs
from app.components.charts import show_charts
from app.components.exports import export_buttons
from app.components.lacking import is_ready, show_lack
from app.components.messages import reporting_errors, show_notes
from app.components.sections import choose_section
from app.components.trace_view import trace_view, view_of


def show() -> None:
    inputs.model_and_search_inputs(with_article=True)
    choose_section()
    if is_ready(st.session_state.model):
        _inspect(traces.traced(st.session_state.model, **workspace.search_settings()))


@st.fragment
@reporting_errors()
def _inspect(found: traces.Traced) -> None:
    if (word := st.session_state.pop("word_to_pin", None)) is not None:
        pinned = word if word < len(found.trace.summary_tokens) else None
        st.session_state.views["inspect"] = {"id": found.id, "pinned": pinned, "method": None}
    view = view_of("inspect", found.id)
    pinned, method = view.get("pinned"), view["method"]
    found = traces.with_candidate(found, view.get("candidate", 0))
    trace = traces.with_saliency(found, method, pinned).trace
    trace_view(trace, found.id, "inspect", ["request", "choose"], pinned=pinned, method=method)
    show_notes(trace.notes)
    if (
        trace.search.copy_constraint
        and trace.attention
        and st.button("Compare with the constraint off")
    ):
        settings = workspace.changed_settings()
        workspace.open_compare(
            [Column(found.name, settings | {CONSTRAINT: on}) for on in (True, False)]
        )
    if trace.attention is None:
        show_lack("attention")
    else:
        st.subheader("Charts", anchor=False)
        show_charts(trace, pinned)
    export_buttons(trace)
