const CAUSE_LABELS = { rule: "rule", user: "given" };

function stepBadge(trace, step) {
  const cause = trace.decisions[step].forced_by;
  return cause ? drawnLabel(`span.badge.by-${cause}`, `step ${step + 1} · ${CAUSE_LABELS[cause]}`) : drawnLabel("span.badge", `step ${step + 1}`);
}

/** The view of a model that takes one sentence a step. A step and a sentence can each be in focus. */
class SelectorView extends BaseView {
  constructor(root, trace, options) {
    super(trace, options);
    this.stepOf = trace.summary_steps.map(([step]) => step);
    this.firstWords = trace.decisions.map((_, step) => (this.stepOf.includes(step) ? this.stepOf.indexOf(step) : null));
    this.firstPlaces = [...trace.source_sentences.keys()].filter((place) => trace.source_sentences[place] !== trace.source_sentences[place - 1]);
    Object.assign(this, { pinnedStep: this.stepOf[this.pinned] ?? null, hovered: null, pointed: null, held: null, marked: null, rows: [] });

    this.summary = this.buildSummary({ onhover: (word) => word == null && this.hover(null) });
    this.quotes = this.summary.group("span.quote", this.stepOf);
    for (const [step, quote] of this.quotes) {
      quote.prepend(stepBadge(trace, step));
      quote.onmousemove = () => this.hover(step);
      quote.onclick = () => this.pin(step);
    }
    this.buttons = trace.decisions.map((_, step) => this.stepButton(step));
    this.doubts = this.buildDoubts((word) => this.pin(this.stepOf[word]), "Why this sentence?");
    this.card = h(options.branch ? "aside.card.choice-card.branching" : "aside.card.choice-card");
    this.summary.node.classList.add("quotes");
    const written = [this.summary.node, h("div.step-row", ...this.buttons), this.legend()];
    this.mount(root, written, { attention: contestPanel, coverage: saidPanel, saliency: saliencyPanel, candidates: candidatesPanel });
    if (!this.node.matches(".diagram-first")) this.laidOut();
  }

  laidOut() {
    this.reveal(this.trace.decisions[this.step ?? 0].sentence);
  }

  /** The step in focus: the one pointed at, or else the pinned one. */
  get step() {
    return this.hovered ?? this.pinnedStep;
  }

  get stepInFocus() {
    return this.step;
  }

  /** The text's sentence in focus, which gives way while a step is pointed at. */
  get sentence() {
    return this.pointed ?? (this.hovered == null ? this.held : null);
  }

  /** The first word of the step in focus. */
  get word() {
    return this.firstWords[this.step] ?? null;
  }

  get cardStep() {
    return this.stepFor(this.sentence) ?? 0;
  }

  /** Panels follow a sentence only once it is clicked, or they would flicker under the pointer. */
  get panelStep() {
    return this.stepFor(this.held);
  }

  stepFor(sentence) {
    if (this.step != null || sentence == null) return this.step;
    return stepThatTook(this.trace, sentence) ?? closestStep(this.trace, sentence) ?? 0;
  }

  /** The sentence that the saliency panel sets against the pinned step's, if there is one. */
  get rival() {
    return typeof this.instead === "number" && this.instead > 0 && this.cardStep === this.pinnedStep ? this.instead - 1 : null;
  }

  differences(tokens, others) {
    return differingRuns(tokens, others);
  }

  nameOf(word) {
    return optionName(this.trace.decisions[this.stepOf[word]].sentence);
  }

  /** The places of a sentence's first and last words in the text. */
  placesOf(sentence) {
    return [this.firstPlaces[sentence], (this.firstPlaces[sentence + 1] ?? this.trace.source_sentences.length) - 1];
  }

  wordingOf(sentence) {
    const [first, last] = this.placesOf(sentence).map((place) => this.trace.source_spans[place]);
    this.characters ??= Array.from(this.trace.text); // spans count code points
    return this.characters.slice(first[0], last[1]).join("");
  }

  stepButton(step) {
    const decision = this.trace.decisions[step];
    const { sentence, forced_by: cause } = decision;
    const name = h("span", sentence == null ? "stop" : optionName(sentence));
    const node = button("button.step", h("b", h("span.unit", "Step "), `${step + 1}:`), () => this.pin(step));
    node.append(" ", name, " ", h("span.points", cause ? CAUSE_LABELS[cause] : points(scoreOf(decision, sentence))));
    node.onmouseenter = node.onfocus = () => this.hover(step);
    node.onmouseleave = node.onblur = () => this.hover(null);
    return node;
  }

