"""The texts that a visitor has before them: the examples, their own, and one from another page."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from uuid import uuid4

from app.examples import ANSWERS, EXAMPLES

MOST_OWN = 5
OPENED = "opened"  # names the text that another page handed over, such as a row of a table

_OWN = "own-"
_SHARED_BY_AN_EDIT = 0.75  # of the shorter version's pairs of words


@dataclass(frozen=True)
class Checked:
    """This holds the Check page's summary of a text, and those that the visitor typed earlier."""

    summary: str = ""
    is_typed: bool = False  # by the visitor, and not an example's or a model's
    set_aside: tuple[str, ...] = ()  # typed ones, whose place another took
    notes: tuple[str, ...] = ()  # from reading its file, such as what was left out

    @property
    def typed(self) -> tuple[str, ...]:
        return (self.summary,) if self.is_typed else ()


@dataclass
class Text:
    """This holds an article, with all that the visitor has typed and chosen about it."""

    article: str
    reference: str = ""
    by_section: bool = False
    section: int = 0
    notes: tuple[str, ...] = ()  # from reading its file, such as what was left out
    edits: dict[str, str] = field(default_factory=dict)  # What if's copies, by their boxes' names
    checked: Checked = Checked()


@dataclass
class Texts:
    """This holds a visitor's texts and which is in view; switching keeps each one's edits."""

    in_view: str = next(iter(EXAMPLES))
    last_own: str = ""
    by_name: dict[str, Text] = field(default_factory=dict)

    @property
    def text(self) -> Text:
        if self.in_view not in self.by_name:
            self.in_view = self.in_view if self.in_view in EXAMPLES else Texts.in_view
            example = EXAMPLES[self.in_view]
            new = Text(example.text, example.reference, checked=Checked(ANSWERS[self.in_view]))
            self.by_name.setdefault(self.in_view, new)
        return self.by_name[self.in_view]

    @property
    def own(self) -> dict[str, Text]:
        return {name: text for name, text in self.by_name.items() if name.startswith(_OWN)}

    @property
    def is_own(self) -> bool:
        return self.in_view in self.own

    def show(self, name: str) -> None:
        if name != self.in_view and (name in EXAMPLES or name in self.by_name):
            old = self.text
            if self.is_own and not (old.article + old.reference + old.checked.summary).strip():
                self.forget()
            self.in_view = name
            if self.is_own:
                self.last_own = name

    def forget(self) -> None:
        """Drop the text in view, and show the visitor's latest other text, or else an example."""
        self.by_name.pop(self.in_view, None)
        self.last_own = next(reversed(self.own), "")
        self.in_view = self.last_own or Texts.in_view

    def open(self, article: str, reference: str) -> None:
        """Put in view an article from another page, to be read whole and not by section."""
        name = self._own_name_of(article)
        if not name or reference not in ("", self.by_name[name].reference):
            name, self.by_name[OPENED] = OPENED, Text(article, reference)
        self.show(name)
        self.text.by_section = False

    def write(self, article: str) -> None:
        """Store `article` as an edit of the text in view if similar, or else as a new text."""
        old = self.text
        if article == old.article:
            return
        if not _is_edit(old.article, article):
            self.add(article)
        elif self.is_own:
            old.article = article
        else:
            self._keep(replace(old, article=article, edits=dict(old.edits)))

    def add(self, article: str) -> None:
        """Add an article as the visitor's own text, and put it in view.

        The visitor may have typed the reference summary first, in place of an example's reference
        or while the article was empty. That reference moves to the new text.
        """
        old, reference = self.text, ""
        if self.in_view in EXAMPLES and old.reference != EXAMPLES[self.in_view].reference:
            reference, old.reference = old.reference, EXAMPLES[self.in_view].reference
        elif not old.article.strip():
            reference, old.reference = old.reference, ""
        if not reference and (name := self._own_name_of(article)):
            self.show(name)
        else:
            self._keep(Text(article, reference))

    def write_source(self, article: str) -> None:
        self._keeping_summary(self.write, article)

    def add_source(self, article: str, notes: tuple[str, ...]) -> None:
        self._keeping_summary(self.add, article)
        self.text.notes = notes

    def type_summary(self, summary: str, notes: tuple[str, ...] = ()) -> None:
        old = self.text.checked
        self.text.checked = Checked(summary, bool(summary.strip()), old.set_aside, notes)

    def show_summary(self, summary: str) -> None:
        """Put a model's summary on the Check page, and set aside any that the visitor typed."""
        old = self.text.checked
        self.text.checked = Checked(summary, False, (*old.set_aside, *old.typed))

    def replace_summary(self, summary: str) -> None:
        """Put a repaired summary on the Check page, and set aside the summary that it replaces."""
        old = self.text.checked
        self.text.checked = Checked(summary, True, (*old.set_aside, old.summary))

    def bring_back(self) -> None:
        old = self.text.checked
        if old.set_aside:
            self.text.checked = Checked(old.set_aside[-1], True, (*old.typed, *old.set_aside[:-1]))

    def _keeping_summary(self, change: Callable[[str], None], article: str) -> None:
        """Call `change(article)`, and carry a summary that the visitor typed over to the new text.

        On the Check page, either the article or the summary may be filled in first.
        """
        name, old = self.in_view, self.text
        checked = old.checked
        change(article)
        if self.text is old or not checked.is_typed:
            return
        if self.text.checked.summary != checked.summary:
            self.show_summary(checked.summary)
            self.type_summary(checked.summary)
        if name in EXAMPLES:
            old.checked = Checked(ANSWERS[name], False, checked.set_aside)
        elif not (old.article + old.reference).strip():
            self.by_name.pop(name, None)

    def _keep(self, text: Text) -> None:
        name = _OWN + uuid4().hex[:8]
        self.by_name[name] = text
        self.show(name)
        if text.article.strip():  # emptying the box must not cost a text
            for oldest in list(self.own)[:-MOST_OWN]:
                del self.by_name[oldest]

    def _own_name_of(self, article: str) -> str | None:
        return next((name for name, text in self.own.items() if text.article == article), None)


def _is_edit(before: str, after: str) -> bool:
    old, new = (Counter(pairwise(["", *text.split()])) for text in (before, after))
    shorter = min(old.total(), new.total())
    return shorter > 0 and (old & new).total() >= _SHARED_BY_AN_EDIT * shorter
