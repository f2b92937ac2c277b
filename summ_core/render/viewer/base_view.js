// What the views of words and of sentences share. Files are joined by name, so this one comes first.

const LEGEND = {
  differs: "differs",
  novel: "not in the article",
  repeated: "repeated",
  made: "generated, not copied",
  filled: "filled in by attention",
  forced: "forced: the only word allowed",
  overruled: "the constraint overruled the model",
};

/** A kind of view adds `hover`, `pin`, `press`, `nameOf`, `drawSummary` and `stepInFocus`. */
class BaseView {
  constructor(trace, options) {
    Object.assign(this, { trace, options, articles: [], pinned: options.pinned ?? null });
    const wasContrasted = trace.attributions.some((each) => each.word === this.pinned && each.rival != null);
    this.instead = options.instead ?? (wasContrasted || null);
    const methods = methodsOnOffer(this);
    const ready = methods.find((method) => attributionOf(trace, method, null));
    const fallback = options.fixedMethod ? undefined : ready;
    this.method = methods.includes(options.method) ? options.method : fallback;
    this.causesRequest = null;
  }

  /** `written` stands beside the card, and `builders` make the panels that have these `names`. */
  mount(root, written, builders, names = this.options.panels ?? Object.keys(builders)) {
    const { trace, options } = this;
    this.panels = names.map((name) => builders[name](this));
    if (options.heads) this.panels.splice(1, 0, headsPanel(this));
    const { change, swap, pickHead } = options;
    const asked = { change, swap, pickHead, onstep: (step) => this.hover(step), ...options.diagram };
    this.diagram = options.diagram && (trace.attention || trace.decisions) ? new Diagram(trace, asked) : null;
    this.node = h(
      ["div.viewer", ...["aligned", "brief"].filter((name) => options[name])].join("."),
      this.diagram?.node,
      h("div.top", h("div.written", ...written, this.figures(), this.doubts?.node), this.card),
      !options.aligned && repairRecord(trace.repairs),
      options.notes && trace.notes.length > 0 && h("p.notes", trace.notes.join(" ")),
      h(names.length < 4 ? "div.panels" : options.heads ? "div.panels.with-heads" : "div.panels.four", ...this.panels.map((panel) => panel.node)),
    );
    this.node.dataset.model = options.title ?? trace.model;
    // On a first visit the panels are out of sight, so the diagram is painted before they are laid out.
    if (this.diagram && !root.firstChild && this.pinned == null) {
      this.node.classList.add("diagram-first");
      requestAnimationFrame(() => setTimeout(() => (this.node.classList.remove("diagram-first"), this.laidOut?.())));
    }
    root.replaceChildren(this.node);
    this.diagram?.start();
    this.draw();
  }

  article() {
    const words = articleWords(this.trace, { onhover: (place) => this.hoverSource(place, words) });
    const { close_gate: closed, hide: hidden } = this.trace.what_if;
    const changed = new Set([...closed, ...hidden]);
    words.mark("removed", (place) => changed.has(place));
    this.articles.push(words);
    return words;
  }

  buildSummary(handlers) {
    const { trace, options } = this;
    const words = summaryWords("p.summary", trace.candidates[trace.candidate], handlers);
    const differing = (options.against ?? []).map((tokens) => this.differences(trace.summary_tokens, tokens));
    words.mark("differs", (word) => differing.length > 0 && differing.every((differs) => differs[word]));
    words.mark("novel", (word) => options.marks && trace.novel[word]);
    words.mark("repeated", (word) => options.marks && trace.repeated[word]);
    words.node.tabIndex = 0;
    words.node.onkeydown = (event) => this.press(event);
    words.node.onblur = () => this.hover(null);
    return words;
  }

  differences(tokens, others) {
    return differences(tokens, others);
  }

  buildDoubts(onpick, pickHint) {
    const { check, text, summary_tokens: tokens } = this.trace;
    const onpoint = (sentence, finding) => this.light(sentence, finding);
    const { repair, isPasted, figures } = this.options;
    const hidesSupport = Boolean(figures); // it is among them
    const under = (word) => causeButton(this, word);
    const doubts = check && new Doubts(text, tokens, this.summary, { onpoint, onpick, pickHint, under, repair, isPasted, hidesSupport, live: this.options.awaitsVerdicts });
    doubts?.show(check);
    // Side by side it is folded, so that the columns' panels stay level.
    if (this.options.aligned) doubts?.node.append(repairRecord(this.trace.repairs, false) ?? "");
    return doubts;
  }

  legend(...more) {
    const labels = { ...LEGEND, ...REPAIRED };
    const shown = Object.keys(labels).filter((kind) => this.summary.node.querySelector(`.${kind}:not(:empty)`));
    return h("p.legend", ...shown.map((kind) => h(`span.${kind}`, labels[kind])), ...more);
  }

  figures() {
    const figure = ({ label, value, isBest }) => h(isBest ? "span.best" : "span", h("b", value), label);
    return this.options.figures && h("p.figures", ...this.options.figures.map(figure));
  }

  light(sentence, finding) {
    if (!sentence && !this.isLit) return;
    this.isLit = Boolean(sentence);
    for (const article of this.articles) lightEvidence(article, this.trace.source_spans, article.holdsStill ? null : sentence, finding);
  }

  /** Why this word and not `instead`: an action, true for the likeliest rival, or null for none. */
  contrast(word, instead) {
    Object.assign(this, { pinned: word, instead });
    if (!this.method || ["openness", "contextcite"].includes(this.method)) this.method = "gradient";
    this.changed();
  }

  useMethod(method) {
    if (method === "contextcite" && !this.options.causes?.server) return this.findCauses();
    this.method = method || undefined;
    this.changed();
  }

  /** Shows the causes of the sentence that has this word, and asks for them if they are unknown. */
  findCauses(word = this.pinned) {
    Object.assign(this, { method: "contextcite", pinned: word, instead: null });
    if (!causesOf(this.trace, null)) this.causesRequest ??= Date.now();
    this.changed();
  }

  /** A live view is drawn before its saliency is worked out, and then asks for that. */
  askForMissing() {
    const { trace, options, method } = this;
    if (options.seeksCauses) requestAnimationFrame(() => scrollToCauses(this));
    if (!method || attributionOf(trace, method, this.pinned, this.instead)) return;
    if (method !== "contextcite" || options.seeksCauses) this.useMethod(method);
  }

  changed() {
    this.draw();
    this.options.request?.({ pinned: this.pinned, method: this.method ?? null, instead: this.instead });
  }

  /** Takes what has been worked out since the trace was first drawn. */
  receive({ attributions, check }) {
    Object.assign(this.trace, { attributions, check });
    if (causesOf(this.trace, null)) this.causesRequest = null;
    this.diagram?.notify(this.options.diagram.problem ?? null);
    if (check) this.doubts?.show(check);
    this.draw();
  }

  draw() {
    this.diagram?.follow(this.stepInFocus);
    this.drawSummary();
    for (const panel of this.panels) panel.draw();
  }
}

/** The arrow keys `move` along `places` from `now`. Enter will `pick` it, and Escape `leave`. */
function walk(event, places, now, { move, pick, leave }) {
  const at = places.indexOf(now);
  const moves = {
    ArrowRight: () => move(places[at + 1] ?? now),
    ArrowLeft: () => move(at < 0 ? places.at(-1) : (places[at - 1] ?? now)),
    Home: () => move(places[0]),
    End: () => move(places.at(-1)),
    Enter: () => pick(now),
    " ": () => pick(now),
    Escape: leave,
  };
  if (!(event.key in moves)) return;
  event.preventDefault();
  moves[event.key]();
}