  article() {
    const words = super.article();
    const { node } = words;
    node.onclick = () => this.pointed != null && this.hold(this.pointed);
    node.onblur = () => this.point(null);
    node.onkeydown = (event) =>
      walk(event, [...this.firstPlaces.keys()], this.sentence, {
        move: (sentence) => this.point(sentence),
        pick: (sentence) => this.hold(sentence),
        leave: () => ((this.pointed = null), this.hold(null)),
      });
    return words;
  }

  /** The arrow keys go through the summary as it is read, and then to the stop. */
  press(event) {
    walk(event, [...new Set([...this.quotes.keys(), ...this.trace.decisions.keys()])], this.step, {
      move: (step) => this.hover(step),
      pick: (step) => this.pin(step),
      leave: () => ((this.hovered = null), this.pin(null)),
    });
  }

  hover(step) {
    if (step === this.hovered) return;
    Object.assign(this, { hovered: step, pointed: null });
    this.draw();
    const checked = this.doubts?.sentences[this.firstWords[step]];
    this.light(checked?.doubtful ? checked : null);
    const decision = this.trace.decisions[step];
    if (decision) this.reveal(decision.sentence ?? runnerUp(decision));
    const quote = this.quotes.get(step);
    if (quote && !quote.matches(":hover")) this.summary.reveal(this.firstWords[step], this.stepOf.lastIndexOf(step));
  }

  hoverSource(place, article) {
    this.point(this.trace.source_sentences[place] ?? null, article);
    if (place != null) article.spans[place].title = `Gate openness ${this.trace.gate_openness[place].toFixed(2)}`;
  }

  /** The `article` that the pointer is in must not scroll under it. */
  point(sentence, article) {
    if (sentence === this.pointed) return;
    Object.assign(this, { pointed: sentence, hovered: null });
    this.drawSummary();
    this.reveal(sentence, article);
  }

  hold(sentence) {
    this.held = sentence === this.held ? null : sentence;
    this.draw();
  }

  pin(step) {
    this.pinnedStep = step === this.pinnedStep ? null : step;
    Object.assign(this, { pinned: this.firstWords[this.pinnedStep] ?? null, instead: null, held: null });
    this.changed();
  }

  contrast(word, instead) {
    this.pinnedStep = this.stepOf[word];
    super.contrast(word, instead);
  }

  findCauses(word = this.pinned) {
    this.pinnedStep = this.stepOf[word] ?? null;
    super.findCauses(this.firstWords[this.pinnedStep] ?? null);
  }

  reveal(sentence, except) {
    if (sentence == null) return;
    for (const article of this.articles) if (article !== except) article.reveal(...this.placesOf(sentence));
  }

  /** Only the two sentences' words are touched, since a text may have thousands. */
  markSentence(sentence) {
    for (const each of [this.marked, sentence].filter((number) => number != null)) {
      const [first, last] = this.placesOf(each);
      const spans = this.articles.flatMap((article) => article.spans.slice(first, last + 1));
      for (const span of spans) span.classList.toggle("in-focus", each === sentence);
    }
    this.marked = sentence;
  }

  drawSummary() {
    const { sentence, cardStep, pinnedStep, held, card } = this;
    const isCardShown = this.options.card !== false || pinnedStep != null || held != null;
    const focus = isCardShown ? cardStep : this.step;
    for (const [step, node] of [...this.quotes, ...this.buttons.entries()]) {
      node.classList.toggle("focused", step === focus);
      node.classList.toggle("pinned", step === pinnedStep);
    }
    this.buttons.forEach((node, step) => (node.ariaPressed = step === pinnedStep));
    for (const rows of this.rows) {
      rows.forEach((row, number) => {
        row.classList.toggle("focused", number === sentence);
        row.classList.toggle("pinned", number === held);
      });
    }
    this.markSentence(sentence ?? this.trace.decisions[this.step]?.sentence);
    card.replaceChildren(...selectorCard(this));
    card.hidden = !isCardShown;
  }
}
