"""The Learn page."""

from typing import Any

import streamlit as st

from app.columns import Column
from app.components.lesson_view import lesson_view, sides_view
from app.components.messages import reporting_errors
from app.models import get_model
from app.visitor import session
from app.widgets import bound
from summ_core import Lesson, list_lessons

LESSONS = {lesson.name: lesson for lesson in list_lessons()}
_NAMES = list(LESSONS)
_WIDTH = 1200  # pixels; room for the diagram


def show() -> None:
    lesson = LESSONS.get(session.current().step, LESSONS[_NAMES[0]])
    open_step(lesson.name)
    with st.container(horizontal_alignment="center"), st.container(width=_WIDTH):
        bound(
            st.pills,
            "Step",
            _NAMES,
            format_func=_numbered,
            required=True,
            wrap=True,
            label_visibility="collapsed",
            to=session.choice("step"),
        )
        st.subheader(_numbered(lesson.name), anchor=False)
        with st.container(key="if-any-running"), st.spinner("Running the models…"):
            drawn = _run(lesson)
        with st.container():
            is_answered = lesson_view(lesson, drawn)
        if is_answered:
            with st.container():
                _show_ways_on(lesson)
                _show_own_text(lesson)
        else:
            st.empty()  # clears the last step's buttons


def _numbered(name: str) -> str:
    return f"{_NAMES.index(name) + 1}\\. {LESSONS[name].title}"


def open_step(name: str) -> None:
    session.current().step = name


def columns_of(lesson: Lesson) -> list[Column]:
    return [Column(side.model, dict(side.settings)) for side in lesson.sides]


def _run(lesson: Lesson, own_text: str | None = None) -> dict[str, Any]:
    key = ("lesson", lesson.name, own_text)
    return session.remembered(key, lambda: lesson.run(own_text, get_model))


def _show_ways_on(lesson: Lesson) -> None:
    later = _NAMES[_NAMES.index(lesson.name) + 1 :]
    if not later:
        st.markdown("**That is the course.** In short:")
        st.markdown("\n".join(f"1. {step.takeaway}" for step in LESSONS.values()))
    with st.container(horizontal=True):
        if later:
            label = f"Next: {LESSONS[later[0]].title}"
            st.button(label, type="primary", on_click=open_step, args=later[:1])
        elif st.button("Summarize a text", type="primary"):
            session.go_to("")
        if st.button("More methods", type="tertiary" if later else "secondary"):
            session.go_to("methods")


def _show_own_text(lesson: Lesson) -> None:
    work, is_summary = session.current(), lesson.sides[0].summary is not None
    name = f"lesson_{lesson.name.replace('-', '_')}"
    latest = work.texts.own.get(work.texts.last_own)
    text = work.typed.get(name, latest.article if latest and not is_summary else "")
    with st.expander("Try it on your own text", key=f"own-{lesson.name}"):
        bound(
            st.text_area,
            "Write a false summary that scores well" if is_summary else "Your text",
            to=session.text_box(name, text),
            placeholder=lesson.sides[0].summary or lesson.text,
        )
        label = "Score it" if is_summary else "Run both"
        st.button(label, on_click=work.switched_on.update, args=[{name: True}])
        if not work.switched_on.get(name):
            return
        with reporting_errors():
            sides_view(lesson, _run(lesson, text))
            if not is_summary and st.button("Look closer"):
                session.open_text(text, "")
                before, after = columns_of(lesson)
                if before == after:
                    session.open_inspect(after)
                session.open_compare([before, after])
