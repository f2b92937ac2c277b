"""The Summarize page."""

from contextlib import suppress

import streamlit as st

import summ_core
from app import workspace
from app.components import inputs, text_inputs
from app.components.checks import Checks
from app.components.lacking import is_ready
from app.components.marked_text import marked_text
from app.components.messages import literal, reporting_errors, show_notes, show_warning
from app.components.model_card import model_card
from app.components.sections import fits_a_trace, offer_sections
from app.jobs import summarizing
from app.models import catalogue, is_selector, own_name, title_of
from app.work import Work
from summ_core import DEFAULT_MODEL, Summary, SummscopeError

_LARGE_MODEL = "facebook/bart-large-cnn"


def show() -> None:
    st.title("Summscope")
    st.markdown("See how a neural network summarizes a text, and where it goes wrong.")
    if pages := st.session_state.get("pages"):
        with st.container(horizontal=True):
            course, check = "New here? Take the five-minute course", "Check an LLM's summary"
            st.page_link(pages["learn"], label=course, icon=":material/school:")
            st.page_link(pages["check"], label=check, icon=":material/fact_check:")
    work = workspace.current()
    left, right = st.columns([3, 4], gap="large")
    with left:
        text_inputs.article_input(height=300)
        # Pressing it takes the focus from the text box, which is what sends the text.
        st.button("Summarize", width="stretch")
        text_inputs.own_text_note()
        text_inputs.file_input()
        text_inputs.reference_input()
    with right:
        inputs.model_and_search_inputs()
        with reporting_errors():
            if is_ready(work.model):
                _show_result(work)
        model_card(catalogue()[work.model])


def _show_result(work: Work) -> None:
    article, info = work.article, catalogue()[work.model]
    by_section = offer_sections([info.name])
    settings = work.column.changes | ({"by_section": True} if by_section else {})
    summary = workspace.done(summarizing(info.name, article, **settings), "Summarizing…")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "**Point at a word** of the summary to see where it came from.", width="stretch"
        )
        if info.mechanisms and st.button(
            "Look inside the model", type="primary", icon=":material/arrow_forward:"
        ):
            workspace.open_inspect(work.column)
    checks, check = Checks(), None
    with suppress(SummscopeError):  # the summary's notes say that it is not English
        check = checks.of(article, summary.text)
    is_traced_alike = bool(info.mechanisms) and (by_section or fits_a_trace([info.name]))
    word = marked_text(article, summary, check, can_inspect=is_traced_alike)
    if word is not None:
        section = work.texts.text.section = summary.words[word].section
        workspace.open_inspect(work.column, sum(x.section == section for x in summary.words[:word]))
    status = st.container(key="if-any-status")
    show_notes(summary.notes)
    is_shipped = info.card and not info.name.startswith(own_name(""))
    if summary.unlike_news and is_shipped and not is_selector(info.name):
        _show_out_of_depth()
    if work.reference.strip():
        _show_rouge(summary, work.reference)
    with st.container(horizontal=True):
        saved, icon = summary.text + "\n", ":material/download:"
        st.download_button("Summary", saved, "summary.txt", icon=icon, on_click="ignore")
        if check and st.button("See what it leaves out", icon=":material/fact_check:"):
            workspace.open_check(summary.text)
    checks.await_verdicts(status)


def _show_out_of_depth() -> None:
    title = title_of(DEFAULT_MODEL)
    show_warning(
        "This reads like a blog, a paper or notes. The model learned to write only from news, "
        f"which opens on its main point, so it may miss this text's. “{title}” also learned from "
        "other kinds of text, and reads all of it."
    )
    with st.container(horizontal=True):
        st.button(f"Switch to {literal(title)}", on_click=workspace.use_model, args=[DEFAULT_MODEL])
        if _LARGE_MODEL in catalogue():
            st.button("Switch to BART", on_click=workspace.use_model, args=[_LARGE_MODEL])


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
