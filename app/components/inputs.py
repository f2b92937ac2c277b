"""The controls for the article, the model and the search. Every page shows the same values."""

from collections.abc import Callable

import streamlit as st

import summ_core
from app import workspace
from app.columns import LONGEST_SUMMARY, WIDEST_BEAM, Column, decoder_of
from app.components.decoders import decoder_controls, decoder_title
from app.components.messages import literal, show_warning
from app.components.switches import switches_popover
from app.examples import EXAMPLES
from app.models import catalogue, short_title
from app.studies import weakness_of
from app.turns import turn
from app.uploads import Reader
from summ_core import SummscopeError


def article_input(height: int) -> None:
    st.pills(
        "Try a fictional example, or paste your own text below",
        list(EXAMPLES),
        format_func=lambda name: EXAMPLES[name].title,
        key="example",
        on_change=workspace.use_example,
        persist_state="session",
    )
    st.text_area(
        "Article",
        key="article",
        height=height,
        placeholder="Paste an English news article",
        label_visibility="collapsed",
        on_change=workspace.use_own_text,
        persist_state="session",
    )
    key = f"upload-{st.session_state.get('uploads', 0)}"
    st.file_uploader(
        "Or open a file: text, Markdown, a saved web page, PDF or Word",
        key=key,
        on_change=_use_upload,
        args=[key],
    )
    if error := st.session_state.pop("upload_error", None):
        st.error(literal(error), icon=":material/error:")


def _use_upload(key: str) -> None:
    """A new key then empties the uploader, since the text has moved to its box."""
    state = st.session_state
    if not (file := state.get(key)):
        return
    state.uploads = state.get("uploads", 0) + 1
    try:
        with turn(), Reader() as reader:
            text = reader.read(summ_core.read_file, file.getvalue(), file.name)
        if not text.strip():
            raise SummscopeError(f"{file.name} holds no text.")
        workspace.use_text(text, "")
    except SummscopeError as error:
        state.upload_error = str(error)


def reference_input() -> None:
    st.text_area(
        "Reference summary (optional)",
        key="reference",
        height=110,
        placeholder="Write or paste a summary to score the model's against",
        on_change=workspace.use_own_text,
        persist_state="session",
    )


def article_popover(with_reference: bool = False) -> None:
    example = EXAMPLES.get(st.session_state.example)
    label = f"Article: {example.title if example else 'your own'}"
    with st.popover(label, icon=":material/article:", key="article-popover", width=230):
        article_input(height=260)
        if with_reference:
            reference_input()
        st.button("Use this text", type="primary")  # takes the focus, which sends the text


def model_picker(label: str, key: str, on_change: Callable[[], None]) -> str:
    names = list(catalogue())
    return st.selectbox(
        label, names, format_func=model_label, key=key, on_change=on_change, persist_state="session"
    )


def model_label(name: str) -> str:
    info = catalogue()[name]
    parts = ", ".join(map(short_title, info.mechanisms[1:])) or "attention alone"
    spelt_out = f" ({parts})" if info.title == name else ""
    return f"{info.task.capitalize()}s · {info.title}{spelt_out}"


def model_and_search_inputs(with_article: bool = False) -> None:
    widths = [1.7, 3.6, 1.7, 2.2] if with_article else [3, 1.8, 2.2]
    *first, model_column, length_column, beam_column = st.columns(
        widths, gap="medium", vertical_alignment="bottom"
    )
    if with_article:
        with first[0]:
            article_popover()
    with model_column.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        name = model_picker("Model", "model", workspace.use_model_settings)
        switches_popover()
    searches = catalogue()[name].search is not None
    length_column.slider(
        "Length in tokens",
        1,
        LONGEST_SUMMARY,
        key="length",
        help="The shortest and the longest summary allowed. Punctuation marks count too.",
        disabled=not searches,
        persist_state="session",
    )
    beam_row = beam_column.container(horizontal=True, vertical_alignment="bottom", wrap=False)
    beam_row.slider(
        "Beam size",
        1,
        WIDEST_BEAM,
        key="beam_size",
        help="How many unfinished summaries the search keeps at each step. 1 is greedy search.",
        disabled=not searches,
        persist_state="session",
    )
    decoding = st.session_state.decoding
    with beam_row.popover("Decoder", key="decoder", disabled=not searches):
        decoder_controls(decoding, name, "decoding")
    if decoding and searches:
        settings = ", ".join(Column(name, decoding).changes)
        st.caption(f"{decoder_title(decoder_of(decoding))}: {literal(settings)}")
    if weakness := weakness_of(name):
        show_warning(weakness)
