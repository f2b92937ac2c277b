"""A column's search settings. The widgets show what is run, and change the column in place."""

from typing import Any

import streamlit as st

from app import workspace
from app.columns import CONSTRAINT, DECODERS, LONGEST_PROMPT, PROMPT, SETTINGS, Column, decoder_of
from app.models import METHODS, catalogue, sentence_case
from app.widgets import Binding, bound

_PLAIN = "beam"
_LENGTHS = ("min_length", "max_length")


def search_controls(column: Column, key: str) -> None:
    info, chosen = catalogue()[column.model], decoder_of(column.settings)
    run, settings = column.stored | column.changes, column.settings

    def control(name: str) -> None:
        setting = SETTINGS[name]
        value = setting.type(run[name])
        options: dict[str, Any] = {
            "to": Binding(f"{key}-{name}", value, lambda new: settings.update({name: new})),
            "help": setting.description,
        }
        if setting.slider:
            lowest, highest = setting.slider
            options |= {"min_value": min(lowest, value), "max_value": max(highest, value)}
            bound(st.slider, setting.title, **options)
        elif setting.choices:
            bound(st.segmented_control, setting.title, setting.choices, required=True, **options)
        else:
            bound(st.toggle, setting.title, **options)

    def use_lengths(lengths: tuple[int, int]) -> None:
        settings.update(zip(_LENGTHS, lengths, strict=True))

    def use_decoder(decoder: str) -> None:
        for name in DECODERS[chosen] if chosen else ():
            settings.pop(name, None)
        settings.update(DECODERS.get(decoder, {}))

    if column.stored[PROMPT]:
        bound(
            st.text_area,
            "Prompt, with {text} where the article goes",
            to=workspace.text_box(f"{PROMPT}_{column.id}", run[PROMPT]),
            max_chars=LONGEST_PROMPT,
            width=420,
        )
        st.button("Use this prompt", key=f"{key}-use-prompt")  # takes the focus, which sends it
    if "pointer" in info.mechanisms:
        control(CONSTRAINT)
        if column.stored["whole_phrases"] and not run[CONSTRAINT]:
            control("whole_phrases")
    if column.stored["target_length"]:
        control("target_length")
    bound(
        st.slider,
        "Length in tokens",
        to=Binding(f"{key}-length", tuple(run[name] for name in _LENGTHS), use_lengths),
        min_value=min(1, run["min_length"]),
        max_value=max(run["max_length"], *SETTINGS["max_length"].slider or ()),
        help="The minimum and the maximum length of the summary. Punctuation marks count too.",
    )
    control("beam_size")
    # The reverse model of MMI knows headlines alone.
    offered = [x for x in DECODERS if x != "mmi" or info.task == "headline" or x == chosen]
    decoder = Binding(f"{key}-decoder", chosen or _PLAIN, use_decoder)
    bound(st.selectbox, "Decoder", [_PLAIN, *offered], to=decoder, format_func=_title)
    if chosen:
        st.caption(METHODS[chosen].problem)
    # The constraint leaves no repeat to block and no unknown word.
    further = ["shortlist"] if run[CONSTRAINT] else ["block_ngrams", "unknown"]
    for name in [*DECODERS.get(chosen or "", ()), "length_penalty", *further]:
        control(name)


def _title(decoder: str) -> str:
    return sentence_case(METHODS[decoder].title) if decoder in METHODS else "Beam search"
