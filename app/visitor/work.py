"""All that a visitor has typed and chosen. Widgets, the URL and the tab's storage only show it."""

from dataclasses import dataclass, field
from typing import Any, Self

from pydantic import TypeAdapter

from app.columns import (
    LONGEST_PROMPT,
    PASTED,
    PROMPT,
    Column,
    read_columns,
    read_settings,
    within_limits,
)
from app.examples import EXAMPLES
from app.models import catalogue
from app.visitor.texts import Texts
from summ_core import DEFAULT_MODEL

_MOST_VIEWS = 60


@dataclass
class Work:
    texts: Texts = field(default_factory=Texts)
    column: Column = field(default_factory=lambda: Column(DEFAULT_MODEL, {}))
    columns: list[Column] = field(default_factory=lambda: read_columns([]))  # of Compare
    set_aside: list[Column] = field(default_factory=list)  # typed summaries that lost their column
    typed: dict[str, str] = field(default_factory=dict)  # in the boxes that belong to no text
    views: dict[str, dict[str, Any]] = field(default_factory=dict)  # the pinned word, closed gates…
    answers: dict[str, int] = field(default_factory=dict)  # by lesson
    switched_on: dict[str, bool] = field(default_factory=dict)
    study: str = ""
    test: str = ""
    step: str = ""
    tint: str = ""
    chart: str = ""
    experiment: str = ""
    unit: str = ""
    method_group: str = ""
    results_view: str = ""
    results_measure: str = ""
    results_pair: str = ""
    results_columns: list[str] = field(default_factory=lambda: ["Published"])

    @property
    def model(self) -> str:
        return self.column.model

    @model.setter
    def model(self, name: str) -> None:
        self.column.use_model(name)

    @property
    def example(self) -> str | None:
        return self.texts.in_view if self.texts.in_view in EXAMPLES else None

    @property
    def article(self) -> str:
        return self.texts.text.article

    @property
    def reference(self) -> str:
        return self.texts.text.reference

    def type_in(self, box: str, text: str) -> None:
        """Store `text` in the field of the work that the text box named `box` edits.

        A box's name stays the same from visit to visit.
        """
        kind, _, owner = box.partition("_")
        columns = {column.id: column for column in (self.column, *self.columns, *self.set_aside)}
        if box == "article":
            self.texts.write(text)
        elif box == "source":
            self.texts.write_source(text)
        elif box == "checked":
            self.texts.type_summary(text)
        elif box == "reference":
            self.texts.text.reference = text
        elif kind == "edited":
            self.texts.text.edits[box] = text
        elif kind not in (PASTED, PROMPT):
            self.typed[box] = text
        elif kind == PASTED and owner in columns:
            columns[owner].summary, columns[owner].is_typed = text, bool(text.strip())
        elif owner in columns and text.strip():
            columns[owner].settings[PROMPT] = text[:LONGEST_PROMPT]
        elif owner in columns:
            columns[owner].settings.pop(PROMPT, None)

    def use_columns(self, columns: list[Column]) -> None:
        """Replace Compare's columns, and set aside any summaries typed into the old ones."""
        self.set_aside += [column for column in self.columns if column.is_typed]
        self.columns = columns

    def keep_view(self, key: str, view: dict[str, Any]) -> None:
        self.views.pop(key, None)
        self.views[key] = view
        for oldest in list(self.views)[:-_MOST_VIEWS]:
            del self.views[oldest]

    def to_storage(self) -> Any:
        return _STORED.dump_python(self)

    @classmethod
    def from_storage(cls, stored: Any) -> tuple[Self, list[str]]:
        """Validate and rebuild stored work, and return it with the names of its missing models.

        The default model takes their place. `stored` comes from a browser, which may send anything.
        """
        work, gone = _STORED.validate_python(stored), []
        work.columns = within_limits(work.columns)
        for column in (work.column, *work.columns, *work.set_aside):
            column.settings = read_settings((x, str(y)) for x, y in column.settings.items())
            if column.model not in catalogue() and (
                column.model != PASTED or column is work.column
            ):
                gone.append(column.model)
                column.use_model(DEFAULT_MODEL)
        return work, gone


_STORED = TypeAdapter[Any](Work)
