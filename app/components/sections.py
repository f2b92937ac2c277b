"""Reading a long text by section."""

from collections.abc import Sequence
from contextlib import suppress
from textwrap import shorten

import streamlit as st

import summ_core
from app.lengths import MOST_TRACED, token_count
from app.models import is_selector
from app.visitor import session
from app.widgets import attribute, bound
from summ_core import SummscopeError

_MOST_SECTIONS = 100


def section_spans() -> list[tuple[int, int]]:
    article = session.current().article
    with suppress(SummscopeError):  # the page says why when it summarizes
        return session.remembered(("sections", article), lambda: summ_core.split_sections(article))
    return [(0, len(article))]


def offer_sections(models: Sequence[str]) -> bool:
    """Draw a toggle to summarize a long text section by section, and return whether it is on."""
    count = len(section_spans())
    if count > _MOST_SECTIONS:
        st.caption(
            f"The app takes up to {_MOST_SECTIONS} sections one by one, and this text has {count}. "
            "`summscope summarize --by-section` takes any number."
        )
    label = f"Read all of it, in {count} sections"
    about = "A model reads only the opening of a long text. This gives it one section at a time."
    if any(map(is_selector, models)):
        label = f"Take its {count} sections one by one"
        about = "A sentence selector reads the whole text anyway. This summarizes each section."
    by_section = attribute(session.current().texts.text, "by_section")
    return 1 < count <= _MOST_SECTIONS and bound(st.toggle, label, help=about, to=by_section)


def fits_a_trace(models: Sequence[str]) -> bool:
    """Say whether the article is short enough to trace with these models.

    A sentence selector's trace holds the whole article, and other models' only its opening.
    """
    if len(section_spans()) == 1 or not any(map(is_selector, models)):
        return True
    article = session.current().article
    return session.remembered(("tokens", article), lambda: token_count(article)) <= MOST_TRACED


def choose_section(models: Sequence[str]) -> str:
    """Let the visitor pick a section of a long article, and return it or the whole article."""
    text, spans = session.current().texts.text, section_spans()
    if len(spans) == 1:
        return text.article
    with st.container(horizontal=True, vertical_alignment="center"):
        if not fits_a_trace(models):
            st.caption(
                f"A selector's trace holds up to {MOST_TRACED:,} tokens, so this page shows one "
                "section of this text at a time. Summarize reads all of it."
            )
        elif not offer_sections(models):
            return text.article
        openings = [
            shorten(text.article[a : min(b, a + 200)], 90, placeholder="…") for a, b in spans
        ]
        text.section = text.section if 0 <= text.section < len(spans) else 0
        bound(
            st.selectbox,
            "Section",
            range(len(spans)),
            format_func=lambda number: f"Section {number + 1}: {openings[number]}",
            label_visibility="collapsed",
            to=attribute(text, "section"),
        )
    return text.article[slice(*spans[text.section])]
