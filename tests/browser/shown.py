"""What a page shows, beside what a visitor's account says that it should."""

import re

from tests.browser.on_offer import (
    BEAMS,
    LENGTHS,
    MODELS,
    PICKING,
    SELECTORS,
    WITH_ARTICLE,
)

_SEEN = """() => {
  const all = (selector, root = document) => [
    ...root.querySelectorAll(selector),
    ...[...root.querySelectorAll("*")].filter((x) => x.shadowRoot)
      .flatMap((x) => all(selector, x.shadowRoot)),
  ];
  const texts = (selector) => all(selector).map((x) => x.textContent.trim());
  const values = (label) => all(`:is(input, textarea)[aria-label^="${label}"]`).map((x) => x.value);
  return {
    state: document.querySelector("[data-testid=stApp]")?.dataset.testScriptState,
    path: location.pathname, query: location.search,
    article: values("Article"), reference: values("Reference summary"), models: values("Model"),
    any_model: values("All "), beam: values("Beam size"), prefix: values("The summary starts"),
    study: values("Study"), tries: values("Your text"), boxes: values("Summary to check"),
    checked: [...values("Text"), ...values("Summary")],
    sources: texts(".source, .article"), summaries: texts(".summary"),
    captions: texts("[data-testid=stCaptionContainer]"), buttons: texts("button"),
    pressed: texts("[role=radio][aria-checked=true]"), verdicts: texts(".lesson .verdict"),
    removed: texts(".picking .removed"), notes: texts("[data-testid=stAlertContentInfo]"),
    failures: texts("[data-testid=stException], [data-testid=stAlertContentError]"),
  };
}"""


def shown_and_expected(visitor):
    """Yield each thing's name, with what the page shows of it and what it should."""
    seen = visitor.page.evaluate(_SEEN)
    path = "/" if visitor.place == "Summarize" else "/" + visitor.place.lower().replace(" ", "-")
    yield "state", (seen["state"], "notRunning")
    yield "path", (seen["path"], path)
    yield "failures", (seen["failures"], [])
    if visitor.place in WITH_ARTICLE:
        yield from _text_pairs(visitor, seen)
        yield from _model_pairs(visitor, seen)
    if visitor.place == "What if" and visitor.chosen.model in BEAMS:
        yield "experiment", (visitor.experiment in seen["pressed"], True)
        if visitor.experiment in PICKING:
            counts = re.findall(r"(?:closed|hidden): (\d+)", " ".join(seen["captions"]))
            picked = [x in visitor.picked() for x in PICKING]
            yield "picks", ([x != "0" for x in counts], picked)
            yield "marks", (bool(seen["removed"]), visitor.experiment in visitor.picked())
        else:
            yield "prefix", (seen["prefix"], [visitor.prefix])
            is_named = any(MODELS["writer"] in x for x in seen["notes"])
            yield "the writer stands in", (is_named, visitor.chosen.model in SELECTORS)
    if visitor.place == "Compare":
        yield "tint", (visitor.tint in seen["pressed"], True)
        pasted = [x.summary for x in visitor.columns if x.summary]
        yield "pasted", ([x for x in seen["summaries"] if x.startswith("The loaf was")], pasted)
    if visitor.place == "Check":
        yield "boxes", (seen["checked"], [visitor.text.article, visitor.text.summary])
        yield (
            "a result",
            (any("Offline page" in x for x in seen["buttons"]), bool(visitor.text.summary)),
        )
    if visitor.place == "Learn":
        yield "lesson", ([x.split(". ")[-1] for x in seen["pressed"]], [visitor.lesson])
        yield "answer", (list(map(bool, seen["verdicts"])), [visitor.lesson in visitor.answered])
        yield "ways on", ("More methods" in seen["buttons"], visitor.lesson in visitor.answered)
    if visitor.place == "Batch":
        yield "tab", (visitor.tab in seen["pressed"], True)
    if visitor.place == "Results":
        yield "study", ([x.startswith(visitor.study) for x in seen["study"]], [True])


def _text_pairs(visitor, seen):
    if visitor.place == "Summarize" or visitor.popover == "Article:":
        yield "article", (seen["article"], [visitor.text.article])
        if visitor.place in ("Summarize", "Compare"):
            yield "reference", (seen["reference"], [visitor.text.reference])
    if visitor.place != "What if" or visitor.chosen.model in BEAMS:
        article, openings = visitor.text.article, {x[:30] for x in seen["sources"]}
        if any(x.model == "headline" for x in _columns(visitor)):  # it may read any one sentence
            openings = {article[:30] if x and x in article else x for x in openings}
        yield "source", (openings, {article[:30]})
    if visitor.own and visitor.text.example:
        offers = [x for x in seen["buttons"] if "your text" in x.lower()]
        yield "a way back", (bool(offers), True)


def _columns(visitor):
    return visitor.columns if visitor.place == "Compare" else [visitor.chosen]


def _caption(column):
    parts = [f"Beam size: {column.beam}"] if column.beam else []
    if column.length:
        parts.append(f"{column.length}: {LENGTHS[column.length]}")
    return ", ".join(parts)


def _model_pairs(visitor, seen):
    columns = _columns(visitor)
    yield "models", (seen["models"], [MODELS[x.model] for x in columns])
    changes = [x for x in seen["captions"] if re.match(r"[A-Z][\w ]+: (\d+|on|off)(,|$)", x)]
    yield "settings", (changes, list(filter(None, map(_caption, columns))))
    if visitor.popover == "More models":
        yield "any model", (seen["any_model"], [MODELS[visitor.chosen.model]])
    if visitor.popover in ("Search settings", "Set"):
        column = columns[visitor.opened]
        beams = [str(column.beam or BEAMS[column.model])] if column.model in BEAMS else []
        yield "beam", (seen["beam"], beams)
