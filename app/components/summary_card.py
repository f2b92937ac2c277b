"""A model's summary on the first screen, with what the check found and the way into the model."""

from contextlib import suppress
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from app.columns import Column
from app.components.checks import Checks
from app.components.marked_text import marked_summary
from app.components.messages import literal
from app.components.sections import fits_a_trace
from app.computing.jobs import summarizing
from app.models import catalogue, model_label, quotes
from app.repairs import offers_repair, undo_button, verify
from app.visitor import session
from summ_core import Summary, SummscopeError


def summary_card(
    column: Column, checks: Checks, by_section: bool = False, is_second: bool = False
) -> tuple[Summary, bool]:
    """Draw the summary by `column`'s model, and return it and whether it could be checked.

    `by_section` summarizes a long text a section at a time. `is_second` marks the page's second
    card, which contrasts with the first.
    """
    work, info = session.current(), catalogue()[column.model]
    is_quoted, place = quotes(info.name), "second" if is_second else "first"
    with st.container(key=f"card-{place}-{'quoted' if is_quoted else 'written'}", gap="xxsmall"):
        head = _show_head(column, is_second)
        settings = column.changes | ({"by_section": True} if by_section else {})
        with st.container(key=f"if-any-wait-{place}"):  # a spinner must not move the summary
            job = summarizing(info.name, work.article, **settings)
            summary, check = session.done(job, "Summarizing…"), None
            with suppress(SummscopeError):  # the summary's notes say that it is not English
                check = checks.of(work.article, summary.text)
        word = marked_summary(
            work.article,
            summary,
            check,
            f"marked-{place}",
            partial(verify, column),
            canRepair=offers_repair(column),
            quotes=is_quoted,
            isSecond=is_second,
            canInspect=bool(info.mechanisms or info.server)
            and (by_section or fits_a_trace([info.name])),
        )
        if summary.notes:
            st.caption(literal(" ".join(summary.notes)))
        if summary.repairs:
            with head:
                undo_button(column)
    if word is not None:
        section = work.texts.text.section = summary.words[word].section
        work.texts.text.by_section = by_section
        session.open_inspect(column, sum(x.section == section for x in summary.words[:word]))
    return summary, check is not None


def _show_head(column: Column, is_second: bool) -> DeltaGenerator:
    info = catalogue()[column.model]
    kind = "**Abstractive: written word by word**"
    if quotes(info.name):
        kind = "**Extractive: quoted from the text**"
    role = "for comparison" if is_second else "the model chosen above"
    head = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    with head:
        st.subheader(f"{kind} by “{literal(model_label(info.name))}”, {role}", anchor=False)
        if (info.mechanisms or info.server) and st.button(
            "Look inside",
            key=f"inside-{is_second}",
            type="primary",
            size="medium",
            icon=":material/arrow_forward:",
        ):
            session.open_inspect(column)
    return head
