"""The pages, grouped into a few places, and the bar that leads to them from every page."""

from functools import partial
from importlib import import_module

import streamlit as st
from streamlit.navigation.page import StreamlitPage

# Each place's pages, by their paths. A place opens on its first.
_PLACES = {
    "Summarize": {"summarize": "Summarize"},
    "Check": {"check": "One summary", "batch": "Batch"},
    "Inspect": {"inspect": "The network", "what-if": "What if"},
    "Compare": {"compare": "Compare"},
    "Results": {"results": "Results"},
    "Learn": {"learn": "Course", "methods": "Methods"},
}
_FIRST = "summarize"


def navigate() -> StreamlitPage:
    """Draw the navigation bar, and return the page that the URL names."""
    pages = {path: _page(path) for paths in _PLACES.values() for path in paths}
    page = st.navigation(list(pages.values()), position="hidden")
    st.session_state.pages = pages
    here = page.url_path or _FIRST
    siblings = next(paths for paths in _PLACES.values() if here in paths)
    with st.container(key="bar", horizontal=True, vertical_alignment="center"):
        with st.container(key="places", horizontal=True, width="content", gap=None):
            for title, (first, *_) in _PLACES.items():
                st.page_link(pages[first], label=title)
        # The links stay as they are from page to page, so that no click falls between two.
        st.html(_marking(list(_PLACES.values()).index(siblings), list(siblings).index(here)))
        with st.container(key="if-any-siblings", horizontal=True, width="content", gap=None):
            if len(siblings) > 1:
                for path, title in siblings.items():
                    st.page_link(pages[path], label=title)
    return page


def _page(path: str) -> StreamlitPage:
    title = f"{path.replace('-', ' ').capitalize()} · Summscope"
    return st.Page(partial(_show, path), title=title, url_path=path, default=path == _FIRST)


def _show(path: str) -> None:
    """Import a page and show it. The late import saves the first page waiting for the others."""
    import_module(f"app.views.{path.replace('-', '_')}").show()


def _marking(place: int, sibling: int) -> str:
    return f"""<style>
    .st-key-places > :nth-child({place + 1}),
    .st-key-if-any-siblings > :nth-child({sibling + 1}) {{ --here: 1; }}
    </style>"""
