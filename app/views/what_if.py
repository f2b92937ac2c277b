"""The What if page: change one thing, and see the summary before and after."""

from math import exp
from typing import Any

import streamlit as st

from app import traces, workspace
from app.components import inputs
from app.components.exports import export_buttons
from app.components.heads import head_grid
from app.components.lacking import is_ready, show_lack
from app.components.messages import literal, show_notes
from app.components.sections import choose_section
from app.components.trace_view import trace_view, view_of, word_picker
from app.jobs import short_digest
from app.models import METHODS, catalogue
from app.traces import Traced
from app.widgets import bound
from summ_core import Trace

Change = dict[str, Any]  # arguments for explain; empty until the visitor has changed something

_UNITS = ["sentences", "words"]
_HEADS_OFF = "Switch heads off"
_GIVING_WORDS = ("Pick another word", "Type a prefix", "Write the summary")
_IMPOSSIBLE = -100  # the log-probability that a trace gives a word which the model rules out


def show() -> None:
    inputs.model_and_search_inputs(with_article=True)
    choose_section()
    work = workspace.current()
    if not is_ready(work.model):
        return
    before = _traced()
    if before.trace.attention is None:
        show_lack("attention")
        return
    offered = [name for name in _EXPERIMENTS if before.trace.heads or name != _HEADS_OFF]
    if _only_extracts(work.model):
        offered = [name for name in offered if name not in _GIVING_WORDS]
        st.caption(
            "This model only picks sentences, so it cannot go on from your words or rate them."
        )
    if work.experiment not in offered:
        work.experiment = "Close the gate" if before.trace.gate_openness else "Hide words"
    name = work.experiment
    experiment = workspace.choice("experiment")
    bound(st.segmented_control, "What if you…", offered, to=experiment, required=True)
    controls, results = st.columns([1, 2], gap="medium")
    with controls:
        change = _EXPERIMENTS[name](before)
    with results:
        _before_and_after(before, _traced(**change) if change else None)


def _only_extracts(model: str) -> bool:
    return any(METHODS[x].only_extracts for x in catalogue()[model].mechanisms if x in METHODS)


def _close_gate(before: Traced) -> Change:
    st.caption(
        "A closed gate blanks a word's state before the decoder reads it: $g_j = 0$. "
        "The word keeps its place, so attention can still land on it and the pointer can still "
        "copy it. To rule that out, hide it."
    )
    if before.trace.gate_openness is None:
        show_lack("gate")
        return {}
    return _picked(before, "close_gate")


def _hide(before: Traced) -> Change:
    st.caption(
        "A hidden word gets no attention, $\\alpha_{t,j} = 0$, so it cannot be copied from there. "
        "Unlike a word behind a closed gate it is out of reach, though the encoder still read it "
        "and the model may generate it."
    )
    return _picked(before, "hide")


def _picked(before: Traced, argument: str) -> Change:
    """Closed gates and hidden words are two selections, and both hold at once."""
    work, trace = workspace.current(), before.trace
    work.unit = work.unit if work.unit in _UNITS else _UNITS[0]
    # They are places in the text as this model reads it, and so outlive a change of settings.
    reading = short_digest((before.name, trace.text, trace.source_spans))
    clearings = work.views.get(reading, {}).get("clearings", 0)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = "Click, or use the arrow keys and Enter, to pick"
        bound(
            st.radio, label, _UNITS, to=workspace.choice("unit"), horizontal=True, width="stretch"
        )
        st.button(
            "Clear both", on_click=work.keep_view, args=[reading, {"clearings": clearings + 1}]
        )
    keys = {name: f"{name}-{reading}-{clearings}" for name in ("close_gate", "hide")}
    word_picker(trace, keys[argument], work.unit == "sentences")
    picked = {name: tuple(view_of(key, key).get("picked", ())) for name, key in keys.items()}
    st.caption(f"Gates closed: {len(picked['close_gate'])}. Words hidden: {len(picked['hide'])}.")
    return {name: places for name, places in picked.items() if places}


def _heads_off(before: Traced) -> Change:
    st.caption(
        "A head that is off reads nothing: its weights $\\alpha$ are all 0. Others often stand in "
        "for it, so try several."
    )
    picked = head_grid(before, "heads_off", several=True)
    return {"heads_off": tuple(sorted(picked))} if picked else {}


def _edit(before: Traced) -> Change:
    st.caption("Change a name or a number, or add a “not”, and see whether the summary follows.")
    text, own = before.trace.text, workspace.current().texts.text
    name = f"edited_{own.section if own.by_section else 'whole'}"
    box = workspace.text_box(name, own.edits.get(name, text))
    edited = bound(st.text_area, "The edited article", to=box, height=420)
    with st.container(horizontal=True):
        st.button("Summarize it", type="primary")  # takes the focus, which sends the text
        if name in own.edits and st.button("Start again from the article"):
            del own.edits[name]
            st.rerun()
    return {"text": edited} if edited.split() not in ([], text.split()) else {}


