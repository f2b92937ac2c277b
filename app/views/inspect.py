"""The Inspect page."""

from functools import partial

import streamlit as st

from app import traces
from app.causes import causes_on_offer, with_causes
from app.columns import CONSTRAINT, Column
from app.components import inputs
from app.components.charts import show_charts
from app.components.checks import Checks
from app.components.exports import export_buttons
from app.components.head_grid import with_chosen_head
from app.components.lacking import is_ready, show_lack
from app.components.messages import reporting_errors, show_notes
from app.components.sections import choose_section
from app.components.trace_view import Acts, trace_view, view_of
from app.computing.jobs import short_digest
from app.explanations import default_method
from app.models import WRITER, catalogue
from app.repairs import both_modes, offers_repair, undo_button, verify
from app.studies import weakness_of
from app.variants import variant_options
from app.visitor import session
from summ_core import SummscopeError

_LIVE = ["request", "choose", "showHeads", "pickHead"]
_CAUSES = {"method": "contextcite", "seeksCauses": True}
_CONTRAST = {"method": "gradient", "instead": True}


def show() -> None:
    with st.container():  # a switch in the diagram must not move it, so it gives any warning itself
        inputs.model_and_search_inputs(with_article=True, warns=False)
    column = session.current().column
    text = choose_section([column.model])
    if is_ready(column.model):
        with st.container(key="if-any-wait"):  # if a spinner moved the diagram, it would start anew
            found = traces.traced(column, text)
        _inspect(column, found)


@st.fragment
@reporting_errors()
def _inspect(column: Column, unchanged: traces.Traced) -> None:
    visit = session.visit()
    # A switch in the diagram, or a repair, has changed the whole page.
    if unchanged.name != visit.work.model or column != visit.work.column:
        st.rerun()
    changes = f"changes-{short_digest((unchanged.name, unchanged.trace.text))}"
    viewer = st.container()  # a progress bar must not move it
    found, problem = _with_changes(unchanged, changes)
    word, visit.word_to_pin = visit.word_to_pin, None
    if word is not None and word < len(found.trace.summary_tokens):
        why = _CAUSES if causes_on_offer(found, {}) else _CONTRAST
        visit.work.keep_view("inspect", {"id": found.id, "pinned": word, **why})
    view = view_of("inspect", found.id)
    pinned, instead = view.get("pinned"), view.get("instead")
    method = view.get("method") or default_method(found.trace)
    found = traces.with_candidate(found, view.get("candidate", 0))
    found, grid = with_chosen_head(found, view, "heads")
    if "id" in view:  # a new trace is drawn first, and then asks for its saliency
        found = traces.with_saliency(with_causes(found, view), method, pinned, instead)
    checks = Checks()
    trace = checks.on(found.trace)
    asked = {"pinned": pinned, "method": method, "instead": instead}
    asked |= {"causes": causes_on_offer(found, view), "seeksCauses": view.pop("seeksCauses", False)}
    diagram = variant_options(found.name, visit.swapped_from)
    diagram |= {"before": unchanged.trace.summary, "problem": problem}
    diagram["warning"] = weakness_of(found.name)
    acts: Acts = {"change": partial(visit.work.keep_view, changes), "swap": _swap}
    if offers_repair(column):
        acts = {**acts, "repair": partial(verify, column)}
    with viewer:
        trace_view(trace, found.id, "inspect", _LIVE, acts, diagram=diagram, heads=grid, **asked)
    status = st.container(key="if-any-status")
    show_notes(trace.notes)
    if trace.overruled and st.button("Compare with the constraint off"):
        settings = visit.work.column.settings
        name = CONSTRAINT if trace.search.copy_constraint else "whole_phrases"
        session.open_compare([Column(found.name, settings | {name: x}) for x in (True, False)])
    if trace.repairs:
        with st.container(horizontal=True):
            undo_button(column)
            if st.button("Compare with verifying off"):
                session.open_compare(both_modes(column))
    if trace.decisions and st.button("Compare with a model that writes word by word"):
        session.open_compare([visit.work.column, Column(WRITER, {})])
    if trace.attention is None:
        show_lack("attention")
    else:
        st.subheader("Charts", anchor=False)
        show_charts(trace, pinned)
    export_buttons(trace, pinned, method)
    session.save("inspect")
    checks.await_verdicts(status)


def _with_changes(found: traces.Traced, key: str) -> tuple[traces.Traced, str | None]:
    """Decode again with the gates closed and the words hidden that the visitor set in the diagram.

    Those changes are read from the stored view state under `key`. Return the new trace and None. If
    the model refuses the changes, undo them, and return `found` and the model's reason.
    """
    work = session.current()
    asked = work.views.get(key, {})
    changes = {
        name: tuple(sorted(asked[name])) for name in ("close_gate", "hide") if asked.get(name)
    }
    if not changes:
        return found, None
    try:
        return traces.traced(work.column, found.trace.text, **changes), None
    except SummscopeError as error:
        del work.views[key]
        return found, str(error)


def _swap(model: str) -> None:
    if model in catalogue():
        session.visit().swapped_from = session.current().model
        session.use_model(model)
