"""All that the Batch page knows of one visitor. It outlives the page and its widgets."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import uuid4
from weakref import WeakValueDictionary

import streamlit as st

from app.batch.labels import Labels
from app.batch.report import Report
from app.computing.checker_queue import Order
from summ_core import DEFAULT_MODEL, Table

MOST_ROWS = 2000
EXAMPLES_ID = "examples"


class Upload(NamedTuple):
    name: str
    data: bytes


class Source(NamedTuple):
    files: list[Upload]  # with none, the table is the examples
    sheet: str | None = None


class Scores(dict[Any, Any]):
    """This is a dict of cached scores or verdicts that, unlike a plain dict, allows a `weakref`."""


@dataclass
class Choices:
    text_column: str | None = None
    reference_column: str | None = None
    is_reference_chosen: bool = False  # by the visitor, who is then not asked about it
    summary_columns: list[str] = field(default_factory=list)
    models: list[str] = field(default_factory=lambda: [DEFAULT_MODEL])
    extras: list[str] = field(default_factory=list)
    started: set[tuple[str, str]] = field(default_factory=set)  # the text column, and the model

    @property
    def started_models(self) -> list[str]:
        return [name for name in self.models if (self.text_column, name) in self.started]


@dataclass
class View:
    tab: str = "Worst first"
    finding: str | None = None
    system: str | None = None
    page: int = 1
    method: str = "gradient"
    tested: str | None = None
    baseline: str | None = None
    sample_size: int = 30
    sample_page: int = 1


@dataclass
class Parts:
    """This holds a table and its summaries as packed pieces, each sent once to browser storage."""

    packed: dict[str, str] = field(default_factory=dict)  # by digest
    sent: set[str] = field(default_factory=set)
    summaries: dict[str, list[Any]] = field(default_factory=dict)  # those that are packed


@dataclass
class Batch:
    id: str = field(default_factory=lambda: uuid4().hex)
    is_restored: bool = False
    runs: int = 0
    labels_heard: int = 0  # the number of the browser's last change
    warnings: list[str] = field(default_factory=list)  # of what the browser could not give back
    is_asked_to_forget: bool = False
    is_forgetting: bool = False

    unread: Source | None = None
    error: str | None = None  # why the last source could not be read
    source: Source = field(default_factory=lambda: Source([]))  # the browser keeps no files
    table: Table = field(default_factory=lambda: Table(""))
    table_id: str = ""
    parts: Parts = field(default_factory=Parts)

    choices: Choices = field(default_factory=Choices)
    view: View = field(default_factory=View)
    leaving_for: tuple[int, str] | None = None  # a callback cannot change the page
    # A run that a click has stopped goes on from these three.
    summaries: dict[str, list[Any]] = field(default_factory=dict)
    failures: dict[str, list[Any]] = field(default_factory=dict)  # of a server, that may pass
    scores: Scores = field(default_factory=Scores)
    verdicts: Scores = field(default_factory=Scores)  # by text and summary, as they come
    order: Order | None = None
    report: Report | None = None
    labels: Labels = field(default_factory=dict)  # of all tables

    def use_files(self, files: list[Upload]) -> None:
        self.unread = Source(files)

    def use_table(self, table: Table, table_id: str, parts: Parts, choices: Choices) -> None:
        self.stop_checking()
        scores = _open_scores().setdefault(table_id, Scores())
        self.verdicts = _open_scores().setdefault(f"{table_id} verdicts", Scores())
        self.table, self.table_id, self.parts, self.choices = table, table_id, parts, choices
        self.view, self.summaries, self.scores, self.report = View(), {}, scores, None
        self.failures = {}

    def stop_checking(self) -> None:
        if self.order:
            self.order.stop()
        self.order = None


@st.cache_resource(show_spinner=False)
def _open_scores() -> WeakValueDictionary[str, Scores]:
    """Return the server's cache of scores by table id, which lasts while a session uses them.

    A session lasts two minutes past a reload. Scores are not kept in the browser, where those from
    an old release of Summscope would pass for the current release's.
    """
    return WeakValueDictionary()


def current() -> Batch:
    batch: Batch = st.session_state.setdefault("batch", Batch())
    return batch
