"""Choosing a decoder, and its settings."""

from typing import Any

import streamlit as st

from app.columns import CONSTRAINT, DECODERS, SETTINGS, decoder_of
from app.models import METHODS, catalogue, sentence_case
from summ_core import SEARCH_SETTINGS

_PLAIN = "beam"


def decoder_controls(settings: dict[str, Any], model: str, key: str) -> None:
    """The widgets mirror `settings`, and change it in place."""
    state, chosen = st.session_state, decoder_of(settings)
    # The reverse model of MMI knows headlines alone.
    offered = [x for x in DECODERS if x != "mmi" or catalogue()[model].task == "headline"]

    def use_decoder() -> None:
        for name in DECODERS[chosen] if chosen else ():
            settings.pop(name, None)
        settings.update(DECODERS.get(state[f"{key}-decoder"], {}))

    def use_setting(name: str) -> None:
        settings[name] = state[f"{key}-{name}"]

    if "pointer" in (info := catalogue()[model]).mechanisms:
        title, about, *_ = SEARCH_SETTINGS[CONSTRAINT]
        state[f"{key}-{CONSTRAINT}"] = ((info.search or {}) | settings).get(CONSTRAINT, False)
        st.toggle(
            title, key=f"{key}-{CONSTRAINT}", help=about, on_change=use_setting, args=[CONSTRAINT]
        )
    state[f"{key}-decoder"] = chosen or _PLAIN
    st.selectbox(
        "Decoder",
        list(dict.fromkeys([_PLAIN, *offered, chosen or _PLAIN])),
        format_func=decoder_title,
        key=f"{key}-decoder",
        on_change=use_decoder,
    )
    if chosen:
        st.caption(METHODS[chosen].problem)
        for name, default in DECODERS[chosen].items():
            state[f"{key}-{name}"] = type(SETTINGS[name].lowest)(settings.get(name, default))
            st.slider(*SETTINGS[name], key=f"{key}-{name}", on_change=use_setting, args=[name])


def decoder_title(name: str | None) -> str:
    return sentence_case(METHODS[name].title) if name in METHODS else "Beam search"
