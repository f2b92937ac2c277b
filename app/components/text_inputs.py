"""The controls for the article and its reference. Every page shows the same values."""

from collections.abc import Callable
from textwrap import shorten
from typing import Any

import streamlit as st

import summ_core
from app.components.messages import literal, show_notes
from app.computing.cpu_queue import turn
from app.examples import EXAMPLES, OFFERED
from app.uploads import Reader
from app.visitor import session
from app.visitor.texts import MOST_OWN, OPENED, Texts
from app.widgets import bound
from summ_core import SummscopeError

_OPENING = 24  # characters of a text that name it
_Take = Callable[[str, tuple[str, ...]], None]


def text_buttons() -> None:
    texts = session.current().texts
    st.caption("Try a fictional example, paste over it, or open a file below")
    # Buttons hold no value, so a paste that adds one replaces none of the others under the pointer.
    with st.container(horizontal=True, gap="xsmall"):
        for name, title in _titles(texts).items():
            st.button(
                title,
                key=f"show-{name}",
                type="primary" if name == texts.in_view else "secondary",
                size="medium",
                on_click=session.show_text,
                args=[name],
            )


def article_box(**look: Any) -> None:
    bound(
        st.text_area,
        "Article",
        to=session.text_box("article", session.current().article),
        placeholder="Paste an English text",
        label_visibility="collapsed",
        **look,
    )


def own_text_note() -> None:
    texts = session.current().texts
    with st.container(horizontal=True, vertical_alignment="center", key="if-any-own-text"):
        if texts.is_own:
            st.caption(f"This tab keeps your last {MOST_OWN} texts. No link holds any of them.")
            # With a key for each text, a double click cannot forget the next one too.
            key = f"forget-{texts.in_view}"
            st.button("Forget this text", key=key, type="tertiary", on_click=texts.forget)


def _titles(texts: Texts) -> dict[str, str]:
    seen = [name for name in EXAMPLES if name == texts.in_view or name in texts.by_name]
    titles = {name: EXAMPLES[name].title for name in (*OFFERED, *seen)}
    if OPENED in texts.by_name:
        titles[OPENED] = f"Opened: {_opening(texts.by_name[OPENED].article)}"
    return titles | {name: f"Your text: {_opening(x.article)}" for name, x in texts.own.items()}


def _opening(article: str) -> str:
    start = article.strip()[: 2 * _OPENING]
    words = shorten(start, _OPENING, placeholder="…")
    return literal(words if words != "…" else f"{start[:_OPENING]}…") or "empty"


def file_input() -> None:
    texts = session.current().texts

    def take(text: str, notes: tuple[str, ...]) -> None:
        texts.add(text)
        texts.text.notes = notes

    document_input("article", "a file", take, texts.text.notes)


def document_input(name: str, what: str, take: _Take, notes: tuple[str, ...]) -> None:
    """Draw an uploader for one document, which its label calls `what`.

    `name` tells this uploader from others in the session's state. On an upload, `take` is called
    with the file's text and the file reader's remarks on it. The caller passes those remarks back
    as `notes`, to be shown under the uploader.
    """
    key = f"upload-{name}-{st.session_state.get(f'uploads_{name}', 0)}"
    label = f"Or open {what}: text, Markdown, a saved web page, PDF, Word, subtitles or mail"
    st.file_uploader(label, key=key, on_change=_use_upload, args=[key, name, take])
    if error := st.session_state.pop(f"upload_error_{name}", None):
        st.error(literal(error), icon=":material/error:")
    else:
        show_notes(notes)


def _use_upload(key: str, name: str, take: _Take) -> None:
    """Read the file in the uploader widget `key`, and pass its text and notes to `take`.

    The uploader is then emptied by giving it a new key. `name` is as in `document_input`.
    """
    state = st.session_state
    if not (file := state.get(key)):
        return
    state[f"uploads_{name}"] = state.get(f"uploads_{name}", 0) + 1
    try:
        with turn(), Reader() as reader:
            text, notes = reader.read(summ_core.read_file_with_notes, file.getvalue(), file.name)
        if not text.strip():
            raise SummscopeError(f"{file.name} holds no text.")
        take(text, tuple(notes))
    except SummscopeError as error:
        state[f"upload_error_{name}"] = str(error)


def reference_input() -> None:
    bound(
        st.text_area,
        "Reference summary (optional)",
        to=session.text_box("reference", session.current().reference),
        height=110,
        placeholder="Write or paste a summary to score the model's against",
    )


def article_popover(with_reference: bool = False) -> None:
    texts = session.current().texts
    title = "your own" if texts.is_own else _titles(texts)[texts.in_view].removeprefix("Opened: ")
    with st.popover(
        f"Article: {title}", icon=":material/article:", key="article-popover", width=230
    ):
        text_buttons()
        article_box(height=260)
        st.button("Use this text", type="primary")  # takes the focus, which sends the text
        own_text_note()
        file_input()
        if with_reference:
            reference_input()
    with st.container(width="content", key="if-any-way-back"):
        if texts.last_own and not texts.is_own:
            st.button(
                "Back to your text",
                icon=":material/undo:",
                on_click=session.show_text,
                args=[texts.last_own],
            )
