"""A column's search settings. The widgets show what is run, and change the column in place."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from app.columns import (
    CONSTRAINT,
    COUNTS,
    DECODERS,
    LIMITS,
    LONGEST_PROMPT,
    PROMPT,
    SELECTOR_DECODERS,
    SETTINGS,
    VERIFY,
    Column,
    decoder_of,
)
from app.models import METHODS, catalogue, is_selector, is_served, sentence_case
from app.visitor import session
from app.widgets import Binding, bound

_PLAIN = "beam"
_OWN_LENGTH = "The model's choice"
_FIRST_COUNTS, _LEAST_COUNTS = {"sentences": 3, "words": 60}, {"sentences": 1, "words": 10}


def search_controls(column: Column, key: str) -> None:
    if column.can_verify:
        _control(column, key, VERIFY)
    if is_selector(column.model):
        _selector_controls(column, key)
    elif is_served(column.model):
        _prompt(column, key)
        _decoder(column, key, ["nucleus"], plain="The likeliest word each time")
    else:
        _word_controls(column, key)


def _selector_controls(column: Column, key: str) -> None:
    def use_length(name: str) -> None:
        for count in COUNTS:
            column.settings.pop(count, None)
            if (value := _FIRST_COUNTS[count] if count == name else 0) != column.stored[count]:
                column.settings[count] = value

    length = next((name for name in COUNTS if _run(column)[name]), _OWN_LENGTH)
    bound(
        st.segmented_control,
        "Length",
        [_OWN_LENGTH, *COUNTS],
        to=Binding(f"{key}-length-by", length, use_length),
        format_func=sentence_case,
        required=True,
    )
    if length == _OWN_LENGTH:
        _limits(column, key)
    else:
        _control(column, key, length)
    _control(column, key, "beam_size")
    if _decoder(column, key, SELECTOR_DECODERS):
        st.caption("This model's steps are sentences, so read “sentence” for “word” here.")


def _prompt(column: Column, key: str) -> None:
    bound(
        st.text_area,
        "Prompt, with {text} where the article goes",
        to=session.text_box(f"{PROMPT}_{column.id}", _run(column)[PROMPT]),
        max_chars=LONGEST_PROMPT,
        width=420,
    )
    st.button("Use this prompt", key=f"{key}-use-prompt")  # takes the focus, which sends it


def _word_controls(column: Column, key: str) -> None:
    info, run = catalogue()[column.model], _run(column)
    if column.stored[PROMPT]:
        _prompt(column, key)
    if "pointer" in info.mechanisms:
        _control(column, key, CONSTRAINT)
        if column.stored["whole_phrases"] and not run[CONSTRAINT]:
            _control(column, key, "whole_phrases")
    if column.stored["target_length"]:
        _control(column, key, "target_length")
    _limits(column, key)
    _control(column, key, "beam_size")
    # The reverse model of MMI knows headlines alone.
    has_mmi = info.task == "headline" or decoder_of(column.usable) == "mmi"
    _decoder(column, key, [name for name in DECODERS if name != "mmi" or has_mmi])
    _control(column, key, "length_penalty")
    if not run[CONSTRAINT]:  # which leaves no repeat to block and no unknown word
        _control(column, key, "block_ngrams")
        _control(column, key, "unknown")


def _run(column: Column) -> dict[str, Any]:
    return column.stored | column.changes


def _control(column: Column, key: str, name: str) -> None:
    setting, settings = SETTINGS[name], column.settings
    value = setting.type(_run(column)[name])
    options: dict[str, Any] = {
        "to": Binding(f"{key}-{name}", value, lambda new: settings.update({name: new})),
        "help": None if name in COUNTS else setting.description,  # theirs speaks of a 0
    }
    if setting.slider:
        lowest, highest = _LEAST_COUNTS.get(name, setting.slider[0]), setting.slider[1]
        options |= {"min_value": min(lowest, value), "max_value": max(highest, value)}
        bound(st.slider, "At most this many words" if name == "words" else setting.title, **options)
    elif setting.choices:
        bound(st.segmented_control, setting.title, setting.choices, required=True, **options)
    else:
        bound(st.toggle, setting.title, **options)


def _limits(column: Column, key: str) -> None:
    def use(lengths: tuple[int, int]) -> None:
        column.settings.update(zip(LIMITS, lengths, strict=True))

    run = _run(column)
    bound(
        st.slider,
        "Length in tokens",
        to=Binding(f"{key}-length", tuple(run[name] for name in LIMITS), use),
        min_value=min(1, run["min_length"]),
        max_value=max(run["max_length"], *SETTINGS["max_length"].slider or ()),
        help="The minimum and the maximum length of the summary. Punctuation marks count too.",
    )


def _decoder(
    column: Column, key: str, offered: Sequence[str], plain: str = "Beam search"
) -> str | None:
    """Draw a chooser of the `offered` decoding methods, with the chosen method's settings.

    Return that method's name, or None for ordinary search, whose label in the chooser is `plain`.
    """
    chosen = decoder_of(column.usable)

    def use(decoder: str) -> None:
        if chosen:
            for name in DECODERS[chosen]:
                column.settings.pop(name, None)
        column.settings.update(DECODERS.get(decoder, {}))

    def title(decoder: str) -> str:
        return sentence_case(METHODS[decoder].title) if decoder in METHODS else plain

    decoder = Binding(f"{key}-decoder", chosen or _PLAIN, use)
    bound(st.selectbox, "Decoder", [_PLAIN, *offered], to=decoder, format_func=title)
    if chosen:
        st.caption(METHODS[chosen].problem)
        for name in DECODERS[chosen]:
            _control(column, key, name)
    return chosen
