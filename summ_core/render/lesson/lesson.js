// A step of the course, for the app and the static site. It follows the trace viewer's files in one module.

/** Shows the diagram, and asks. `reveal` takes what `Lesson.run` gave. */
class LessonView {
  constructor(root, lesson, { answer = null, onanswer } = {}) {
    Object.assign(this, { lesson, answer, verdict: h("p.verdict"), outcome: h("div.outcome"), picture: h("div.picture") });
    this.verdict.role = "status";
    this.choices = lesson.choices.map((choice, number) =>
      button("button.choice", choice, () => {
        if (this.answer != null) return;
        this.answer = number;
        if (this.diagram) this.showSide(this.side, this.diagram.step);
        this.draw();
        this.verdict.scrollIntoView({ block: "nearest", behavior: "smooth" });
        onanswer?.(number);
      }),
    );
    root.replaceChildren(
      h(
        "div.lesson",
        h("p.idea", lesson.idea),
        this.picture,
        h("blockquote", h("small", "The text (fictional)"), lesson.text),
        lesson.reference && h("blockquote", h("small", "The reference"), lesson.reference),
        h("p.question", "Predict: ", lesson.question),
        h("div.choices", ...this.choices),
        this.verdict,
        this.outcome,
      ),
    );
    this.draw();
  }

  reveal(drawn) {
    if (this.drawn || !drawn) return;
    this.drawn = drawn;
    if (drawn.outline) this.picture.replaceChildren(document.importNode(new DOMParser().parseFromString(drawn.outline, "image/svg+xml").documentElement, true));
    else this.showSide(...this.lesson.opens_on);
    this.draw();
  }

  /** Once the student has answered, the diagram can change sides, by the part's own switch if it has one. */
  showSide(side, step) {
    const { lesson, answer, drawn } = this;
    const [own, other] = [side, 1 - side].map((each) => drawn.sides[each]);
    const parts = [own, other].flatMap(({ trace }) => trace.parts.filter(({ name }) => name === lesson.part));
    const isOpen = answer != null;
    const switches = isOpen && parts.length === 1 ? [{ part: parts[0], model: 1 - side, note: other.label }] : [];
    const swap = (next) => (this.showSide(next, this.diagram.step), this.diagram.focus());
    const hasTwo = isOpen && own.trace.summary !== other.trace.summary;
    const tab = ({ label }, each) => Object.assign(button("button.side-tab", label, () => swap(each)), { ariaPressed: each === side });
    this.side = side;
    this.diagram = new Diagram(own.trace, { lit: lesson.part, step, switches, swap, keepsSecret: !isOpen, isPlain: true });
    this.picture.replaceChildren(this.diagram.node, h("p.side-tabs", ...(hasTwo ? drawn.sides.map(tab) : [own.label].filter(() => !lesson.shows_training))));
    this.diagram.start();
  }

  draw() {
    const { lesson, answer, drawn } = this;
    if (answer == null || !drawn) return;
    this.choices.forEach((choice, number) => {
      choice.ariaDisabled = true;
      choice.classList.toggle("right", number === lesson.answer);
      choice.classList.toggle("wrong", number === answer && number !== lesson.answer);
    });
    this.verdict.replaceChildren(h("b", answer === lesson.answer ? "Correct. " : "Not quite. "), lesson.explanation);
    this.outcome.replaceChildren(
      sideBySide(lesson, drawn),
      drawn.training ? trainingSlider(drawn.training) : "",
      h("div.takeaway", h("p", h("b", lesson.takeaway)), drawn.measured && h("p.aside", drawn.measured)),
    );
  }
}

/** Each kind of failure: its name, and which of a summary's words show it. */
const FAILURES = {
  invented: ["not in the text", (trace) => trace.summary_tokens.map((token, word) => trace.novel[word] && !hasFormOf(trace.source_tokens, token))],
  unknown: ["an unknown word", (trace) => trace.summary_tokens.map((token) => token === "<unk>")],
  repeated: ["said already", (trace) => trace.repeated],
  differs: ["where the two differ", (trace, other) => differences(trace.summary_tokens, other.summary_tokens)],
};

/** So that "approves" is no invention where the text has "approved". */
function hasFormOf(tokens, word) {
  return tokens.some((token) => token.toLowerCase().startsWith(word.toLowerCase().slice(0, 4)));
}

/** `notes` are for a student's own text, which may be cut short or not be English. */
function sideBySide(lesson, { sides }, notes = false) {
  const traces = sides.map((side) => side.trace);
  const tallies = traces.map((trace) => largest(trace.coverage?.at(-1) ?? []));
  const scales = { attention: 1, coverage: Math.max(1, ...tallies) }; // the same on both sides
  const columns = sides.map(({ label, panel, pinned, figure, trace }, side) => {
    const root = h("div");
    const options = { panels: [panel], card: false, notes, scales, pinned };
    const viewer = new Viewer(root, trace, options);
    const [failure, find] = FAILURES[lesson.marks] ?? [];
    const marked = find && !(lesson.marks === "differs" && side) ? find(trace, traces[1 - side]) : [];
    viewer.summary.mark("failure", (place) => marked[place]);
    const key = marked.some(Boolean) && h("span.failure", failure);
    return h("section.side", h("header", h("h3", label), key, figure && h("b", figure)), root);
  });
  return h("div.pair", h("div.sides", ...columns), h("p.aside", lesson.hint));
}
