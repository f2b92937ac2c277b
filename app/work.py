"""A visitor's work, and its one way into and out of a link, which the tab's storage also uses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

from app.columns import PASTED, SETTINGS, Column, read_columns, read_settings
from app.examples import EXAMPLES
from app.models import catalogue
from summ_core import DEFAULT_MODEL

Link = dict[str, list[str]]

OWN_TEXT = "own"  # stands for an example's name
_CHOICES = ("study", "test", "step", "tint", "chart", "experiment", "method_group")
_TEXTS = ("own_article", "prefix", "own_summary", "edited", "edited_from")
_IN_URL = {
    "compare": ("column", "section"),
    "results": ("study", "test"),
    "learn": ("step",),
    "methods": (),
    "batch": (),
}
_SAME_ARTICLE = 60  # characters at its start or its end, which an edit leaves alone


@dataclass
class Work:
    example: str | None = next(iter(EXAMPLES))  # None for the visitor's own text
    own_article: str = ""
    references: dict[str, str] = field(default_factory=dict)  # the visitor's own, by example
    column: Column = field(default_factory=lambda: Column(DEFAULT_MODEL, {}))
    columns: list[Column] = field(default_factory=lambda: read_columns([]))  # of Compare
    by_section: bool = False
    section: int = 0
    prefix: str = ""
    own_summary: str = ""
    edited: str = ""  # What if's copy of the text
    edited_from: str = ""  # a digest of that text
    study: str = ""
    test: str = ""
    step: str = ""
    tint: str = ""
    chart: str = ""
    experiment: str = ""
    method_group: str = ""

    @property
    def model(self) -> str:
        return self.column.model

    @model.setter
    def model(self, name: str) -> None:
        self.column = Column(name, {})

    @property
    def article(self) -> str:
        return EXAMPLES[self.example].text if self.example else self.own_article

    @article.setter
    def article(self, text: str) -> None:
        """An edit keeps the reference. Another article would be scored wrongly against it."""
        old, reference = self.article, self.reference
        if text != old:
            is_edit = old[:_SAME_ARTICLE] in text or old[-_SAME_ARTICLE:] in text
            self.use_text(text, reference if is_edit else "")

    @property
    def reference(self) -> str:
        shipped = EXAMPLES[self.example].reference if self.example else ""
        return self.references.get(self.example or OWN_TEXT, shipped)

    @reference.setter
    def reference(self, text: str) -> None:
        self.references[self.example or OWN_TEXT] = text

    def use_text(self, article: str, reference: str) -> None:
        self.example, self.own_article, self.section = None, article, 0
        self.reference = reference

    def texts(self) -> dict[str, str]:
        """What each text box holds, by its name."""
        pasted = {f"pasted{n}": x.summary for n, x in enumerate(self.columns) if x.model == PASTED}
        boxes = ("article", "reference", "prefix", "own_summary", "edited")
        return {name: getattr(self, name) for name in boxes} | pasted

    def set_text(self, name: str, text: str) -> None:
        if name in self.texts() and name.startswith("pasted"):
            self.columns[int(name.removeprefix("pasted"))] = Column(PASTED, {}, text)
        elif name in self.texts():
            setattr(self, name, text)

    def link(self, page: str | None = None) -> Link:
        """All of it; or what the URL of a `page` holds, which is never a visitor's own text."""
        link = {"model": [self.model]}
        link |= {name: [str(value)] for name, value in self.column.settings.items()}
        link["column"] = list(map(str, self.columns))
        link["section"] = [str(self.section + 1)] if self.by_section else []
        link |= {
            name: [getattr(self, name)] for name in (*_CHOICES, *_TEXTS) if getattr(self, name)
        }
        link |= {f"reference:{name}": [text] for name, text in self.references.items()}
        link["pasted"] = [column.summary for column in self.columns]
        shown = link if page is None else _IN_URL.get(page, ("model", *SETTINGS, "section"))
        link = {name: values for name, values in link.items() if values and name in shown}
        return link | {"example": [self.example or OWN_TEXT]}

    def read(self, link: Mapping[str, Sequence[str]], with_texts: bool = False) -> list[str]:
        """Take up what a link says, and return what a visitor should know about the rest."""
        last = {name: values[-1] for name, values in link.items() if values}
        names = [unquote(text.split(":")[0]) for text in link.get("column", ())] + [
            *link.get("model", ())
        ]
        unknown = [name for name in names if name not in catalogue() and name != PASTED]
        problems = [f"There is no model named {x!r} here, so it was left out." for x in unknown]

        settings = read_settings(last.items())
        if last.get("model") in catalogue() or settings:
            model = last["model"] if last.get("model") in catalogue() else self.model
            self.column = Column(model, settings)
        if "column" in last and list(link["column"]) != list(map(str, self.columns)):
            self.columns = read_columns(link["column"])
        if last.get("section", "").isdecimal():
            self.by_section, self.section = True, max(0, int(last["section"][:6]) - 1)
        vars(self).update({x: last[x] for x in (*_CHOICES, *_TEXTS * with_texts) if x in last})
        if with_texts:
            self.references = {
                x: last[key] for x in (*EXAMPLES, OWN_TEXT) if (key := f"reference:{x}") in last
            }
            for number, summary in enumerate(link.get("pasted", ())):
                self.set_text(f"pasted{number}", summary)

        example = last.get("example")
        if example in EXAMPLES:
            self.example = example
        elif example == OWN_TEXT and self.own_article:
            self.example = None
        elif example == OWN_TEXT and not with_texts:
            problems.append(
                "This link was made on its sender's own text, which a link never holds. "
                "Ask them for the text, and paste it in; until then, this is an example."
            )
        elif example and example != OWN_TEXT:
            problems.append(f"There is no example named {example!r} here.")
        return problems
