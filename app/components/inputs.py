"""The controls for the article, the model and the search. Every page shows the same values."""

import streamlit as st

from app import workspace
from app.examples import EXAMPLES
from app.models import catalogue, title_of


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


def reference_input() -> None:
    st.text_area(
        "Reference summary (optional)",
        key="reference",
        height=110,
        placeholder="Write or paste a summary to score the model's against",
        on_change=workspace.use_own_text,
        persist_state="session",
    )


def model_and_search_inputs() -> None:
    model_column, length_column, beam_column = st.columns([3, 2, 2], gap="large")
    name = model_column.selectbox(
        "Model",
        list(catalogue()),
        format_func=title_of,
        key="model",
        on_change=workspace.use_model_settings,
        persist_state="session",
    )
    searches = catalogue()[name].search is not None
    length_column.slider(
        "Length in tokens",
        1,
        workspace.LONGEST_SUMMARY,
        key="length",
        help="The shortest and the longest summary allowed. Punctuation marks count too.",
        disabled=not searches,
        persist_state="session",
    )
    beam_column.slider(
        "Beam size",
        1,
        workspace.WIDEST_BEAM,
        key="beam_size",
        help="How many unfinished summaries the search keeps at each step. 1 is greedy search.",
        disabled=not searches,
        persist_state="session",
    )
