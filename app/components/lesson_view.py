"""The core's view of a lesson, which also draws the static site, as Streamlit components."""

from typing import Any

from app.components.trace_view import viewer_component
from app.visitor import session
from app.widgets import on_report
from summ_core import Lesson


def lesson_view(lesson: Lesson, drawn: dict[str, Any]) -> bool:
    """Draw a lesson, and return whether the student has answered its question.

    `drawn` is the result of `lesson.run`, with the traces that the lesson shows.
    """
    answers = session.current().answers
    keep = on_report("lesson", "answer", answers.update)
    answer, visit = answers.get(lesson.name), session.visit().drawing
    data = {"lesson": lesson.model_dump(), "answer": answer, "drawn": drawn, "visit": visit}
    _component()(data=data, key="lesson", on_answer_change=keep)
    return answer is not None


def sides_view(lesson: Lesson, drawn: dict[str, Any]) -> None:
    data = {"lesson": lesson.model_dump(), "drawn": drawn, "comparesOnly": True}
    _component()(data=data, key=f"sides-{lesson.name}")


def _component() -> Any:
    return viewer_component("lesson_view", "lesson")
