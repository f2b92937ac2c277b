"""A visitor who acts on the app, and keeps a plain account of what it should then show.

The account knows nothing of the app's code. Each text is fictional, and known by its first word.
"""

import re
import time
from dataclasses import dataclass, field

from playwright.sync_api import expect

from app.examples import EXAMPLES
from tests.browser.actions import choose, upload

MODELS = {
    "article": "News summary",
    "headline": "Headline",
    "seass": "Selective gate (SEASS)",
    "lead-3": "First three sentences (baseline)",
    "pasted": "Pasted summary",
}
BEAMS = {"article": 4, "headline": 4, "seass": 12}
ARTICLES = [
    "Owls have nested in the clock tower at Vell, the mayor said. Repairs will wait until June.",
    "Bakers in Lindenfeld made a loaf of 141 meters on Sunday. Slices were sold for a hospital.",
    "Divers found a bronze bell off Cape Orla last week. A museum hopes to show it next year.",
    "Frost killed half of the plum crop near Tamsby, growers said. Prices are likely to rise.",
]
FOOTER = " Sign up for our newsletter to get more stories like this one every day."
PAGES = ["Summarize", "Inspect", "What if", "Compare", "Learn", "Batch", "Results", "Methods"]
WITH_MODEL = ("Summarize", "Inspect", "What if")
WITH_ARTICLE = (*WITH_MODEL, "Compare")
WAYS_TO_CLOSE = ["escape", "outside", "button"]
PRESS_MILLISECONDS = [0, 80, 40, 120]
PICKING = ["Close the gate", "Hide words"]
LESSONS = ["No attention", "The pointer", "The gate"]
STUDIES = ["NATS", "SEASS"]
TABS = ["Worst first", "Table"]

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
    sources: texts(".source, .article"), summaries: texts(".summary"),
    captions: texts("[data-testid=stCaptionContainer]"), buttons: texts("button"),
    pressed: texts("[role=radio][aria-checked=true]"), verdicts: texts(".lesson .verdict"),
    removed: texts(".picking .removed"),
    failures: texts("[data-testid=stException], [data-testid=stAlertContentError]"),
  };
}"""


@dataclass
class Text:
    article: str
    reference: str
    example: str | None = None


@dataclass
class Column:
    model: str
    beam: int | None = None
    summary: str = ""


def _examples():
    return {name: Text(x.text, x.reference, name) for name, x in EXAMPLES.items()}


@dataclass
class Visitor:
    page: object
    place: str = "Summarize"
    history: list = field(default_factory=list)
    popover: str | None = None  # the label of the one that is open
    examples: dict = field(default_factory=_examples)
    own: list = field(default_factory=list)  # the last seen comes last
    text: Text = None
    chosen: Column = field(default_factory=lambda: Column("article"))
    columns: list = field(default_factory=lambda: [Column("headline"), Column("lead-3")])
    tint: str = "Attention"
    experiment: str = PICKING[0]
    picks: dict = field(default_factory=dict)  # by model and article: the experiments with a pick
    prefix: str = ""
    lesson: str = LESSONS[0]
    answered: set = field(default_factory=set)
    study: str = STUDIES[0]
    tab: str = TABS[0]
    steps: list = field(default_factory=list)

    def arrive(self, address):
        self.text = self.examples["ferry"]
        self.page.goto(f"{address}/?column=headline&column=lead-3")
        self.compare()
        return self

    def do(self, *steps):
        """Take each step, which is an action's name or a tuple with its arguments."""
        for step in steps:
            name, *arguments = (step,) if isinstance(step, str) else step
            self.steps.append(step)
            getattr(self, name)(*arguments)
            self.compare()

    # What a visitor can do

    def go(self, place):
        # The server answers a box's loss of focus while the button is still down.
        press = PRESS_MILLISECONDS[len(self.steps) % len(PRESS_MILLISECONDS)]
        self.page.get_by_role("link", name=place, exact=True).click(delay=press)
        self.history.append(self.place)
        self.place, self.popover = place, None

    def back(self):
        self.page.go_back()
        self.place, self.popover = self.history.pop(), None

    def reload(self):
        self.page.reload()
        self.popover = None

    def open(self, label, number=0):
        self._button(label).nth(number).click()
        expect(self.page.get_by_test_id("stPopoverBody")).to_be_visible()
        self.popover, self.opened = label, number

    def close(self, way):
        if way == "escape":
            self.page.keyboard.press("Escape")
        elif way == "outside":
            self.page.mouse.click(5, 400)
        else:
            self._button(self.popover).nth(self.opened).click()
        expect(self.page.get_by_test_id("stPopoverBody")).to_have_count(0)
        self.popover = None

    def paste(self, number, ending):
        self._box("Article").fill(ARTICLES[number] + FOOTER)
        self.note_new_text(ARTICLES[number] + FOOTER)
        self._end(ending)

    def upload(self, number):
        upload(self.page, "story.txt", (ARTICLES[number] + FOOTER).encode())
        self.note_new_text(ARTICLES[number] + FOOTER)

    def edit(self, ending):
        edited = f"{self.text.article} Officials agreed."
        self._box("Article").fill(edited)
        self.text.article = edited
        self._end(ending)

    def type_reference(self, ending):
        self.text.reference = f"Reference number {len(self.steps)}."
        self._box("Reference summary").fill(self.text.reference)
        self._end(ending)

    def press_example(self, name):
        self.page.get_by_text(EXAMPLES[name].title, exact=True).click()
        self.text = self.examples[name]

    def return_to_own(self):
        if self.place == "Summarize":
            self._button(f"Your text: {self.own[-1].article.split()[0]}").click()
        else:
            self._button("Back to your text").click()
        self.text = self.own[-1]

    def choose_model(self, name):
        self._choose(r"All \d+" if self.popover else "Model", MODELS[name])
        self.chosen = Column(name)

    def narrow_beam(self):
        column = self.columns[self.opened] if self.popover == "Set" else self.chosen
        self.page.get_by_role("slider", name="Beam size").press("Home")
        column.beam = 1

    def choose_column(self, number, name):
        self._choose(f"Model {number + 1}", MODELS[name])
        self.columns[number] = Column(name)

    def paste_summary(self, ending):
        self._button("Paste a summary").click()
        self.columns.append(Column("pasted"))
        self.compare()
        self.columns[-1].summary = f"The loaf was {len(self.steps)} meters long."
        self._box("Summary to check").fill(self.columns[-1].summary)
        self._end(ending)

    def remove_column(self):
        self._button("Remove this column").click()
        del self.columns[self.opened]
        self.popover = None

    def press(self, name, value):
        self.page.get_by_role("radio", name=value).click()
        setattr(self, name, value)

    def pick(self):
        self.page.locator(".picking .word").first.click()
        self._picked().symmetric_difference_update([self.experiment])

    def type_prefix(self, ending):
        self.prefix = "The" if self.prefix != "The" else "A"
        self._box("The summary starts with").fill(self.prefix)
        self._end(ending)

    def answer(self):
        self.page.locator(".choice").first.click()
        self.answered.add(self.lesson)

    def choose_study(self, name):
        choose(self.page, "Study", re.compile(f"^{name}"))
        self.study = name

    def choices(self):
        """List every step that can be taken now, by kind."""
        kinds = [[("reload",)]]
        if self.history:
            kinds.append([("back",)])
        if self.popover:
            return kinds + [[("close", way) for way in WAYS_TO_CLOSE]] * 2 + self._in_popover() * 2
        kinds += [[("go", x) for x in (*PAGES, *WITH_ARTICLE * 2) if x != self.place]] * 3
        if self.place in WITH_ARTICLE and self.own and self.text.example:
            kinds.append([("return_to_own",)])
        if self.place in WITH_ARTICLE[1:]:
            kinds += [[("open", "Article:")]] * 2
        if self.place in WITH_MODEL:
            kinds += [self._models(), [("open", "More models")]]
            if self.chosen.model in BEAMS:
                kinds.append([("open", "Search settings")])
        return kinds + self._on_page() * 2

    def _on_page(self):
        if self.place == "Summarize":
            return self._with_texts(["send", "reload", "outside", "Inspect", "Compare"])
        if self.place == "What if" and self.chosen.model in BEAMS:
            others = [x for x in (*PICKING, "Type a prefix") if x != self.experiment]
            here = ("pick",) if self.experiment in PICKING else ("type_prefix", "outside")
            return [[("press", "experiment", x) for x in others], [here]]
        if self.place == "Compare":
            numbers = range(len(self.columns))
            models = [(n, x) for n in numbers for x in BEAMS if self.columns[n].model != x]
            kinds = [
                [("press", "tint", "Coverage" if self.tint == "Attention" else "Attention")],
                [("open", "Set", n) for n in numbers],
                [("choose_column", *x) for x in models],
            ]
            if len(self.columns) < 4:
                kinds.append(
                    [("paste_summary", x) for x in ("send", "reload", "outside", "Inspect")]
                )
            return kinds
        if self.place == "Learn":
            steps = [("press", "lesson", x) for x in LESSONS if x != self.lesson]
            return [steps] if self.lesson in self.answered else [steps, [("answer",)]]
        if self.place == "Batch":
            return [[("press", "tab", x) for x in TABS if x != self.tab]]
        if self.place == "Results":
            return [[("choose_study", x) for x in STUDIES if x != self.study]]
        return []

    def _in_popover(self):
        if self.popover == "Article:":
            return self._with_texts(["send", "reload", *WAYS_TO_CLOSE])
        if self.popover == "More models":
            return [self._models()]
        column = self.columns[self.opened] if self.popover == "Set" else self.chosen
        kinds = [[("narrow_beam",)]] if column.model in BEAMS else []
        if self.popover == "Set" and len(self.columns) > 2:
            kinds.append([("remove_column",)])
        return kinds

    def _with_texts(self, endings):
        new = [n for n, x in enumerate(ARTICLES) if all(x not in y.article for y in self.own)]
        kinds = [
            [("press_example", x) for x in ("ferry", "fossil", "factory")],
            [("paste", n, x) for n in new for x in endings] + [("upload", n) for n in new],
        ]
        if not self.text.example:
            kinds.append([("edit", x) for x in endings])
        if self.place in ("Summarize", "Compare"):
            kinds.append([("type_reference", x) for x in endings])
        return [kind for kind in kinds if kind]

    def _models(self):
        return [("choose_model", x) for x in (*BEAMS, "lead-3") if x != self.chosen.model]

    def note_new_text(self, article):
        """A reference that was typed over an example's was meant for the article to come."""
        reference, name = "", self.text.example
        if name and self.text.reference != EXAMPLES[name].reference:
            reference, self.text.reference = self.text.reference, EXAMPLES[name].reference
        self.text = Text(article, reference)
        self.own.append(self.text)

    def _end(self, ending):
        """Leave the box that has just been typed in."""
        if ending == "send":
            self.page.keyboard.press("Control+Enter")
        elif ending == "reload":
            self.reload()
        elif ending in PAGES:
            self.go(ending)
        elif self.popover:
            self.close(ending)
        else:
            self.page.mouse.click(5, 400)

    def _picked(self):
        return self.picks.setdefault((self.chosen.model, self.text.article), set())

    def _button(self, name):
        return self.page.get_by_role("button", name=re.compile(rf"(^|\s){name}(\W|$|(?<=\w))"))

    def _box(self, name):
        return self.page.get_by_role("textbox", name=name)

    def _choose(self, label, option):
        box = self.page.get_by_role("combobox", name=re.compile(f"{label}$"))
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()

    # What the app should show

    def compare(self, seconds=60):
        """Wait until the app is at rest and shows the account, on two looks in a row."""
        deadline, agreed = time.monotonic() + seconds, 0
        while agreed < 2:
            self.page.wait_for_timeout(100)
            seen = self.page.evaluate(_SEEN)
            wrong = {name: pair for name, pair in self._pairs(seen) if pair[0] != pair[1]}
            agreed = 0 if wrong else agreed + 1
            assert not wrong or time.monotonic() < deadline, (
                f"after {self.steps}, (shown, expected) are {wrong}"
            )

    def _pairs(self, seen):
        path = "/" if self.place == "Summarize" else "/" + self.place.lower().replace(" ", "-")
        yield "state", (seen["state"], "notRunning")
        yield "path", (seen["path"], path)
        yield "failures", (seen["failures"], [])
        if self.place in WITH_ARTICLE:
            yield from self._text_pairs(seen)
            yield from self._model_pairs(seen)
        if self.place == "What if" and self.chosen.model in BEAMS:
            yield "experiment", (self.experiment in seen["pressed"], True)
            if self.experiment in PICKING:
                counts = re.findall(r"(?:closed|hidden): (\d+)", " ".join(seen["captions"]))
                picked = [x in self._picked() for x in PICKING]
                yield "picks", ([x != "0" for x in counts], picked)
                yield "marks", (bool(seen["removed"]), self.experiment in self._picked())
            else:
                yield "prefix", (seen["prefix"], [self.prefix])
        if self.place == "Compare":
            yield "tint", (self.tint in seen["pressed"], True)
            pasted = [x.summary for x in self.columns if x.summary]
            yield "pasted", ([x for x in seen["summaries"] if x.startswith("The loaf was")], pasted)
        if self.place == "Learn":
            yield "lesson", ([x.split(". ")[-1] for x in seen["pressed"]], [self.lesson])
            yield "answer", (list(map(bool, seen["verdicts"])), [self.lesson in self.answered])
            yield "ways on", ("More methods" in seen["buttons"], self.lesson in self.answered)
        if self.place == "Batch":
            yield "tab", (self.tab in seen["pressed"], True)
        if self.place == "Results":
            yield "study", ([x.startswith(self.study) for x in seen["study"]], [True])

    def _text_pairs(self, seen):
        if self.place == "Summarize" or self.popover == "Article:":
            yield "article", (seen["article"], [self.text.article])
            if self.place in ("Summarize", "Compare"):
                yield "reference", (seen["reference"], [self.text.reference])
        if self.place != "What if" or self.chosen.model in BEAMS:
            yield "source", ({x[:30] for x in seen["sources"]}, {self.text.article[:30]})
        if self.own and self.text.example:
            offers = [x for x in seen["buttons"] if "your text" in x.lower()]
            yield "a way back", (bool(offers), True)

    def _model_pairs(self, seen):
        columns = self.columns if self.place == "Compare" else [self.chosen]
        yield "models", (seen["models"], [MODELS[x.model] for x in columns])
        changes = [x for x in seen["captions"] if re.match(r"[A-Z][\w ]+: (\d+|on|off)(,|$)", x)]
        yield "settings", (changes, [f"Beam size: {x.beam}" for x in columns if x.beam])
        if self.popover == "More models":
            yield "any model", (seen["any_model"], [MODELS[self.chosen.model]])
        if self.popover in ("Search settings", "Set"):
            column = columns[self.opened]
            beams = [str(column.beam or BEAMS[column.model])] if column.model in BEAMS else []
            yield "beam", (seen["beam"], beams)
