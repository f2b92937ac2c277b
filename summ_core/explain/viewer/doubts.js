// What the check found, for any view of a summary. Its spans count code points, as Python does.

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

/**
 * Marks the doubtful words, and lists the findings. `onpoint(sentence, finding)` hears what to
 * light, and `onpick(word)` the word where a finding went wrong.
 */
class Doubts {
  constructor(check, tokens, words, { onpoint, onpick, pickHint }) {
    const spans = spansIn(check.summary, tokens);
    this.sentences = spans.map((span) => check.sentences.find((sentence) => overlaps(span, [sentence.span])));
    const doubtful = check.sentences.filter((sentence) => sentence.doubtful);
    const atFault = doubtful.flatMap((sentence) => sentence.findings.flatMap((finding) => finding.spans));
    words.mark("doubtful", (word) => this.sentences[word]?.doubtful);
    words.mark("at-fault", (word) => overlaps(spans[word], atFault));

    const rowsOf = (sentences) => sentences.flatMap((sentence) =>
      sentence.findings.map((finding) => {
        const word = spans.findIndex((span) => overlaps(span, finding.spans.slice(0, 1)));
        const canPick = onpick && word >= 0;
        const row = h(canPick ? "button.finding" : "p.finding", finding.message, canPick && h("span.why", pickHint));
        const point = (isOn) => () => {
          words.mark("pointed", (place) => isOn && overlaps(spans[place], finding.spans));
          onpoint(isOn ? sentence : null, finding);
        };
        row.onmouseenter = row.onfocus = point(true);
        row.onmouseleave = row.onblur = point(false);
        row.onclick = () => canPick && onpick(word);
        return Object.assign(row, { tabIndex: 0, title: sentence.evidence_text.join("\n") });
      }),
    );
    const count = doubtful.length === 1 ? "1 doubtful sentence" : `${doubtful.length} doubtful sentences`;
    const mild = rowsOf(check.sentences.filter((sentence) => !sentence.doubtful));
    const more = mild.length ? ` · ${mild.length} mild ${mild.length === 1 ? "finding" : "findings"}` : "";
    const title = h("b", doubtful.length ? count : "Nothing doubtful found");
    const head = h("summary", title, `${more} · support from the text ${check.score.toFixed(2)} · a hint, not a verdict`);
    this.node = h("div.doubts", h("details", head, ...mild, h("p.muted", check.caveat)), ...rowsOf(doubtful));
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
