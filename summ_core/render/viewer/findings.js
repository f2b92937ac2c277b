// The one viewer of a check. It takes `Check.to_dict()`, and of the other files needs only dom.js.

const VERDICT_LABELS = {
  supported: "Supported",
  copied: "Copied whole",
  doubtful: "Doubtful",
  unclaimed: "No claim",
  waiting: "Checking…",
  unjudged: "No verdict",
};
const MOST_QUOTES = 3;
const MOST_OMITTED = 5;
const MOST_DETAILS = 16;

function several(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** What is under a half is never rounded up to it, since the verdict turns there. */
function hundredths(value) {
  return (value < 0.5 ? Math.min(value, 0.49) : value).toFixed(2);
}

function verdictOf(sentence, isWaiting) {
  if (sentence.is_claim === false) return "unclaimed";
  if (sentence.support == null) return isWaiting ? "waiting" : "unjudged";
  if (sentence.doubtful) return "doubtful";
  return sentence.support === 1 && sentence.entailment == null ? "copied" : "supported";
}

/** A check that lacks a verdict, and has no note to say why, is still being worked out. */
function isUnderWay(check, isLive) {
  return Boolean(isLive) && check.score == null && !check.note;
}

/** The verdict on the whole summary: its `kind`, its `title`, and a `detail` to follow that. */
function headlineOf(check, isWaiting) {
  const verdicts = check.sentences.map((sentence) => verdictOf(sentence, isWaiting));
  const count = (...kinds) => verdicts.filter((kind) => kinds.includes(kind)).length;
  const [claims, doubtful, open] = [verdicts.length - count("unclaimed"), count("doubtful"), count("waiting", "unjudged")];
  if (open && isWaiting) return { kind: "waiting", title: "Checking…", detail: `${claims - open} of ${several(claims, "sentence")} judged` };
  const lacking = open ? `no verdict on ${several(open, "sentence")}` : `of ${claims} checked`;
  if (doubtful) return { kind: "doubtful", title: several(doubtful, "doubtful sentence"), detail: lacking };
  const exact = check.sentences.flatMap((sentence) => sentence.findings).length;
  if (open) return { kind: "unjudged", title: "No verdict", detail: exact ? several(exact, "exact finding") : "evidence only" };
  if (!claims) return { kind: "unclaimed", title: "No claim to check", detail: "" };
  return { kind: "supported", title: "Nothing doubtful found", detail: count("copied") === claims ? "all copied whole" : `${several(claims, "sentence")} checked` };
}

/** Leaves alone what has not changed, so that a reader keeps any selection, focus and scroll. */
function redraw(node, values, build) {
  const key = JSON.stringify(values);
  if (node.drawnFrom !== key) node.replaceChildren(...build().filter(Boolean));
  node.drawnFrom = key;
}

function gauge(label, value, about) {
  const fill = h("i");
  fill.style.width = `${100 * (value ?? 0)}%`;
  return Object.assign(h("div.gauge", h("span", label), h("b", value == null ? "–" : hundredths(value)), h("span.track", fill)), { title: about });
}

/** The summary cut into rows: each sentence with the rest of its line, and the lines between them. */
function rowsOf(markup, sentences) {
  const spans = sentences.map((sentence) => markup.place(sentence.span));
  const rows = [];
  let done = 0;
  const passOver = (end) => markup.showsAnything(done, end) && rows.push({ start: done, end });
  spans.forEach(([first, last], number) => {
    const line = markup.lineAt(first);
    const start = Math.max(done, line.start);
    const opens = start === line.start;
    passOver(line.tableHead?.start >= done ? line.tableHead.start : start);
    done = Math.min(spans[number + 1]?.[0] ?? Infinity, markup.lineAt(last - 1).end);
    const marker = opens && line.body <= first && line.marker;
    rows.push({ start: marker ? line.body : start, end: done, line, opens, marker });
  });
  passOver(markup.text.length);
  return rows;
}

/** A sentence and its verdict, beside its evidence. Opened, it shows that within the whole text. */
class ClaimRow {
  constructor({ start, end, line, opens, marker }, summary, source, ontoggle, under) {
    Object.assign(this, { start, end, summary, source, under, isOpen: false });
    this.said = h("p.said");
    if (line.level) Object.assign(this.said, { role: "heading", ariaLevel: Math.max(3, line.level) });
    this.ruling = h("p.ruling");
    this.remedies = h("div.remedies");
    this.quotes = h("div.quoted-text");
    this.opener = button("button.opener", "", () => ontoggle(this));
    const claim = h("div.claim-text", summary.drawHeadOver(line), this.said, this.ruling, this.remedies);
    claim.style.setProperty("--depth", line.depth);
    if (marker) claim.dataset.marker = marker;
    this.node = h("div.claim", claim, h("div.grounds", this.quotes, this.opener));
    for (const [name, is] of Object.entries({ "goes-on": !opens, "is-heading": line.level, "is-quoted": line.quoted })) {
      this.node.classList.toggle(name, Boolean(is));
    }
  }

  show(sentence, isWaiting) {
    this.sentence = sentence;
    const { findings, support } = sentence;
    const verdict = (this.node.dataset.verdict = verdictOf(sentence, isWaiting));
    const wrong = findings.flatMap((finding) => finding.spans);
    redraw(this.said, wrong, () => [this.summary.draw(this.start, this.end, { wrong })]);
    redraw(this.ruling, [verdict, support, findings], () => [
      h("b.verdict-label", VERDICT_LABELS[verdict]),
      ["supported", "doubtful"].includes(verdict) && Object.assign(h("span.support", ` ${hundredths(support)}`), { title: "Support, from 0 to 1" }),
      ...findings.map((finding) => h("span.reason", ` ${finding.message}`)),
    ]);
    redraw(this.remedies, [verdict], () => [this.under?.(sentence, this.summary.text)]);
    this.drawEvidence();
  }

  open(isOpen) {
    this.isOpen = isOpen;
    this.drawEvidence();
    const first = this.quotes.querySelector(".instead") ?? this.quotes.querySelector(".cited");
    if (isOpen && first) this.quotes.scrollTop = first.offsetTop - this.quotes.clientHeight / 3;
  }

  drawEvidence() {
    const { source, quotes, isOpen, sentence } = this;
    const { evidence, matches, findings } = sentence;
    const marks = { shared: matches.map(([, span]) => span), instead: findings.flatMap((finding) => finding.source_spans) };
    const excerpt = ([start, end]) => h("blockquote", source.drawHeadOver(source.lineAt(start)), source.draw(start, end, marks));
    const cited = evidence.slice(0, MOST_QUOTES).map((span) => source.place(span)).sort((a, b) => a[0] - b[0]);
    redraw(quotes, [isOpen, evidence, marks], () => {
      if (isOpen) return [source.draw(0, source.text.length, { ...marks, cited: evidence })];
      return cited.length ? cited.map(excerpt) : [h("p.faint", "No sentence of the text shares its words.")];
    });
    const more = evidence.length - cited.length;
    this.opener.textContent = isOpen ? "Show the evidence alone" : more ? `See ${more} more in the text` : cited.length ? "See it in the text" : "Read the text";
    this.opener.ariaExpanded = isOpen;
    quotes.tabIndex = isOpen ? 0 : -1;
    this.node.classList.toggle("is-open", isOpen);
  }
}

function omissionsOf({ sentences, details }, source, isFolded) {
  const item = ({ span }) => h("li", source.draw(...source.place(span), { lacked: details.map((detail) => detail.span) }));
  const rest = sentences.slice(MOST_OMITTED);
  const chips = details.slice(0, MOST_DETAILS).map(({ span, text }) => {
    const [start, end] = source.place(span);
    const counted = !/^\p{Lu}/u.test(text) && source.text.slice(end, end + 30).match(/^[ -]\p{Ll}{4,}/u); // as in "22 years"
    return h("li", source.draw(start, end), counted && h("span.faint", counted[0]));
  });
  const more = details.length - chips.length;
  const counts = [sentences.length && several(sentences.length, "important sentence"), details.length && (details.length === 1 ? "1 name or number" : `${details.length} names or numbers`)];
  const folded = h(
    "details",
    h("summary", h("b", "What the summary leaves out"), h("span.faint", counts.filter(Boolean).join(" · ") || "nothing that the model rates as important")),
    chips.length > 0 && h("ul.lacked-details", ...chips, more > 0 && h("li.faint", `and ${more} more`)),
    sentences.length > 0 && h("ul.lacked-sentences", ...sentences.slice(0, MOST_OMITTED).map(item)),
    rest.length > 0 && h("details", h("summary.faint", several(rest.length, "more sentence")), h("ul.lacked-sentences", ...rest.map(item))),
  );
  return Object.assign(folded, { open: !isFolded });
}

/**
 * Call `show` again as verdicts come. Options, all optional:
 *   live     more verdicts may come          compact   smaller, with the omissions folded and no caveat
 *   title    stands above the verdict        headless  the caller shows the verdict on the whole
 *   under(sentence, summary)  may give a node to follow a sentence's verdict
 */
class Findings {
  constructor(root, text, options = {}) {
    Object.assign(this, { options, source: new Markup(text), rows: [] });
    this.head = Object.assign(h("header.overall"), { role: options.live ? "status" : null });
    [this.note, this.list, this.omitted, this.caveat] = [h("p.check-note"), h("div.claims"), h("div.omitted"), h("p.faint.caveat")];
    this.node = h(options.compact ? "div.findings.compact" : "div.findings", !options.headless && this.head, this.note, this.list, this.omitted, this.caveat);
    this.node.onkeydown = (event) => this.press(event);
    root.replaceChildren(this.node);
  }

  show(check) {
    const { options } = this;
    const isWaiting = isUnderWay(check, options.live);
    const { kind, title, detail } = headlineOf(check, isWaiting);
    const completeness = check.omissions?.completeness;
    this.head.dataset.verdict = kind;
    redraw(this.head, [title, detail, check.score, completeness], () => [
      h("div.headline", options.title ? h("h2", options.title) : null, h("b.verdict-label", title), h("span.faint", detail)),
      gauge("Lowest support", kind === "unclaimed" ? null : check.score, "How well the text supports the weakest sentence, from 0 to 1"),
      completeness != null && gauge("Completeness", completeness, "How much of what matters in the text the summary has, from 0 to 1"),
    ]);
    redraw(this.list, [check.summary, check.sentences.map((sentence) => sentence.span)], () => [this.buildRows(check)]);
    if (isWaiting) this.list.classList.add("keeps-room");
    this.rows.forEach((row, number) => row.show(check.sentences[number], isWaiting));
    redraw(this.note, [check.note], () => [check.note]);
    redraw(this.omitted, [check.omissions], () => [check.omissions && omissionsOf(check.omissions, this.source, options.compact)]);
    redraw(this.caveat, [check.caveat], () => [!options.compact && check.caveat]);
  }

  buildRows(check) {
    const [summary, drawn] = [new Markup(check.summary), new DocumentFragment()];
    const toggle = (chosen) => this.rows.forEach((row) => (row === chosen || row.isOpen) && row.open(!row.isOpen));
    this.rows = [];
    this.list.classList.remove("keeps-room");
    drawn.append(h("div.claim.column-names", h("span", "Summary"), h("span", "Evidence in the text")));
    for (const row of rowsOf(summary, check.sentences)) {
      if (row.line) this.rows.push(new ClaimRow(row, summary, this.source, toggle, this.options.under));
      drawn.append(row.line ? this.rows.at(-1).node : h("details.unchecked", h("summary.faint", "A part that is not checked"), h("p", summary.draw(row.start, row.end))));
    }
    return drawn;
  }

  /** The arrow keys go from sentence to sentence, and Escape closes the whole text. */
  press(event) {
    const row = this.rows.find(({ node }) => node.contains(event.target));
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (row?.isOpen && event.key === "Escape") {
      row.open(false);
      row.opener.focus();
    } else if (step && event.target === row?.opener) {
      const openers = this.rows.map(({ opener }) => opener).filter((opener) => opener.checkVisibility({ visibilityProperty: true }));
      openers[openers.indexOf(row.opener) + step]?.focus();
      event.preventDefault();
    }
  }
}
