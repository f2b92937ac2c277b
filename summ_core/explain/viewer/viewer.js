/**
 * A trace as linked text. Options, all optional:
 *   panels       which to show, in order        card         false shows it only for a pinned word
 *   notes        show the trace's notes         scales       fixed tops for the colour scales
 *   against      other summaries, as tokens     marks        mark novel and repeated words
 *   pinned       the word to start on           method       the saliency method to start on
 *   fixedMethod  offer no other method          aligned      a fixed height for the summary
 *   brief        make that height a headline's  figures      {label, value, isBest} to list under it
 *   title        names it in a saved figure     instead      the pinned word's rival, as in `contrast`
 *   request({pinned, method, instead}), choose(candidate), branch(word, alternative)
 *                what a live model can be asked for; an offline page has none of them
 */
class Viewer {
  constructor(root, trace, options = {}) {
    Object.assign(this, { trace, options, hovered: null, sourceWord: null, articles: [] });
    this.pinned = options.pinned ?? null;
    const wasContrasted = trace.attributions.some((each) => each.word === this.pinned && each.rival != null);
    this.instead = options.instead ?? (wasContrasted || null);
    const methods = methodsOnOffer(this);
    const ready = methods.find((method) => attributionOf(trace, method, null));
    const fallback = options.fixedMethod ? undefined : ready;
    this.method = methods.includes(options.method) ? options.method : fallback;
    this.attentionScale = options.scales?.attention ?? largest((trace.attention ?? []).map(largest));

    this.summary = this.buildSummary();
    this.values = h("span.signal-values");
    this.doubts = trace.check && new Doubts(trace.check, trace.summary_tokens, this.summary, {
      onpoint: (sentence, finding) => this.light(sentence, finding),
      onpick: trace.attention && ((word) => (options.request ? this.contrast(word, true) : this.pin(word))),
      pickHint: options.request ? "Why this word?" : "See the alternatives",
    });
    this.card = trace.attention ? h("aside.card") : null;
    const builders = { attention: attentionPanel, coverage: coveragePanel, saliency: saliencyPanel, candidates: candidatesPanel, evidence: evidencePanel };
    const names = trace.attention ? (options.panels ?? ["attention", "coverage", "saliency", "candidates"]) : ["evidence"];
    this.panels = names.map((name) => builders[name](this));
    root.replaceChildren(
      h(
        ["div.viewer", ...["aligned", "brief"].filter((name) => options[name])].join("."),
        h("div.top", h("div.written", this.summary.node, this.legend(), this.figures(), this.doubts?.node), this.card),
        options.notes && trace.notes.length > 0 && h("p.notes", trace.notes.join(" ")),
        h(names.length === 4 ? "div.panels.four" : "div.panels", ...this.panels.map((panel) => panel.node)),
      ),
    );
    root.firstChild.dataset.model = options.title ?? trace.model;
    this.draw();
  }

  /** The summary word in focus: the one pointed at, or else the pinned one. */
  get word() {
    return this.hovered ?? this.pinned;
  }

  article() {
    const words = articleWords(this.trace, { onhover: (place) => this.hoverSource(place) });
    const { close_gate: closed, hide: hidden } = this.trace.what_if;
    const changed = new Set([...closed, ...hidden]);
    words.mark("removed", (place) => changed.has(place));
    this.articles.push(words);
    return words;
  }

  buildSummary() {
    const { trace, options } = this;
    const handlers = { onhover: (word) => this.hover(word), onpick: trace.attention && ((word) => this.pin(word)) };
    const words = summaryWords("p.summary", trace.candidates[trace.candidate], handlers);
    const differing = (options.against ?? []).map((tokens) => differences(trace.summary_tokens, tokens));
    words.mark("differs", (word) => differing.length > 0 && differing.every((differs) => differs[word]));
    words.mark("novel", (word) => options.marks && trace.novel[word]);
    words.mark("repeated", (word) => options.marks && trace.repeated[word]);
    words.mark("made", (word) => !options.marks && trace.p_gen && trace.origins[word] === "generated");
    words.mark("filled", (word) => trace.origins[word] === "replaced");
    words.mark("overruled", (word) => trace.overruled?.[word]);
    words.node.tabIndex = 0;
    words.node.onkeydown = (event) => this.press(event);
    words.node.onblur = () => this.hover(null);
    return words;
  }

