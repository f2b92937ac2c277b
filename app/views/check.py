"""The Check page: anyone's summary, set against its text."""

from dataclasses import replace
from functools import partial

import streamlit as st

from app.components import text_inputs
from app.components.checks import Checks
from app.components.findings_view import findings_view
from app.components.messages import reporting_errors
from app.computing.jobs import finding_omissions
from app.examples import ANSWERS
from app.repairs import repair_checked
from app.visitor import session
from app.visitor.texts import Texts
from app.visitor.work import Work
from app.widgets import bound

_BOX_HEIGHT = 170


def show() -> None:
    st.title("Check what any summary gets wrong and leaves out, an LLM's too", anchor=False)
    work = session.current()
    left, right = st.columns([3, 5], gap="medium")
    with left, st.container(gap="xsmall"):
        _inputs(work)
    summary = work.texts.text.checked.summary
    with right, reporting_errors():
        if work.article.strip() and summary.strip():
            _show_result(work.article, summary)
        else:
            lacking = "a summary of this text" if work.article.strip() else "the text"
            st.info(f"Paste {lacking}, or open its file.", icon=":material/content_paste:")


def _inputs(work: Work) -> None:
    texts = work.texts
    text_inputs.text_buttons()
    box = session.text_box("source", work.article)
    bound(st.text_area, "Text", to=box, height=_BOX_HEIGHT, placeholder="Paste an English text")
    _summary_input(texts)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Check it", type="primary")  # takes the focus from a box, which sends its text
        if texts.text.checked.set_aside:
            st.button("Bring back your summary", icon=":material/undo:", on_click=texts.bring_back)
        if work.example and texts.text.checked.summary == ANSWERS[work.example]:
            st.caption("A made-up summary, with planted errors.")
    text_inputs.own_text_note()
    text_inputs.document_input("source", "the text's file", texts.add_source, texts.text.notes)
    notes = texts.text.checked.notes
    text_inputs.document_input("checked", "the summary's file", texts.type_summary, notes)


def _summary_input(texts: Texts) -> None:
    bound(
        st.text_area,
        "Summary",
        to=session.text_box("checked", texts.text.checked.summary),
        height=_BOX_HEIGHT,
        placeholder="Paste a summary of it, in plain words or Markdown",
    )


def _show_result(text: str, summary: str) -> None:
    checks = Checks()
    check = checks.of(text, summary)
    status, view = st.container(key="if-any-status"), st.container()
    with status, reporting_errors():  # the check stands without them
        label = "Rating the text's sentences…"
        omissions = session.done(finding_omissions(text, summary), label)
        check = replace(check, omissions=omissions)
    with view:
        findings_view(check, "check", repair=partial(repair_checked, summary))
    st.download_button(
        "Offline page",
        check.to_html,
        "summscope-check.html",
        "text/html",
        icon=":material/download:",
        on_click="ignore",
    )
    checks.await_verdicts(status, by_sentence=True)
