"""The Check page: anyone's summary, set against its text."""

from dataclasses import replace

import streamlit as st

from app import workspace
from app.components import text_inputs
from app.components.checks import Checks
from app.components.findings_view import findings_view
from app.components.messages import reporting_errors
from app.examples import ANSWERS
from app.jobs import finding_omissions
from app.texts import Texts
from app.widgets import bound

_BOX_HEIGHT = 180
_UNLABELLED = {"label_visibility": "collapsed"}  # so that the result begins on the first screen


def show() -> None:
    st.title("Check")
    st.markdown("See what any summary, an LLM's too, gets wrong and leaves out.")
    work = workspace.current()
    texts = work.texts
    text_inputs.text_buttons()
    left, right = st.columns(2, gap="medium")
    with left:
        box = workspace.text_box("source", work.article)
        bound(st.text_area, "Text", to=box, height=_BOX_HEIGHT, placeholder="Paste an English text")
        label = "The text's file"
        text_inputs.document_input(
            "source", label, texts.add_source, texts.text.notes, **_UNLABELLED
        )
    with right:
        _summary_input(texts)
    summary = texts.text.checked.summary
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Check it", type="primary")  # takes the focus from a box, which sends its text
        if texts.text.checked.set_aside:
            st.button("Bring back your summary", icon=":material/undo:", on_click=texts.bring_back)
        if work.example and summary == ANSWERS[work.example]:
            st.caption("This summary is made up, in an LLM's style, with planted errors.")
        text_inputs.own_text_note()
    with st.container(), reporting_errors():
        if work.article.strip() and summary.strip():
            _show_result(work.article, summary)
        else:
            lacking = "a summary of this text" if work.article.strip() else "the text"
            st.info(f"Paste {lacking} above, or open its file.", icon=":material/content_paste:")


def _summary_input(texts: Texts) -> None:
    bound(
        st.text_area,
        "Summary",
        to=workspace.text_box("checked", texts.text.checked.summary),
        height=_BOX_HEIGHT,
        placeholder="Paste a summary of it, in plain words or Markdown",
    )
    label, notes = "The summary's file", texts.text.checked.notes
    text_inputs.document_input("checked", label, texts.type_summary, notes, **_UNLABELLED)


def _show_result(text: str, summary: str) -> None:
    checks = Checks()
    check = checks.of(text, summary)
    status, view = st.container(key="if-any-status"), st.container()  # a spinner must not move it
    with reporting_errors():  # the check stands without them
        omissions = workspace.done(finding_omissions(text, summary), "Reading the text…")
        check = replace(check, omissions=omissions)
    with view:
        findings_view(check, "check")
    st.download_button(
        "Offline page",
        check.to_html,
        "summscope-check.html",
        "text/html",
        icon=":material/download:",
        on_click="ignore",
    )
    checks.await_verdicts(status, by_sentence=True)
