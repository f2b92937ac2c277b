"""The What if page: change one thing, and see the summary before and after."""

from functools import partial
from typing import Any

import streamlit as st

from app import traces
from app.columns import Column
from app.components import inputs
from app.components.checks import Checks
from app.components.exports import export_buttons
from app.components.head_grid import head_grid
from app.components.lacking import is_ready, show_lack
from app.components.messages import literal, show_notes
from app.components.sections import choose_section
from app.components.trace_view import trace_view, view_of, word_picker
from app.computing.jobs import short_digest
from app.models import WRITER, catalogue, is_selector, is_served, only_extracts, title_of
from app.traces import Traced
from app.visitor import session
from app.what_if_outcome import scores_of, verdict
from app.widgets import bound

Change = dict[str, Any]  # arguments for explain; empty until the visitor has changed something

_UNITS = ["sentences", "words"]
_HEADS_OFF = "Switch heads off"
_OTHER_WORD, _OTHER_SENTENCE = "Pick another word", "Pick another sentence"
_GIVING_WORDS = ("Type a prefix", "Write the summary")


def show() -> None:
    inputs.model_and_search_inputs(with_article=True)
    work = session.current()
    column, text = work.column, choose_section([work.model])
    if not is_ready(work.model):
        return
    before = traces.traced(column, text)
    if before.trace.attention is None and not is_served(work.model):
        show_lack("attention")
        return
    name = _choose_experiment(before)
    if name in _GIVING_WORDS and is_selector(column.model):
        st.info(
            f"“{literal(title_of(column.model))}” only picks sentences, so this experiment runs "
            f"“{literal(title_of(WRITER))}” (`{WRITER}`) with its own settings, before and after.",
            icon=":material/info:",
        )
        column = Column(WRITER, {})
        before = traces.traced(column, text)
    checks = Checks()
    before = before._replace(trace=checks.on(before.trace))
    controls, results = st.columns([1, 2], gap="medium")
    with controls:
        change = _EXPERIMENTS[name](before)
    with results:
        _before_and_after(column, before, change, checks)
    checks.await_verdicts(results)


def _choose_experiment(before: Traced) -> str:
    work = session.current()
    if is_served(work.model):
        st.caption("A server shows nothing of its network, so only the article can be changed.")
        return "Edit the article"
    lacking = set() if before.trace.heads else {_HEADS_OFF}
    lacking.add(_OTHER_WORD if before.trace.decisions else _OTHER_SENTENCE)
    if only_extracts(work.model) and not before.trace.decisions:
        lacking.update([_OTHER_WORD, *_GIVING_WORDS])
        st.caption(
            "This model only picks sentences, so it cannot go on from your words or rate them."
        )
    offered = [name for name in _EXPERIMENTS if name not in lacking]
    if work.experiment in (_OTHER_WORD, _OTHER_SENTENCE):
        work.experiment = _OTHER_SENTENCE if before.trace.decisions else _OTHER_WORD
    if work.experiment not in offered:
        work.experiment = "Close the gate" if before.trace.gate_openness else "Hide words"
    experiment = session.choice("experiment")
    bound(st.segmented_control, "What if you…", offered, to=experiment, required=True)
    return work.experiment


def _close_gate(before: Traced) -> Change:
    if before.trace.decisions:
        st.caption(
            "A closed gate passes nothing of its word to the decoder: $g_j = 0$. The encoder "
            "still reads the word, and a sentence that is picked all the same is quoted whole. "
            "To rule a sentence out, hide it."
        )
    else:
        st.caption(
            "A closed gate blanks a word's state before the decoder reads it: $g_j = 0$. "
            "The word keeps its place, so attention can still land on it and the pointer can still "
            "copy it. To rule that out, hide it."
        )
    if before.trace.gate_of_ones:
        st.caption("This model learned no gate, so one of ones stands on its encoder's states.")
    elif before.trace.gate_openness is None:
        show_lack("gate")
        return {}
    return _picked(before, "close_gate")


