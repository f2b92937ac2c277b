"""Reading a long text by section."""

from contextlib import suppress
from textwrap import shorten

import streamlit as st

import summ_core
from app import workspace
from app.widgets import attribute, bound
from summ_core import SummscopeError

_MOST_SECTIONS = 100


def section_spans() -> list[tuple[int, int]]:
    article = workspace.current().article
    with suppress(SummscopeError):  # the page says why when it summarizes
        return workspace.remembered(
            ("sections", article), lambda: summ_core.split_sections(article)
        )
    return [(0, len(article))]


def offer_sections() -> bool:
    """Whether the visitor wants a text that is too long for a model to be taken by section."""
    count = len(section_spans())
    if count > _MOST_SECTIONS:
        st.caption(
            f"The app reads up to {_MOST_SECTIONS} sections, and this text has {count}. "
            "`summscope summarize --by-section` reads them all."
        )
    return 1 < count <= _MOST_SECTIONS and bound(
        st.toggle,
        f"Read all of it, in {count} sections",
        help="A model reads only the opening of a long text. This gives it one section at a time.",
        to=attribute(workspace.current().texts.text, "by_section"),
    )


def choose_section() -> None:
    text, spans = workspace.current().texts.text, section_spans()
    if len(spans) == 1:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if not offer_sections():
            return
        openings = [
            shorten(text.article[a : min(b, a + 200)], 90, placeholder="…") for a, b in spans
        ]
        text.section = text.section if text.section < len(spans) else 0
        bound(
            st.selectbox,
            "Section",
            range(len(spans)),
            format_func=lambda number: f"Section {number + 1}: {openings[number]}",
            label_visibility="collapsed",
            to=attribute(text, "section"),
        )


def text_in_view() -> str:
    """What the pages that look inside a model are about: the article, or its chosen section."""
    text, spans = workspace.current().texts.text, section_spans()
    is_divided = text.by_section and text.section < len(spans) <= _MOST_SECTIONS
    return text.article[slice(*spans[text.section])] if is_divided else text.article
