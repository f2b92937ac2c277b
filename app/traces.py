"""A visitor's traces. Each is worked out once, so that changing a view never decodes again."""

from typing import TYPE_CHECKING, Any, NamedTuple

import streamlit as st

from app import workspace
from app.columns import PASTED, Column
from app.components.sections import text_in_view
from app.jobs import Job, explaining
from app.models import get_model
from app.turns import turn
from summ_core import Trace

if TYPE_CHECKING:  # it needs torch
    from summ_core import Heads


class Traced(NamedTuple):
    id: str  # the same for every candidate of one search
    name: str
    trace: Trace


def traced(column: Column, text: str | None = None, **what_if: Any) -> Traced:
    """By default, of the visitor's article, or the section of it that is in view."""
    if column.model == PASTED:  # a model with no network traces a given summary as it is
        return traced(Column("lead-3", {}), summary=column.summary)._replace(name=PASTED)
    job = explaining(column.model, text or text_in_view(), **column.changes, **what_if)
    return Traced(str(job.key), column.model, workspace.done(job, "Summarizing…"))


def with_candidate(found: Traced, candidate: int) -> Traced:
    if candidate == found.trace.candidate:
        return found
    trace = workspace.remembered(
        (found.id, candidate), lambda: get_model(found.name).replay(found.trace, candidate)
    )
    return found._replace(trace=trace)


def with_saliency(found: Traced, method: Any, word: int | None, instead: Any = None) -> Traced:
    """Adds this attribution, unless the trace shows it anyway or the model cannot give it.

    `instead` is an action to set `word` against, or True for its likeliest rival.
    """
    trace = found.trace
    in_trace = method in (None, "openness") or (method, word) == ("gate", None)
    if in_trace or trace.attention is None or (method == "gate" and not trace.gate_saliency):
        return found
    rival = None if word is None else trace.rival(word) if instead is True else instead
    job = Job(
        (found.id, trace.candidate, method, word, rival),
        lambda progress: get_model(found.name).attribute(
            trace, method, word, instead=rival, progress=progress
        ),
    )
    return found._replace(trace=trace.including(workspace.done(job, "Working out saliency…")))


def heads_of(found: Traced, grid: str) -> "Heads":
    """They are large, so only the last are kept for each `grid`."""
    kept, key = workspace.visit().heads, (found.id, found.trace.candidate)
    if grid not in kept or kept[grid][0] != key:
        with st.spinner("Working out the heads…"), turn():
            kept[grid] = key, get_model(found.name).heads(found.trace)
    return kept[grid][1]
