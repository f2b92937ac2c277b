// The findings viewer on a summary that another view draws. Spans count code points, as Python does.

const LEAD_IN = 15; // characters

function overlaps([start, end], spans) {
  return spans.some((other) => other[0] < end && start < other[1]);
}

/** The span of each token in the summary that they spell. */
function spansIn(summary, tokens) {
  let [done, points] = [0, 0];
  return tokens.map((token) => {
    const found = Math.max(done, summary.indexOf(token, done));
    const start = points + Array.from(summary.slice(done, found)).length;
    [done, points] = [found + token.length, start + Array.from(token).length];
    return [start, points];
  });
}

/** The part of `text` from `start` to `end`. The line's end is cut, so it opens shortly before `sought`. */
function excerpt(text, [start, end], sought, marked) {
  const characters = Array.from(text); // spans count code points
  const part = (from, to) => characters.slice(from, to).join("");
  const isLate = sought - start > 2 * LEAD_IN;
  const from = isLate ? Math.max(start, characters.lastIndexOf(" ", sought - LEAD_IN) + 1) : start;
  const [first, last] = marked ?? [end, end];
  return h("q", from > start && "…", part(from, first), marked && h("u", part(first, last)), part(last, end));
}

/** A faulted sentence over its first evidence, each from near the words that the check marked. */
function besideEvidence({ span, evidence: [evidence], matches, findings: [finding] }, summary, text) {
  const marked = finding.spans[0];
  const at = (marked ?? span)[0];
  const said = [h("span", "Summary"), excerpt(summary, span, at, marked)];
  if (!evidence) return h("span.contrast", ...said, h("span", "Text"), h("span", "No sentence shares its words."));
  const nearest = matches.toSorted(([a], [b]) => Math.abs(a[0] - at) - Math.abs(b[0] - at)).map(([, source]) => source);
  const [sought] = [...finding.source_spans, ...nearest].find((source) => overlaps(source, [evidence])) ?? evidence;
  return h("span.contrast", ...said, h("span", "Text"), excerpt(text, evidence, sought));
}

/**
 * Marks the doubtful `words`, and lists the findings under the verdict, which opens on `Findings`.
 * `onpoint(sentence, finding)` hears what to light, and `onpick(word)` the word where it went wrong.
 * `under(word)` may give a node to follow the findings of the sentence that starts with that word.
 * With `repair`, a doubtful sentence has a button, as in `repairControl`.
 */
class Doubts {
  constructor(text, tokens, words, options) {
    Object.assign(this, { text, tokens, words, options, sentences: [], head: h("summary"), list: h("div.reasons") });
    const root = h("div");
    const folded = h("details", this.head, root);
    folded.ontoggle = () => (this.whole ??= new Findings(root, text, { live: options.live, headless: true })).show(this.check);
    this.node = h("div.doubts", folded, this.list);
  }

  show(check) {
    const { words } = this;
    const spans = spansIn(check.summary, this.tokens);
    const isWaiting = isUnderWay(check, this.options.live);
    // Before a verdict, a sentence's findings are the exact ones.
    const faulted = check.sentences.filter((sentence) => sentence.doubtful !== false && sentence.findings.length);
    const atFault = faulted.flatMap((sentence) => sentence.findings.flatMap((finding) => finding.spans));
    this.check = check;
    this.sentences = spans.map((span) => check.sentences.find((sentence) => overlaps(span, [sentence.span])));
    words.mark("doubtful", (word) => this.sentences[word]?.doubtful);
    words.mark("at-fault", (word) => overlaps(spans[word], atFault));

    const { kind, title, detail } = headlineOf(check, isWaiting);
    const weakest = kind === "doubtful" ? "the weakest has" : "lowest";
    const support = !this.options.hidesSupport && check.score != null && check.score < 1 && kind !== "unclaimed" && `${weakest} support ${hundredths(check.score)} of 1`;
    const further = [detail, support].filter(Boolean).map((part) => ` · ${part}`).join("");
    Object.assign(this.head, { title: check.note ?? "" }).dataset.verdict = kind;
    redraw(this.head, [title, further], () => [h("b.verdict-label", title), further]);
    const rows = (sentence) => sentence.findings.map((finding) => this.row(sentence, finding, spans));
    const under = (sentence) => h("div.remedies", this.options.under?.(this.sentences.indexOf(sentence)), repairControl(sentence, check.summary, this.options));
    redraw(this.list, faulted, () => faulted.map((sentence) => h("div.faulted", h("div", ...rows(sentence)), under(sentence))));
    if (isWaiting) this.node.classList.add("keeps-room");
    this.whole?.show(check);
  }

  row(sentence, finding, spans) {
    const { onpoint, onpick, pickHint } = this.options;
    const word = spans.findIndex((span) => overlaps(span, finding.spans.slice(0, 1)));
    const canPick = Boolean(onpick) && word >= 0;
    const opening = finding === sentence.findings[0] && besideEvidence(sentence, this.check.summary, this.text);
    const row = h(canPick ? "button.finding" : "p.finding", opening, finding.message, canPick && h("span.why", pickHint));
    const point = (isOn) => () => {
      this.words.mark("pointed", (place) => isOn && overlaps(spans[place], finding.spans));
      onpoint(isOn ? sentence : null, finding);
    };
    row.onmouseenter = row.onfocus = point(true);
    row.onmouseleave = row.onblur = point(false);
    row.onclick = () => canPick && onpick(word);
    return Object.assign(row, { tabIndex: 0, title: sentence.evidence_text.join("\n") });
  }
}

/** Lights a sentence's evidence among `words`, which have these `spans`, and scrolls to it. */
function lightEvidence(words, spans, sentence, finding) {
  const [evidence, cause] = [sentence?.evidence ?? [], (sentence && finding?.source_spans) || []];
  words.mark("evidence", (place) => overlaps(spans[place], evidence));
  words.mark("cause", (place) => overlaps(spans[place], cause));
  words.node.classList.toggle("lit", spans.some((span) => overlaps(span, evidence)));
  const first = spans.findIndex((span) => overlaps(span, cause.length ? cause : evidence.slice(0, 1)));
  if (first >= 0) words.reveal(first);
}