def _hide(before: Traced) -> Change:
    if before.trace.decisions:
        st.caption(
            "A hidden word is blanked before the encoder, so the words around it read differently "
            "too. A wholly hidden sentence cannot be picked, and a partly hidden one is still "
            "quoted whole."
        )
    else:
        st.caption(
            "A hidden word gets no attention, $\\alpha_{t,j} = 0$, so it cannot be copied from "
            "there. Unlike a word behind a closed gate it is out of reach, though the encoder "
            "still read it and the model may generate it."
        )
    return _picked(before, "hide")


def _picked(before: Traced, argument: str) -> Change:
    """Draw the word picker for one experiment: `argument` is "close_gate" or "hide".

    Return the picked token positions of both experiments, by those names, since they apply
    together.
    """
    work, trace = session.current(), before.trace
    work.unit = work.unit if work.unit in _UNITS else _UNITS[0]
    # They are places in the text as this model reads it, and so outlive a change of settings.
    reading = short_digest((before.name, trace.text, trace.source_spans))
    clearings = work.views.get(reading, {}).get("clearings", 0)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = "Click, or use the arrow keys and Enter, to pick"
        bound(st.radio, label, _UNITS, to=session.choice("unit"), horizontal=True, width="stretch")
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
    picked = head_grid(before, "heads_off")
    return {"heads_off": tuple(sorted(picked))} if picked else {}


def _edit(before: Traced) -> Change:
    st.caption("Change a name or a number, or add a “not”, and see whether the summary follows.")
    text, own = before.trace.text, session.current().texts.text
    name = f"edited_{'whole' if text == own.article else own.section}"
    box = session.text_box(name, own.edits.get(name, text))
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
    return _branch(before)


def _other_sentence(before: Traced) -> Change:
    st.caption(
        "A sentence's score depends on those taken before it. Press one of the summary's, and then "
        "one of its rivals: the earlier steps stay, and the search goes on from there."
    )
    return _branch(before)


def _branch(before: Traced) -> Change:
    branch = view_of("branching", before.id).get("branch")
    pinned = branch[0] if branch else None
    trace_view(before.trace, before.id, "branching", ["branch"], panels=[], pinned=pinned)
    return {"prefix": before.trace.prefix_with(*branch)} if branch else {}


def _prefix(before: Traced) -> Change:
    st.caption("The model is made to write your words, $y_{1..t}$, and then searches for the rest.")
    text = bound(st.text_input, "The summary starts with", to=session.text_box("prefix"))
    return {"prefix": text} if text.strip() else {}


def _own_summary(before: Traced) -> Change:
    st.caption(
        "The model is made to write your summary, and says how likely it finds each word: "
        "$\\log P(y \\mid x) = \\sum_t \\log P(y_t \\mid y_{<t}, x)$."
    )
    text = bound(st.text_area, "Your summary", to=session.text_box("summary"), height=200)
    st.button("Score it", type="primary")  # takes the focus from the box, which sends the text
    if text.split() == before.trace.summary.split():  # it may have filled in unknown words
        return {"summary": tuple(before.trace.candidates[0].actions)}
    return {"summary": text} if text.strip() else {}


_EXPERIMENTS = {
    "Close the gate": _close_gate,
    "Hide words": _hide,
    _HEADS_OFF: _heads_off,
    "Edit the article": _edit,
    _OTHER_WORD: _other_word,
    _OTHER_SENTENCE: _other_sentence,
    "Type a prefix": _prefix,
    "Write the summary": _own_summary,
}


def _before_and_after(column: Column, before: Traced, change: Change, checks: Checks) -> None:
    run = partial(traces.traced, column, text=before.trace.text)
    after = run(**change) if change else None
    if after:
        after = after._replace(trace=checks.on(after.trace))
        st.markdown(verdict(before, after, lambda **change: run(**change).trace))
    else:
        st.markdown("Make a change, and the model decodes again.")
    left, right = st.columns(2, gap="medium")
    with left:
        _side("Before", before, after)
    if after:
        with right:
            _side("After", after, before)
            show_notes(tuple(note for note in after.trace.notes if note not in before.trace.notes))
            export_buttons(after.trace)


def _side(title: str, shown: Traced, other: Traced | None) -> None:
    st.markdown(f"**{title}** &nbsp; :gray[{scores_of(shown.trace)}]")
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
