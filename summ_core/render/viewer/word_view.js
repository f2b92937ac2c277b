/** The view of a model that writes word by word, or of a summary that no network wrote. */
class WordView extends BaseView {
  constructor(root, trace, options) {
    super(trace, options);
    Object.assign(this, { hovered: null, sourceWord: null, values: h("span.signal-values") });
    this.attentionScale = options.scales?.attention ?? largest((trace.attention ?? []).map(largest));

    const hasSaliency = methodsOnOffer(this).length > 0;
    this.summary = this.buildSummary({ onhover: (word) => this.hover(word), onpick: (trace.attention || hasSaliency) && ((word) => this.pin(word)) });
    this.summary.mark("made", (word) => !options.marks && trace.p_gen && trace.origins[word] === "generated");
    this.summary.mark("filled", (word) => trace.origins[word] === "replaced");
    this.summary.mark("forced", (word) => trace.forced?.[word]);
    this.summary.mark("overruled", (word) => trace.overruled?.[word]);
    markRepaired(this.summary, trace.summary_sentences, trace.repairs);
    this.doubts = this.buildDoubts(
      trace.attention && ((word) => (options.request ? this.contrast(word, true) : this.pin(word))),
      options.request ? "Why this word?" : "See the alternatives",
    );
    this.card = trace.attention ? h("aside.card") : null;
    const past = trace.decoder_attention && h("span.muted", "green: attention over the summary so far");
    const written = [this.summary.node, this.legend(past, this.values)];
    if (trace.attention) this.mount(root, written, { attention: attentionPanel, coverage: coveragePanel, saliency: saliencyPanel, candidates: candidatesPanel });
    else this.mount(root, written, { evidence: evidencePanel, saliency: saliencyPanel }, hasSaliency ? ["evidence", "saliency"] : ["evidence"]);
  }

  /** The summary word in focus: the one pointed at, or else the pinned one. */
  get word() {
    return this.hovered ?? this.pinned;
  }

  get stepInFocus() {
    return this.word;
  }

  nameOf(word) {
    return `“${this.trace.summary_tokens[word]}”`;
  }

  press(event) {
    const shown = this.trace.summary_tokens.flatMap((token, word) => (token ? [word] : []));
    walk(event, shown, this.word, {
      move: (word) => this.hover(word),
      pick: (word) => this.pin(word),
      leave: () => ((this.hovered = null), this.pin(null)),
    });
  }

  hover(word) {
    if (word === this.hovered) return;
    this.hovered = word;
    this.draw();
    const sentence = this.doubts?.sentences[word];
    this.light(sentence?.doubtful || !this.trace.attention ? sentence : null);
    if (this.word == null || !this.trace.attention) return;
    const place = placeOfLargest(this.trace.attention[this.word]);
    for (const article of this.articles) if (!article.holdsStill) article.reveal(place);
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
