"""A column's search settings. The widgets show what is run, and change the column in place."""

from typing import Any

import streamlit as st

from app.columns import CONSTRAINT, DECODERS, LONGEST_PROMPT, PROMPT, SETTINGS, Column, decoder_of
from app.models import METHODS, catalogue, sentence_case

_PLAIN = "beam"
_LENGTHS = ("min_length", "max_length")


def search_controls(column: Column, key: str) -> None:
    state, info, chosen = st.session_state, catalogue()[column.model], decoder_of(column.settings)
    run = column.stored | column.changes

    def use(changes: dict[str, Any]) -> None:
        column.settings.update(changes)

    def control(name: str) -> None:
        setting, state[f"{key}-{name}"] = SETTINGS[name], SETTINGS[name].type(run[name])
        options: dict[str, Any] = {"key": f"{key}-{name}", "help": setting.description}
        options["on_change"] = lambda: use({name: state[f"{key}-{name}"]})
        if setting.slider:
            lowest, highest = setting.slider
            value = setting.type(run[name])
            st.slider(setting.title, min(lowest, value), max(highest, value), **options)
        elif setting.choices:
            st.segmented_control(setting.title, setting.choices, required=True, **options)
        else:
            st.toggle(setting.title, **options)

    def use_decoder() -> None:
        for name in DECODERS[chosen] if chosen else ():
            column.settings.pop(name, None)
        use(DECODERS.get(state[f"{key}-decoder"], {}))

    def use_prompt() -> None:
        use({PROMPT: state[f"{key}-prompt"].strip() or column.stored[PROMPT]})

    if column.stored[PROMPT]:
        state[f"{key}-prompt"] = run[PROMPT]
        st.text_area(
            "Prompt, with {text} where the article goes",
            key=f"{key}-prompt",
            max_chars=LONGEST_PROMPT,
            on_change=use_prompt,
            width=420,
        )
        st.button("Use this prompt", key=f"{key}-use-prompt")  # takes the focus, which sends it
    if "pointer" in info.mechanisms:
        control(CONSTRAINT)
        if column.stored["whole_phrases"] and not run[CONSTRAINT]:
            control("whole_phrases")
    if column.stored["target_length"]:
        control("target_length")
    state[f"{key}-length"] = tuple(run[name] for name in _LENGTHS)
    st.slider(
        "Length in tokens",
        min(1, run["min_length"]),
        max(run["max_length"], *SETTINGS["max_length"].slider or ()),
        key=f"{key}-length",
        help="The minimum and the maximum length of the summary. Punctuation marks count too.",
        on_change=lambda: use(dict(zip(_LENGTHS, state[f"{key}-length"], strict=True))),
    )
    control("beam_size")
    # The reverse model of MMI knows headlines alone.
    offered = [x for x in DECODERS if x != "mmi" or info.task == "headline" or x == chosen]
    state[f"{key}-decoder"] = chosen or _PLAIN
    st.selectbox(
        "Decoder",
        [_PLAIN, *offered],
        format_func=_title,
        key=f"{key}-decoder",
        on_change=use_decoder,
    )
    if chosen:
        st.caption(METHODS[chosen].problem)
    # The constraint leaves no repeat to block and no unknown word.
    further = ["shortlist"] if run[CONSTRAINT] else ["block_ngrams", "unknown"]
    for name in [*DECODERS.get(chosen or "", ()), "length_penalty", *further]:
        control(name)


def _title(decoder: str) -> str:
    return sentence_case(METHODS[decoder].title) if decoder in METHODS else "Beam search"
