"""A visitor's traces. Each is worked out once, so that changing a view never decodes again."""

from hashlib import sha256
from typing import Any, NamedTuple

import streamlit as st

from app import workspace
from app.columns import PASTED, Column
from app.components.sections import text_in_view
from app.models import get_model
from summ_core import Trace


class Traced(NamedTuple):
    id: str  # the same for every candidate of one search
    name: str
    trace: Trace


def traced(column: Column, **what_if: Any) -> Traced:
    """The visitor's article, or the section of it that is in view, through `explain`."""
    name, article, options = column.model, text_in_view(), column.changes | what_if
    if name == PASTED:  # a model with no network traces a given summary as it is
        return traced(Column("lead-3", {}), summary=column.summary)._replace(name=name)
    trace_id = sha256(repr((name, article, sorted(options.items()))).encode()).hexdigest()[:16]

    def explain() -> Trace:
        model = get_model(name)
        with st.spinner("Summarizing…"):
            return model.explain(article, **options)

    return Traced(trace_id, name, workspace.remembered(trace_id, explain))


def with_candidate(found: Traced, candidate: int) -> Traced:
    if candidate == found.trace.candidate:
        return found
    trace = workspace.remembered(
        (found.id, candidate), lambda: get_model(found.name).replay(found.trace, candidate)
    )
    return found._replace(trace=trace)


def with_saliency(found: Traced, method: Any, word: int | None) -> Traced:
    """Adds this attribution, unless the trace shows it anyway or the model cannot give it."""
    trace = found.trace
    in_trace = method in (None, "openness") or (method, word) == ("gate", None)
    if in_trace or trace.attention is None or (method == "gate" and not trace.gate_saliency):
        return found
    attribution = workspace.remembered(
        (found.id, trace.candidate, method, word),
        lambda: get_model(found.name).attribute(trace, method, word),
    )
    return found._replace(trace=trace.including(attribution))
