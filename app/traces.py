"""A visitor's traces. Each is worked out once, so that changing a view never decodes again."""

from typing import TYPE_CHECKING, Any, NamedTuple

import streamlit as st

from app.columns import PASTED, Column
from app.computing.cpu_queue import turn
from app.computing.jobs import Job, explaining
from app.lengths import MOST_FOR_SALIENCY
from app.models import get_model
from app.visitor import session
from summ_core import Trace

if TYPE_CHECKING:  # it needs torch
    from summ_core import Heads


class Traced(NamedTuple):
    id: str  # the same for every candidate of one search
    name: str
    trace: Trace


def traced(column: Column, text: str, **what_if: Any) -> Traced:
    if column.model == PASTED:  # a model with no network traces a given summary as it is
        return traced(Column("lead-3", {}), text, summary=column.summary)._replace(name=PASTED)
    job = explaining(column.model, text, **column.changes, **what_if)
    return Traced(str(job.key), column.model, session.done(job, "Summarizing…"))


def with_candidate(found: Traced, candidate: int) -> Traced:
    if candidate == found.trace.candidate:
        return found
    trace = session.remembered(
        (found.id, candidate), lambda: get_model(found.name).replay(found.trace, candidate)
    )
    return found._replace(trace=trace)


def with_saliency(found: Traced, method: Any, word: int | None, instead: Any = None) -> Traced:
    """Return `found` with the attribution by `method` added.

    It explains the summary word at index `word`, or with None the whole summary. Nothing is added
    if the trace already shows that attribution or the model cannot give it. `instead` is an action
    (an output choice) to contrast the word with, or True for the word's likeliest rival.
    """
    trace = found.trace
    if method in (None, "openness", "contextcite") or trace.attention is None:
        return found
    if method == "gate" and not trace.gate_of_ones and (word is None or not trace.gate_saliency):
        return found
    if method != "gate" and is_too_long_for_saliency(trace):
        note = (
            f"The app works out this saliency for up to {MOST_FOR_SALIENCY:,} tokens, and the text "
            f"has {len(trace.source_tokens):,}. Choose gate saliency, or take it by section."
        )
        return found._replace(trace=trace.model_copy(update={"notes": (note, *trace.notes)}))
    rival = None if word is None else trace.rival(word) if instead is True else instead
    job = Job(
        (found.id, trace.candidate, method, word, rival),
        lambda progress: get_model(found.name).attribute(
            trace, method, word, instead=rival, progress=progress
        ),
    )
    return found._replace(trace=trace.including(session.done(job, "Working out saliency…")))


def is_too_long_for_saliency(trace: Trace) -> bool:
    return bool(trace.decisions) and len(trace.source_tokens) > MOST_FOR_SALIENCY


def heads_of(found: Traced, grid: str) -> "Heads":
    """Return a trace's attention heads, for the grid of heads whose widget key is `grid`.

    The heads are large, so only the latest trace's are cached for each grid.
    """
    kept, key = session.visit().heads, (found.id, found.trace.candidate)
    if grid not in kept or kept[grid][0] != key:
        with st.spinner("Working out the heads…"), turn():
            kept[grid] = key, get_model(found.name).heads(found.trace)
    return kept[grid][1]