  legend() {
    const labels = { differs: "differs", novel: "not in the article", repeated: "repeated", made: "generated, not copied", filled: "filled in by attention", overruled: "the constraint overruled the model" };
    const shown = Object.keys(labels).filter((kind) => this.summary.node.querySelector(`.${kind}:not(:empty)`));
    const past = this.trace.decoder_attention && h("span.muted", "green: attention over the summary so far");
    return h("p.legend", ...shown.map((kind) => h(`span.${kind}`, labels[kind])), past, this.values);
  }

  figures() {
    const figure = ({ label, value, isBest }) => h(isBest ? "span.best" : "span", h("b", value), label);
    return this.options.figures && h("p.figures", ...this.options.figures.map(figure));
  }

  press(event) {
    const shown = this.trace.summary_tokens.flatMap((token, word) => (token ? [word] : []));
    const now = this.word;
    const moves = {
      ArrowRight: () => this.hover(shown.find((word) => now == null || word > now) ?? now),
      ArrowLeft: () => this.hover(shown.findLast((word) => now == null || word < now) ?? now),
      Home: () => this.hover(shown[0]),
      End: () => this.hover(shown.at(-1)),
      Enter: () => this.pin(now),
      " ": () => this.pin(now),
      Escape: () => ((this.hovered = null), this.pin(null)),
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    moves[event.key]();
  }

  hover(word) {
    if (word === this.hovered) return;
    this.hovered = word;
    this.draw();
    const sentence = this.doubts?.sentences[word];
    this.light(sentence?.doubtful || !this.trace.attention ? sentence : null);
    if (this.word == null || !this.trace.attention) return;
    const place = placeOfLargest(this.trace.attention[this.word]);
    for (const article of this.articles) article.reveal(place);
  }

  light(sentence, finding) {
    for (const article of this.articles) lightEvidence(article, this.trace.source_spans, sentence, finding);
  }

  /** The coverage slider lets go of any pinned word, so that every panel is about one word. */
  scrub(word) {
    if (this.pinned != null) this.pin(null);
    this.hover(word);
  }

  hoverSource(place) {
    if (place === this.sourceWord || !this.trace.attention) return;
    this.sourceWord = place;
    this.drawSummary();
  }

  pin(word) {
    this.pinned = word === this.pinned ? null : word;
    this.instead = null;
    this.changed();
  }

  /** Why this word and not `instead`: an action, true for the likeliest rival, or null for none. */
  contrast(word, instead) {
    Object.assign(this, { pinned: word, instead });
    if (!this.method || this.method === "openness") this.method = "gradient";
    this.changed();
  }

  useMethod(method) {
    this.method = method || undefined;
    this.changed();
  }

  changed() {
    this.draw();
    this.options.request?.({ pinned: this.pinned, method: this.method ?? null, instead: this.instead });
  }

  receive(attributions) {
    this.trace.attributions = attributions;
    this.draw();
  }

  draw() {
    this.drawSummary();
    for (const panel of this.panels) panel.draw();
  }

  drawSummary() {
    const { trace, summary, sourceWord, word } = this;
    if (sourceWord != null) summary.paint("attention", trace.attention.map((row) => row[sourceWord]), this.attentionScale);
    else summary.paint("coverage", word == null ? null : trace.decoder_attention?.[word], 1);
    summary.mark("focused", (each) => each === word);
    summary.mark("pinned", (each) => each === this.pinned);
    for (const article of this.articles) article.mark("focused", (place) => place === sourceWord);
    const byWord = trace.signals.filter(({ featured, axes }) => featured && axes.join() === "summary");
    const valueOf = (signal) => (signal.is_sentence_number ? trace[signal.name][word] + 1 : brief(trace[signal.name][word]));
    this.values.textContent = word == null ? "" : byWord.map((signal) => `${signal.label}: ${valueOf(signal)}`).join(" · ");
    this.card?.replaceChildren(...wordCard(this));
    this.card?.toggleAttribute("hidden", this.options.card === false && this.pinned == null);
  }
}
