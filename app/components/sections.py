"""Reading a long text by section."""

from contextlib import suppress
from textwrap import shorten

import streamlit as st

import summ_core
from app import workspace
from summ_core import SummscopeError

_MOST_SECTIONS = 100


def section_spans() -> list[tuple[int, int]]:
    article = st.session_state.article
    with suppress(SummscopeError):  # the page says why when it summarizes
        return workspace.remembered(
            ("sections", article), lambda: summ_core.split_sections(article)
        )
    return [(0, len(article))]


def offer_sections() -> bool:
    """Whether the visitor wants a text that is too long for a model to be taken by section."""
    state, count = st.session_state, len(section_spans())
    if count == 1:
        return False
    if count > _MOST_SECTIONS:
        st.caption(
            f"The app reads up to {_MOST_SECTIONS} sections, and this text has {count}. "
            "`summscope summarize --by-section` reads them all."
        )
        return False
    state["by-section"] = state.by_section
    st.toggle(
        f"Read all of it, in {count} sections",
        key="by-section",
        help="A model reads only the opening of a long text. This gives it one section at a time.",
        on_change=lambda: state.update(by_section=state["by-section"]),
    )
    return state.by_section


def choose_section() -> None:
    """Sets `text_in_view`, which the pages that look inside a model are about."""
    state, spans = st.session_state, section_spans()
    state.text_in_view = state.article
    if len(spans) == 1:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if not offer_sections():
            return
        texts = [state.article[start:end] for start, end in spans]
        state["section-shown"] = state.section if state.section < len(spans) else 0
        number = st.selectbox(
            "Section",
            range(len(spans)),
            format_func=lambda n: (
                f"Section {n + 1}: {shorten(texts[n][:200], 90, placeholder='…')}"
            ),
            key="section-shown",
            label_visibility="collapsed",
            on_change=lambda: state.update(section=state["section-shown"]),
        )
    state.text_in_view = texts[number]
