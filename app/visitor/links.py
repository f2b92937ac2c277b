"""What a URL says of a visitor's work: their choices on one page, and never their own words."""

from collections.abc import Mapping, Sequence
from urllib.parse import unquote

from app.columns import PASTED, SETTINGS, Column, read_columns, read_settings
from app.examples import EXAMPLES
from app.models import catalogue
from app.visitor.texts import OPENED
from app.visitor.work import Work
from summ_core import method_examples

Link = dict[str, list[str]]

OWN_TEXT = "own"  # stands for an example's name

_CHOICES = ("study", "test", "step", "tint", "chart", "experiment", "method_group")
_IN_URL = {
    "compare": ("column", "section"),
    "results": ("study", "test"),
    "learn": ("step",),
    "methods": (),
    "batch": (),
    "check": (),
}
_LACKS_TEXT = "This link was made on its sender's own text, which a link never holds. "


def link_to(work: Work, page: str) -> Link:
    text = work.texts.text
    link = {"model": [work.model], "column": list(map(str, work.columns))}
    link |= {name: [str(value)] for name, value in work.column.public_settings.items()}
    link["section"] = [str(text.section + 1)] if text.by_section else []
    link |= {name: [getattr(work, name)] for name in _CHOICES if getattr(work, name)}
    shown = _IN_URL.get(page, ("model", *SETTINGS, "section"))
    link = {name: values for name, values in link.items() if values and name in shown}
    return link | {"example": [work.example or _card_in_view(work) or OWN_TEXT]}


def follow(link: Mapping[str, Sequence[str]], work: Work) -> list[str]:
    """Apply a URL's query parameters to `work`, and return warnings on any that do not apply."""
    last = {name: values[-1] for name, values in link.items() if values}
    columns = list(link.get("column", ()))
    names = [*(unquote(text.split(":")[0]) for text in columns), *link.get("model", ())]
    problems = [no_such_model(x) for x in names if x not in catalogue() and x != PASTED]

    model, settings = last.get("model"), read_settings(last.items())
    if model in catalogue() or settings:
        column = Column(model if model and model in catalogue() else work.model, settings)
        if (column.model, column.settings) != (work.model, work.column.public_settings):
            work.column = column
    if columns and columns != list(map(str, work.columns)):
        work.use_columns(read_columns(columns))
    vars(work).update({name: last[name] for name in _CHOICES if name in last})

    problems += _show_text(last.get("example"), work)
    text, section = work.texts.text, last.get("section", "")
    if section.isdecimal():
        text.by_section, text.section = True, max(0, int(section[:6]) - 1)
    elif "example" in last:
        text.by_section = False
    return problems


def no_such_model(name: str) -> str:
    return f"There is no model named {name!r} here, so it was left out."


def _card_texts() -> dict[str, tuple[str, str]]:
    """Return the Methods page's example texts and references by name, for links that name them."""
    texts = (example.text for example in method_examples().values())
    return {x.name: (x.text, x.reference) for x in texts if x and x.name not in EXAMPLES}


def _card_in_view(work: Work) -> str | None:
    if work.texts.in_view != OPENED:
        return None
    return next((name for name, (text, _) in _card_texts().items() if text == work.article), None)


def _show_text(example: str | None, work: Work) -> list[str]:
    if example in EXAMPLES:
        work.texts.show(example)
    elif example == OWN_TEXT:
        if work.example:
            work.texts.show(work.texts.last_own)
        shown = "an example" if work.example else "your own text"
        return [f"{_LACKS_TEXT}Ask them for it, and paste it in; until then, this is {shown}."]
    elif example and example in _card_texts():
        if _card_in_view(work) != example:
            work.texts.open(*_card_texts()[example])
    elif example:
        return [f"There is no example named {example!r} here."]
    return []
