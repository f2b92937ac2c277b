"""The core's view of a lesson, which also draws the static site, as Streamlit components."""

from pathlib import Path
from typing import Any

from app.components.scripts import draw_script
from app.visitor import session
from app.widgets import on_report
from summ_core import Lesson

_SCRIPT = Path(__file__).with_suffix(".js")


def lesson_view(lesson: Lesson, drawn: dict[str, Any]) -> bool:
    """Draw a lesson, and return whether the student has answered its question.

    `drawn` is the result of `lesson.run`, with the traces that the lesson shows.
    """
    answers = session.current().answers
    keep = on_report("lesson", "answer", answers.update)
    answer, visit = answers.get(lesson.name), session.visit().drawing
    data = {"lesson": lesson.model_dump(), "answer": answer, "drawn": drawn, "visit": visit}
    draw_script(_SCRIPT, "lesson", data, ["lesson"], on_answer_change=keep)
    return answer is not None


def sides_view(lesson: Lesson, drawn: dict[str, Any]) -> None:
    data = {"lesson": lesson.model_dump(), "drawn": drawn, "comparesOnly": True}
    draw_script(_SCRIPT, f"sides-{lesson.name}", data, ["lesson"])
