// A summary whose words lead to their places in the text, which text_marks.js draws. Options:
//   quotes      the model takes whole sentences      canInspect  a finding leads to Inspect
//   isSecond    it stands under the chosen model's   canRepair   a finding offers verified decoding
const marksBoard = (window.summscopeMarks ??= { summaries: new Map() });
const WORD_KEYS = { generated: "generated", replaced: "filled in by attention", jump: "jumps to another place in the text", ...REPAIRED };

const hasLetters = (text) => /[\p{L}\p{N}]/u.test(text);

/** The stretches of the text that a sentence copied without a break. Each word gets its `run`. */
function copiedRuns(words, characters) {
  const runs = [];
  let last;
  for (const word of words.filter(({ span }) => span)) {
    const [start, end] = word.span;
    const goesOn = last?.sentence === word.sentence && last.section === word.section;
    const isNext = goesOn && last.span[1] <= start && !hasLetters(characters.slice(last.span[1], start).join(""));
    if (isNext) last.run[1] = end;
    else if (hasLetters(word.text) || !goesOn) runs.push([start, end]);
    else continue; // a comma from elsewhere is no jump
    Object.assign(word, { run: runs.at(-1), jumps: goesOn && !isNext });
    last = word;
  }
  return runs;
}

function spacedWords(words, nodes, showsJumps) {
  let last;
  return words.flatMap((word, place) => {
    if (!word.text) return [nodes[place]];
    const isSpaced = last && (word.space || last.sentence !== word.sentence);
    const gap = last && last.section !== word.section ? "\n\n" : word.newLine ? "\n" : isSpaced && " ";
    last = word;
    return [gap, showsJumps && word.jumps && h("span.jump"), nodes[place]];
  });
}

class MarkedSummary {
  constructor({ text, words, read, check, repairs, options }, onpick, repair) {
    const characters = Array.from(text);
    Object.assign(this, { text, words, options, runs: copiedRuns(words, characters) });
    this.unread = options.isSecond ? [] : [[0, read[0]], [read[1], characters.length]];
    const copies = words.some((word) => word.span); // if not, a mark on each word would say nothing
    const nodes = words.map((word) => h(word.span || (copies && hasLetters(word.text)) ? `span.word.${word.origin}` : "span.word", word.text));
    const paragraph = h(options.isSecond ? "p.second-summary" : "p.summary", ...spacedWords(words, nodes, !options.quotes));
    this.summary = new Words(paragraph, nodes, { onhover: (place) => this.pointAt(place) });
    this.doubts = check && new Doubts(text, words.map((word) => word.text), this.summary, {
      onpoint: (sentence, finding) => marksBoard.box?.point(this.evidenceOf(sentence, finding), ["cause", "evidence"]),
      onpick: options.canInspect && onpick,
      pickHint: "See why in Inspect",
      live: true,
      repair: options.canRepair && repair,
    });
    markRepaired(this.summary, words.map((word) => word.sentence), repairs);
    const legend = Object.entries(WORD_KEYS).filter(([kind]) => paragraph.querySelector(`.${kind}`));
    const keys = legend.map(([kind, label]) => (kind === "jump" ? h("span", h("span.jump"), label) : h(`span.${kind}`, label)));
    this.node = h("div.viewer.marked", paragraph, keys.length > 0 && h("p.legend", ...keys), this.doubts?.node, repairRecord(repairs));
  }

  show(check) {
    this.doubts?.show(check);
    const sentences = check?.sentences ?? [];
    const lit = sentences.flatMap(({ evidence, findings }) => [...evidence, ...findings.flatMap((finding) => finding.source_spans)]);
    this.marks = { quoted: this.options.quotes ? this.runs : [], unread: this.unread };
    this.edges = [...this.words.flatMap((word) => word.span ?? []), ...this.unread.flat(), ...lit.flat()];
  }

  evidenceOf(sentence, finding) {
    return sentence ? { evidence: sentence.evidence, cause: finding?.source_spans ?? [] } : {};
  }

  pointAt(place) {
    const [word, sentence] = [this.words[place], this.doubts?.sentences[place]];
    const run = word?.span && [word.run ?? word.span];
    const origin = run ? { linked: [word.span], run, copied: this.options.quotes ? [] : run } : {};
    this.summary.mark("linked", (other) => other === place && word.span);
    marksBoard.box?.point({ ...this.evidenceOf(sentence?.doubtful && sentence), ...origin }, ["run", "evidence"]);
  }

  /** Hears which span of the text is pointed at, and returns what to mark there. */
  onpoint(span) {
    const isCopy = (word) => span && word.span && overlaps(word.span, [span]);
    this.summary.mark("linked", (place) => isCopy(this.words[place]));
    return this.words.some(isCopy) ? { linked: [span] } : {};
  }
}

// Streamlit calls this again as verdicts come, which must not take the reader from their place.
function render({ data, key, parentElement, setTriggerValue }) {
  const drawing = JSON.stringify([data.text, data.words, data.repairs, data.options, Boolean(data.check)]);
  if (parentElement.drawing !== drawing) {
    parentElement.summary?.node.remove();
    parentElement.summary = new MarkedSummary(structuredClone(data), (word) => setTriggerValue("picked", word), (edit) => setTriggerValue("repair", edit));
    parentElement.drawing = drawing;
    parentElement.append(parentElement.summary.node);
  }
  const { summary } = parentElement;
  summary.show(data.check);
  marksBoard.summaries.set(key, summary);
  marksBoard.box?.draw();
  return () => {
    if (marksBoard.summaries.get(key) === summary) marksBoard.summaries.delete(key);
    marksBoard.box?.draw();
  };
}
