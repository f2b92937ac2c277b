"""The Summarize page: one text, a summary that quotes it, and one that is written word by word."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import summ_core
from app.columns import Column
from app.components import inputs, text_inputs
from app.components.checks import Checks
from app.components.lacking import is_ready
from app.components.marked_text import marks_key, text_marks
from app.components.messages import literal, reporting_errors, show_warning
from app.components.model_card import model_card
from app.components.sections import offer_sections
from app.components.summary_card import summary_card
from app.models import catalogue, counterpart_of, is_selector, own_name, title_of
from app.visitor import session
from app.visitor.work import Work
from summ_core import DEFAULT_MODEL, Summary

_LARGE_MODEL = "facebook/bart-large-cnn"


def show() -> None:
    st.title("See how a neural network summarizes a text, and where it goes wrong", anchor=False)
    work = session.current()
    # Two rows, so that on a phone the summaries come straight after the text.
    (left, right), (more_inputs, more) = (st.columns(2, gap="medium") for _ in range(2))
    with left, st.container(key="desk", gap="xsmall"):
        text_inputs.text_buttons()
        marks_key()
        with st.container(key="text", gap=None):
            text_inputs.article_box()
            text_marks(work.article)
        # Pressing it takes the focus from the text box, which is what sends the text.
        st.button("Summarize", size="medium")
    with more_inputs:
        text_inputs.own_text_note()
        text_inputs.file_input()
        text_inputs.reference_input()
    about = more.container(key="if-any-more")
    with right, st.container(gap="xsmall"):
        with st.container(key="chooser", gap="xsmall"):
            inputs.model_and_search_inputs()
        with st.container(gap="xsmall"), reporting_errors():
            if is_ready(work.model):
                _show_results(work, about)
    with more:
        model_card(catalogue()[work.model])


def _show_results(work: Work, about: DeltaGenerator) -> None:
    """Draw the chosen model's summary, then a contrasting model's, extractive or abstractive.

    The first summary goes to the browser before the rest is computed.
    """
    info, checks = catalogue()[work.model], Checks()
    by_section = offer_sections([info.name])
    summary, can_check = summary_card(work.column, checks, by_section=by_section)
    is_shipped = info.card and not info.name.startswith(own_name(""))
    with st.container(key="if-any-warning"):
        if summary.unlike_news and is_shipped and not is_selector(info.name):
            _show_out_of_depth()
    with st.container(), reporting_errors():
        summary_card(Column(counterpart_of(info.name), {}), checks, is_second=True)
    status = st.container(key="if-any-status")
    with about:
        _show_more(summary, work.reference, can_check)
    checks.await_verdicts(status)


def _show_more(summary: Summary, reference: str, can_check: bool) -> None:
    st.subheader("More on the first summary", anchor=False)
    if reference.strip():
        _show_rouge(summary, reference)
    with st.container(horizontal=True):
        saved, icon = summary.text + "\n", ":material/download:"
        st.download_button("Summary", saved, "summary.txt", icon=icon, on_click="ignore")
        if can_check and st.button("See what it leaves out", icon=":material/fact_check:"):
            session.open_check(summary.text)


def _show_out_of_depth() -> None:
    title = title_of(DEFAULT_MODEL)
    show_warning(
        "This reads like a blog, a paper or notes. The model learned to write only from news, "
        f"which opens on its main point, so it may miss this text's. “{title}” also learned from "
        "other kinds of text, and reads all of it."
    )
    with st.container(horizontal=True):
        st.button(f"Switch to {literal(title)}", on_click=session.use_model, args=[DEFAULT_MODEL])
        if _LARGE_MODEL in catalogue():
            st.button("Switch to BART", on_click=session.use_model, args=[_LARGE_MODEL])


def _show_rouge(summary: Summary, reference: str) -> None:
    scores = summ_core.rouge("\n".join(summary.sentences), reference)
    measures = {
        "ROUGE-1": (scores.rouge1, "Words"),
        "ROUGE-2": (scores.rouge2, "Pairs of adjacent words"),
        "ROUGE-L": (scores.rougeL, "The longest runs in the same order (rougeLsum)"),
    }
    with st.container(horizontal=True):
        for label, (measure, what) in measures.items():
            explanation = (
                f"{what} shared with the reference, as F1 out of 100: precision "
                f"{measure.precision:.1f}, recall {measure.recall:.1f}."
            )
            st.metric(label, f"{measure.f1:.1f}", help=explanation)
    if scores.note:
        show_warning(scores.note)
