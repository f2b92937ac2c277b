"""The texts that a visitor has before them: the examples, their own, and one from another page."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise
from uuid import uuid4

from app.examples import EXAMPLES

MOST_OWN = 5
OPENED = "opened"  # names the text that another page handed over, such as a row of a table

_OWN = "own-"
_SHARED_BY_AN_EDIT = 0.75  # of the shorter version's pairs of words


@dataclass
class Text:
    """An article, with all that the visitor has typed and chosen about it."""

    article: str
    reference: str = ""
    by_section: bool = False
    section: int = 0
    notes: tuple[str, ...] = ()  # on the reading of its file
    edits: dict[str, str] = field(default_factory=dict)  # What if's copies, by their boxes' names


@dataclass
class Texts:
    """One text is in view, and showing another never changes it."""

    in_view: str = next(iter(EXAMPLES))
    last_own: str = ""
    by_name: dict[str, Text] = field(default_factory=dict)

    @property
    def text(self) -> Text:
        if self.in_view not in self.by_name:
            self.in_view = self.in_view if self.in_view in EXAMPLES else Texts.in_view
            example = EXAMPLES[self.in_view]
            self.by_name.setdefault(self.in_view, Text(example.text, example.reference))
        return self.by_name[self.in_view]

    @property
    def own(self) -> dict[str, Text]:
        return {name: text for name, text in self.by_name.items() if name.startswith(_OWN)}

    @property
    def is_own(self) -> bool:
        return self.in_view in self.own

    def show(self, name: str) -> None:
        if name != self.in_view and (name in EXAMPLES or name in self.by_name):
            if self.is_own and not (self.text.article + self.text.reference).strip():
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
        """Show a text from another page, whole."""
        name = self._own_name_of(article)
        if not name or reference not in ("", self.by_name[name].reference):
            name, self.by_name[OPENED] = OPENED, Text(article, reference)
        self.show(name)
        self.text.by_section = False

    def write(self, article: str) -> None:
        """Take what the article's box holds: an edit of the text in view, or another text."""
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
        """A reference that was typed before its article, over an example's or alone, follows it."""
        old, reference = self.text, ""
        if self.in_view in EXAMPLES and old.reference != EXAMPLES[self.in_view].reference:
            reference, old.reference = old.reference, EXAMPLES[self.in_view].reference
        elif not old.article.strip():
            reference, old.reference = old.reference, ""
        if not reference and (name := self._own_name_of(article)):
            self.show(name)
        else:
            self._keep(Text(article, reference))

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
