"""The course's steps. Their words are in lessons.toml, for both the app and the static site."""

import json
import tomllib
from collections.abc import Callable
from functools import cache
from math import exp
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from summ_core.api import catalogue
from summ_core.api.summarizer import Summarizer
from summ_core.course.outline import outline
from summ_core.course.recorded import recorded_check
from summ_core.course.snapshots import read_snapshots
from summ_core.errors import SummscopeError
from summ_core.explain.trace import Trace
from summ_core.locations import CHECKPOINTS
from summ_core.metrics.rouge import rouge
from summ_core.schema import Schema
from summ_core.studies.analysis import Results
from summ_core.studies.results import RESULTS_FOLDER

Load = Callable[[str], Summarizer]


class Side(Schema):
    """This sets up one of the two summaries that a lesson compares: its model and display."""

    label: str
    model: str
    settings: dict[str, Any] = Field(default_factory=dict)
    summary: str | None = None  # given, where no model writes it
    panel: Literal["attention", "coverage", "candidates"] = "attention"
    pinned: int | None = None  # the summary word to start on; -1 is the last
    test: str = ""  # of the lesson's study, on which it has these settings


class Lesson(Schema):
    """A lesson is one step of the course. Get lessons from `summ_core.list_lessons`."""

    name: str
    title: str
    idea: str
    text: str
    reference: str = ""
    question: str
    choices: tuple[str, ...]
    answer: int  # an index into `choices`
    explanation: str  # of the example
    takeaway: str
    hint: str  # how to read the two sides
    sides: tuple[Side, Side]  # the failure, then its cure
    part: str = "summary"  # the one that the diagram lights
    opens_on: tuple[int, int] = (1, 0)  # the diagram's side, and a word that gives no answer away
    marks: Literal["invented", "unknown", "repeated", "differs"] | None = None
    figure: Literal["probability", "rouge"] | None = None  # shown above each summary
    shows_training: bool = False
    study: str = ""
    measured: str = ""  # a sentence, to be filled from the sides' rows in that study

    def run(self, own_text: str | None = None, load: Load = catalogue.load) -> dict[str, Any]:
        """Run the lesson's two models, and return their traces and display data as JSON values.

        `own_text` replaces the lesson's source text. In a lesson that supplies its own summaries
        rather than having models write them, it replaces the first summary instead.
        """
        if own_text is not None and not own_text.strip():
            raise SummscopeError("Write or paste something first.")
        text, sides = self.text, list(self.sides)
        if own_text is not None and sides[0].summary:
            sides[0] = sides[0].model_copy(update={"label": "Yours", "summary": own_text})
        elif own_text is not None:
            text = own_text
        traces = [load(x.model).explain(text, summary=x.summary, **x.settings) for x in sides]
        drawn: dict[str, Any] = {
            "sides": [
                {
                    "label": side.label,
                    "panel": side.panel,
                    "pinned": side.pinned and side.pinned % len(trace.summary_tokens),
                    "figure": self._figure_of(trace),
                    "trace": _as_drawn(trace, has_tree=self.part == "beam"),
                }
                for side, trace in zip(sides, traces, strict=True)
            ]
        }
        if own_text is None:
            has_network = traces[0].attention is not None
            drawn["outline"] = None if has_network else outline([self.part], self.title)
            drawn["measured"] = self._measured()
            drawn["training"] = read_snapshots().model_dump() if self.shows_training else None
        return drawn

    def _figure_of(self, trace: Trace) -> str:
        if self.figure == "rouge":
            return f"ROUGE-1: {rouge(trace.summary, self.reference).rouge1.f1:.0f} of 100"
        if self.figure == "probability":
            log_prob = trace.candidates[0].log_prob or 0
            return f"Probability: 1 in {exp(-log_prob):,.0f}"
        return ""

    def _measured(self) -> str:
        if not self.study:
            return self.measured
        before, after = (_rows_of(self.study, side.test)[side.model] for side in self.sides)
        return self.measured.format(before=before, after=after)


def list_lessons() -> list[Lesson]:
    """List the steps of the course, in order."""
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [Lesson(name=name, **entry) for name, entry in entries.items()]


@cache
def _rows_of(study: str, test: str) -> dict[str, dict[str, Any]]:
    """Return a shipped study's scores on `test`, by model.

    ROUGE-1 is the mean over seeds, as on the Methods page.
    """
    rows = Results(CHECKPOINTS / RESULTS_FOLDER / study).rows(test)
    return {x["model"]: x | {"rouge1": (x["rouge1_seeds"] or [x["rouge1"]])[0]} for x in rows}


def _as_drawn(trace: Trace, has_tree: bool) -> Any:
    """Convert a trace to JSON values for display, trimmed to be small and the same on every run.

    The beam search's tree is kept only if `has_tree`. The fact check is kept only if the lesson
    supplied the summary, rather than a model writing it, since each lesson teaches one idea.
    """
    recorded = recorded_check(trace.text, trace.summary)
    check = recorded.to_dict() if recorded else trace.check
    unseen = {"seconds": 0, "check": check if trace.what_if.summary else None}
    if not has_tree:
        unseen["tree"] = None
    values = trace.model_copy(update=unseen).to_json()
    return json.loads(values, parse_float=lambda number: round(float(number), 4))
