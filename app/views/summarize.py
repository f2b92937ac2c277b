"""The Summarize page."""

import streamlit as st

import summ_core
from app import workspace
from app.components import inputs
from app.components.lacking import is_ready
from app.components.marked_text import marked_text
from app.components.messages import reporting_errors, show_notes, show_warning
from app.components.model_card import model_card
from app.components.sections import offer_sections
from app.models import catalogue, get_model
from summ_core import Check, Summary, SummscopeError


def show() -> None:
    st.title("Summscope")
    st.caption("Paste a news article and see how a neural network summarizes it.")
    inputs.model_and_search_inputs()
    left, right = st.columns([3, 4], gap="large")
    with left:
        inputs.article_input(height=260)
        # Pressing it takes the focus from the text box, which is what sends the text.
        st.button("Summarize", type="primary", width="stretch")
        inputs.reference_input()
    with right:
        with reporting_errors():
            if is_ready(st.session_state.model):
                _show_result(st.session_state.article)
        model_card(catalogue()[st.session_state.model])


def _show_result(article: str) -> None:
    name, settings = st.session_state.model, workspace.search_settings()
    heading = st.container(horizontal=True, vertical_alignment="bottom")
    settings["by_section"] = offer_sections()
    with st.spinner("Summarizing…"):
        summary = workspace.remembered(
            ("summary", name, article, *settings.items()),
            lambda: get_model(name).summarize(article, **settings),
        )
    with heading:
        st.subheader("Summary", anchor=False)
        st.download_button(
            "Download",
            summary.text + "\n",
            "summary.txt",
            icon=":material/download:",
            type="tertiary",
            on_click="ignore",
        )
    check = workspace.remembered(("check", article, summary.text), lambda: _check(article, summary))
    word = marked_text(article, summary, check, can_inspect=bool(catalogue()[name].mechanisms))
    if word is not None:
        section = summary.words[word].section
        workspace.open_word(section, sum(x.section == section for x in summary.words[:word]))
    show_notes(summary.notes)
    if st.session_state.reference.strip():
        _show_rouge(summary, st.session_state.reference)


def _check(article: str, summary: Summary) -> Check | None:
    try:
        return summ_core.check(article, summary)
    except SummscopeError:  # the summary's notes say that it is not English
        return None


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