def _other_word(before: Traced) -> Change:
    st.caption(
        "Each word depends on those before it, $P(y_t \\mid y_{<t}, x)$, so one other choice can "
        "change all that follows."
    )
    branch = view_of("branching", before.id).get("branch")
    pinned = branch[0] if branch else None
    trace_view(before.trace, before.id, "branching", ["branch"], panels=[], pinned=pinned)
    return {"prefix": before.trace.prefix_with(*branch)} if branch else {}


def _prefix(before: Traced) -> Change:
    st.caption("The model is made to write your words, $y_{1..t}$, and then searches for the rest.")
    text = bound(st.text_input, "The summary starts with", to=workspace.text_box("prefix"))
    return {"prefix": text} if text.strip() else {}


def _own_summary(before: Traced) -> Change:
    st.caption(
        "The model is made to write your summary, and says how likely it finds each word: "
        "$\\log P(y \\mid x) = \\sum_t \\log P(y_t \\mid y_{<t}, x)$."
    )
    text = bound(st.text_area, "Your summary", to=workspace.text_box("summary"), height=200)
    st.button("Score it", type="primary")  # takes the focus from the box, which sends the text
    if text.split() == before.trace.summary.split():  # it may have filled in unknown words
        return {"summary": tuple(before.trace.candidates[0].actions)}
    return {"summary": text} if text.strip() else {}


_EXPERIMENTS = {
    "Close the gate": _close_gate,
    "Hide words": _hide,
    _HEADS_OFF: _heads_off,
    "Edit the article": _edit,
    "Pick another word": _other_word,
    "Type a prefix": _prefix,
    "Write the summary": _own_summary,
}


def _traced(**change: Any) -> Traced:
    return traces.traced(workspace.current().column, **change)


def _before_and_after(before: Traced, after: Traced | None) -> None:
    st.markdown(_verdict(before, after) if after else "Make a change, and the model decodes again.")
    left, right = st.columns(2, gap="medium")
    with left:
        _side("Before", before, after)
    if after:
        with right:
            _side("After", after, before)
            show_notes(tuple(note for note in after.trace.notes if note not in before.trace.notes))
            export_buttons(after.trace)


def _side(title: str, shown: Traced, other: Traced | None) -> None:
    best = shown.trace.candidates[0]
    scores = f"log P {best.log_prob:.2f} · score {best.score:.3f}"
    st.markdown(f"**{title}** &nbsp; :gray[{'impossible' if _ruled_out(shown.trace) else scores}]")
    against = [other.trace.summary_tokens] if other else []
    panels = ["attention", "saliency"] if shown.trace.gate_saliency else ["attention"]
    brief = catalogue()[shown.name].task == "headline"
    trace_view(
        shown.trace,
        shown.id,
        title.lower(),
        panels=panels,
        against=against,
        aligned=True,
        brief=brief,
    )


def _ruled_out(trace: Trace) -> str:
    scored = zip(trace.summary_tokens, trace.log_probs or [], strict=True)
    words = dict.fromkeys(word for word, log_prob in scored if log_prob == _IMPOSSIBLE)
    return literal(", ".join(f"“{word}”" for word in list(words)[:5]))


def _verdict(before: Traced, after: Traced) -> str:
    """For a change to the article: how the model now rates the summary that it first wrote."""
    what_if, first = after.trace.what_if, before.trace.candidates[0]
    same = "The summary is the same. " if after.trace.summary == before.trace.summary else ""
    if _only_extracts(before.name):
        return same or "The summary has changed."
    if words := _ruled_out(after.trace):
        return f"The new summary is **impossible** for the model: it cannot write {words} there."
    if what_if.prefix or what_if.summary is not None:
        mean = exp(sum(after.trace.log_probs or []) / len(after.trace.summary_tokens))
        return f"The new summary's words have a geometric mean probability of **{mean:.1%}**."
    if after.trace.text == before.trace.text:
        change = what_if.model_dump(include={"close_gate", "hide", "heads_off"})
        again = _traced(**change, summary=tuple(first.actions))
    else:  # a copy is named by its place in the text, so the summary goes by its words
        first = _traced(summary=first.summary).trace.candidates[0]
        again = _traced(text=after.trace.text, summary=first.summary)
    if words := _ruled_out(again.trace):
        return (
            f"The first summary has become **impossible**: the model can no longer write {words}."
        )
    return (
        f"{same}The first summary's log P goes from **{first.log_prob:.2f}** to "
        f"**{again.trace.candidates[0].log_prob:.2f}**."
    )
