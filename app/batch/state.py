"""All that the Batch page knows of one visitor. It outlives the page and its widgets."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import streamlit as st

from app.batch.report import Labels, Report, Request
from summ_core import DEFAULT_MODEL, Table


class Upload(NamedTuple):
    name: str
    data: bytes


@dataclass
class Choices:
    text_column: str | None = None
    reference_column: str | None = None
    guessed_reference: str | None = None  # the column follows the models while it is this one
    summary_columns: list[str] = field(default_factory=list)
    models: list[str] = field(default_factory=lambda: [DEFAULT_MODEL])
    extras: list[str] = field(default_factory=list)


@dataclass
class View:
    tab: str = "Worst first"
    finding: str | None = None
    system: str | None = None
    page: int = 1
    opened: set[tuple[int, str]] = field(default_factory=set)
    leaving_for: tuple[int, str] | None = None  # a callback cannot change the page
    tested: str | None = None
    baseline: str | None = None


@dataclass
class Batch:
    files: list[Upload] = field(default_factory=list)  # with none, the table is the examples
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    table: Table | None = None  # None until the files are read
    error: str | None = None  # why they cannot be
    choices: Choices = field(default_factory=Choices)
    view: View = field(default_factory=View)
    started: set[tuple[str, str]] = field(default_factory=set)  # the text column, and the model
    # A run that a click has stopped goes on from these two.
    summaries: dict[str, list[Any]] = field(default_factory=dict)
    scores: dict[Hashable, Any] = field(default_factory=dict)
    report: Report | None = None
    labels: Labels = field(default_factory=dict)

    def request(self) -> Request:
        """The choices on show, less the models that have not been started."""
        choices = self.choices
        return Request(
            choices.text_column,
            choices.reference_column,
            tuple(choices.summary_columns),
            tuple(name for name in choices.models if (choices.text_column, name) in self.started),
            tuple(choices.extras),
        )

    def use_files(self, files: list[Upload]) -> None:
        self.files, self.sheets, self.sheet = files, [], None
        self.forget_table()

    def forget_table(self) -> None:
        """The labels stay, so that a wrong upload costs none of them."""
        self.table = self.error = self.report = None
        self.view, self.started, self.summaries, self.scores = View(), set(), {}, {}


def current() -> Batch:
    batch: Batch = st.session_state.setdefault("batch", Batch())
    return batch


def bound(owner: object, name: str, **resets: Any) -> dict[str, Any]:
    """A widget's arguments that tie it to a field. A change also sets the fields in `resets`."""
    key = f"batch-{name}"
    st.session_state[key] = getattr(owner, name)
    return {
        "key": key,
        "on_change": lambda: vars(owner).update(resets, **{name: st.session_state[key]}),
    }
