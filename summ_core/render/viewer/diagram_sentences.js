// The diagram of a model that takes a sentence a step. Each row is a sentence in the running.

const SENTENCE_ROWS = 6;
const SENTENCES_HEIGHT = 300;
const MOST_LINES = 4; // so that any three sentences fit

class SentencePicture {
  constructor(diagram) {
    const { trace } = diagram;
    Object.assign(this, { diagram, trace, steps: [...trace.decisions.keys()], opening: 0, places: [] });
    trace.source_sentences.forEach((number, place) => (this.places[number] ??= []).push(place));
    this.mostOpen = largest(trace.gate_openness) || 1;
    Object.assign(diagram.parts, {
      attention: { name: "attention", stage: "attention", title: "score", signals: [], purpose: "Every sentence is scored as the next one, in ROUGE points: a sum of named terms.", equation: "S_{t,i} = \\sum \\text{terms}" },
      beam: { ...diagram.parts.beam, equation: "S = \\sum_t S_t" },
      summary: { ...diagram.parts.summary, purpose: "The sentences taken so far. The summary has them in the text's order." },
    });
    diagram.parts.coverage ??= { name: "coverage", stage: "attention", title: "coverage", signals: [], purpose: TERMS.coverage.about };
    for (const [name, part] of Object.entries(diagram.parts)) if (part.signals.some((signal) => signal.name in RATINGS)) delete diagram.parts[name];
  }

  get decision() {
    return this.trace.decisions[this.diagram.step];
  }

  get searchStep() {
    return this.diagram.step;
  }

  /** The sentence that the cards speak of. */
  get sentence() {
    const { sentence, place } = this.diagram.opened ?? {};
    const { decision } = this;
    return sentence ?? this.trace.source_sentences[place] ?? decision.sentence ?? runnerUp(decision) ?? 0;
  }

  /** And the word: the one pressed, or else the one that the gate passes most of. */
  get focus() {
    return this.diagram.opened?.place ?? highest(this.places[this.sentence], (place) => this.trace.gate_openness[place]);
  }

  neighbour(by) {
    return { sentence: clamp(this.sentence + (this.diagram.opened?.sentence == null ? 0 : by), 0, this.places.length - 1) };
  }

  /** The winner, the last one taken and as many of the best others as fit, in the text's order. */
  shown(room) {
    const { scores, bars, sentence } = this.decision;
    const ranked = [...scores.keys()].sort((a, b) => Boolean(bars[a]) - Boolean(bars[b]) || scores[b] - scores[a]);
    const wanted = [sentence, this.trace.decisions[this.diagram.step - 1]?.sentence, ...ranked].filter((number) => number != null);
    const rows = [...new Set(wanted)].slice(0, SENTENCE_ROWS).map((number) => this.lines(number, room));
    const isOverfull = () => rows.reduce((sum, { height }) => sum + height, 0) > SENTENCES_HEIGHT;
    while (isOverfull()) rows.pop();
    if (!rows.some(({ number }) => number === this.sentence)) rows.push(this.lines(this.sentence, room));
    while (isOverfull() || rows.length > SENTENCE_ROWS) rows.splice(-2, 1);
    return rows.sort((a, b) => a.number - b.number);
  }

  draw(room) {
    const { diagram, trace, decision } = this;
    const { parts, step } = diagram;
    const named = {
      text: { part: parts.text, width: 140, grow: 0, about: "the sentences that are in the running now" },
      encoder: { part: parts.encoder, width: 92, grow: 0, about: "reads words in context" },
      gate: { part: partWith(parts, "gate_openness"), width: 480, grow: 6, about: "filters the text: it lets through the words that a summary is likely to need, and dims the rest" },
      coverage: { part: parts.coverage, width: 186, about: "finds the words that the summary has said, and charges for repeats" },
      score: { part: parts.attention, width: 170, about: "what each sentence would add to the summary" },
      decoder: { part: parts.decoder, width: 144, about: "takes one sentence at each step, or stops" },
    };
    const all = Object.values(named);
    const width = spread(all, room);
    const [top, height] = [ROWS_TOP, SENTENCES_HEIGHT];
    const rows = this.shown(named.gate.width - 22);
    const numbers = rows.map(({ number }) => number);
    const spare = rows.reduce((rest, row) => rest - row.height, height) / rows.length;
    rows.reduce((edge, row) => (row.y = edge + (row.height + spare) / 2) + (row.height + spare) / 2, top);
    const allowed = numbers.filter((number) => !decision.bars[number] || number === decision.sentence);
    const tips = allowed.map((number) => decision.scores[number] - decision.terms.coverage[number]);
    const [least, most] = [Math.min(0, ...allowed.map((number) => decision.scores[number])), Math.max(1, ...tips)];
    const xOf = (score) => named.score.x + 10 + ((named.score.width - 82) * (score - least)) / (most - least);
    const [stopY, target] = [top + height + 15, [named.decoder.end - 100, top + height / 2]];
    const toDecoder = (option, y) => {
      const isTaken = option === decision.sentence;
      const thickness = 1 + (22 * Math.max(0, scoreOf(decision, option))) / most;
      return curve(".blue", [named.score.end - 4, y], target, isTaken ? Math.max(5, thickness) : thickness, { key: String(option), "stroke-opacity": isTaken ? 0.85 : 0.22 });
    };
    const said = trace.gate_openness.map(() => 0);
    for (const { sentence } of trace.decisions.slice(0, step)) for (const place of this.places[sentence]) said[place] = 1;
    const rack = chipRack(diagram, all, stopY + 16, width);
    const band = writtenBand(diagram, rack.bottom, width, (_, ...where) => this.taken(...where));
    const frames = numbers.map((number) => [this.places[number][0], this.places[number].at(-1) + 1]);
    const marks = [
      all.map((column) => columnFrame(diagram, column, 4, stopY + 16)),
      textStrip(diagram, named.text.x + 9, top, height, [["green", said]], frames),
      encoderSpine(named.encoder, top, top + height),
      mark(
        "g.inert",
        { key: "choice" },
        mark("g", null, allowed.map((number) => toDecoder(number, rows[numbers.indexOf(number)].y)), !decision.stop_bar && toDecoder(null, stopY)),
        box(".axis", xOf(0) - 0.5, top + 4, 1, height - 8),
        decision.stop_bar
          ? ["can't stop yet:", "the summary", "is too short"].map((line, i) => label(".gloss.right", named.decoder.end - 10, target[1] - 96 + 18 * i, line))
          : label(".gloss.right", named.score.end - 8, stopY + 5, "stopping scores ", traced("stop", 0)),
        legend(diagram, named.gate.x + 10, stopY + 5, [[".solid.amber", "more of the word gets through", { "fill-opacity": 0.7 }], [".solid.amber", "less of it", { "fill-opacity": 0.15 }]]),
        step > 0 && legend(diagram, named.coverage.x + 10, stopY + 5, [[".lost.green", "taken off its score"]]),
        this.verdict(target),
      ),
      mark("g", { key: "rows" }, rows.map((row) => this.row(named, row, xOf))),
      this.wayOn(named.decoder, stopY),
      rack.marks,
      band.marks,
    ];
    return { width, height: band.bottom, band: rack.bottom, marks };
  }

  /** A sentence set in lines about its row's middle. Only a very long one is cut. */
  lines(number, room) {
    const { source_tokens: tokens, source_spans: spans } = this.trace;
    const places = this.places[number].slice(0, 100);
    const hasSpace = (i) => i > 0 && spans[places[i]][0] > spans[places[i - 1]][1];
    const words = this.diagram.ruler.flow(places.map((place) => tokens[place]), hasSpace, room - 12, 17, "serif");
    const shown = words.map((word, i) => ({ ...word, place: places[i] })).filter(({ line }) => line < MOST_LINES);
    const { x, width, line: last } = shown.at(-1);
    const down = (line) => 20 * line - 10 * last + 6;
    const more = shown.length < this.places[number].length && [x + width + 2, down(last)];
    return { number, height: 20 * Math.max(1, last) + 28, words: shown.map((word) => ({ ...word, y: down(word.line) })), more };
  }

  row({ text, encoder, gate, coverage, score }, { number, y, height, words, more }, xOf) {
    const { diagram, trace, decision } = this;
    const { step, opened } = diagram;
    const removed = [...trace.what_if.hide, ...trace.what_if.close_gate];
    const left = text.x + 36;
    const barred = number !== decision.sentence && decision.bars[number];
    const [value, lost] = [decision.scores[number], decision.terms.coverage[number]];
    const word = ({ place, text }) => traced(`source_tokens ${place}`, text);
    const flow = (from, to) => box(".flow", from, -FLOW / 2, to - from, FLOW, { rx: 0 });
    return mark(
      "g.row",
      { key: number, at: [0, y], is: { out: barred, picked: opened?.sentence === number, won: number === decision.sentence }, "data-sentence": number },
      box(".victor.inert", left, 1 - height / 2, score.end - left - 2, height - 2, { rx: 8 }),
      flow(text.end - 2, gate.x + 4),
      encoderCell(encoder, 26),
      mark(
        "g",
        { press: () => diagram.open({ sentence: number }), tabindex: -1 },
        box(".reach", left + 2, -20, text.end - left - 4, 40),
        label(".value.right.ink", text.end - 8, 5, "sentence ", mark("tspan.strong", null, traced(`ordinal ${number}`, number + 1))),
      ),
      mark(
        "g.amber",
        { at: [gate.x + 11, 0] },
        words.map((each) => {
          const strength = trace.gate_openness[each.place] / this.mostOpen;
          return mark(
            "g",
            { press: () => diagram.open({ place: each.place }), tabindex: -1, is: { unseen: removed.includes(each.place), picked: opened?.place === each.place } },
            box(".solid.reach-word", each.x - 2, each.y - 15, each.width + 4, 20, { "fill-opacity": 0.7 * strength, "data-open": each.place }),
            mark("text.token.medium", { x: each.x, y: each.y, "fill-opacity": Math.min(1, 0.58 + 0.8 * strength) }, word(each)),
          );
        }),
        more && label(".token.medium.faint", ...more, "…"),
      ),
      mark(
        "g.inert",
        null,
        barred !== "taken" && this.repeats(coverage, number),
        barred
          ? label(".gloss.right", score.end - 8, 5, barred === "taken" ? "in the summary" : BAR_LABELS[barred])
          : [
              box(".lost.green", xOf(value), -10, xOf(value - lost) - xOf(value), 20, { rx: 2 }),
              box(value < 0 ? ".solid.violet" : ".solid.blue", Math.min(xOf(0), xOf(value)), -10, Math.abs(xOf(value) - xOf(0)), 20, { rx: 2 }),
              label(".value.right.strong.large.ink", score.end - 8, 6, traced(`decisions ${step} scores ${number}`, points(value))),
            ],
      ),
    );
  }

  /** The weightiest of a sentence's words that have been said, and what it loses for them all. */
  repeats({ x, end }, number) {
    const { trace, decision, diagram } = this;
    const isSaid = new Set(decision.said);
    const byWord = new Map(this.places[number].filter((place) => isSaid.has(place) && /[\p{L}\p{N}]/u.test(trace.source_tokens[place])).map((place) => [trace.source_tokens[place].toLowerCase(), place]));
    const places = [...byWord.values()].sort((a, b) => trace.gate_openness[b] - trace.gate_openness[a]);
    if (!places.length) return label(".gloss", x + 10, 5, diagram.step ? "all new" : "nothing said yet");
    const words = diagram.ruler.flow(places.map((place) => trace.source_tokens[place]), () => true, end - x - 74, 17, "serif").filter(({ line }) => line < 2);
    const down = (line) => (words.at(-1).line ? 20 * line - 4 : 6);
    return [
      words.map(({ text, x: left, width, line }, i) => [
        box(".solid.green", x + 9 + left, down(line) - 14.5, width + 3, 19, { "fill-opacity": 0.12 + (0.45 * trace.gate_openness[places[i]]) / this.mostOpen }),
        label(".token.medium", x + 10.5 + left, down(line), traced(`source_tokens ${places[i]}`, text)),
      ]),
      label(".value.right.strong.green", end - 8, 6, traced(`decisions ${diagram.step} terms coverage ${number}`, points(decision.terms.coverage[number]))),
    ];
  }

  verdict([x, y]) {
    const { sentence } = this.decision;
    const lines = sentence == null ? [label(".huge.centred", x + 45, y + 8, "stop")] : [label(".value.centred", x + 45, y - 22, "takes"), label(".value.centred", x + 45, y - 5, "sentence"), label(".huge.giant.centred", x + 45, y + 31, this.ordinal(this.diagram.step))];
    return mark("g.violet", null, box(".plate", x, y - 48, 90, 96, { rx: 12 }), lines);
  }

  /** The way to a model of the other kind. */
  wayOn({ x, width, middle }, y) {
    const { choices: [other] = [], swap } = this.diagram.options;
    const lines = other && this.diagram.ruler.lines(other.label, width - 24, 15, "sans", 700);
    return other && mark(
      "g.violet",
      { key: "way on", press: () => swap(other.model), "aria-label": other.label },
      box(".ground", x + 6, y - 17 * lines.length - 2, width - 12, 17 * lines.length + 12, { rx: 8 }),
      lines.map((line, i) => label(".value.centred.strong", middle, y - 17 * (lines.length - 1 - i), line)),
    );
  }

  ordinal(step) {
    return traced(`ordinal decisions ${step} sentence`, this.trace.decisions[step].sentence + 1);
  }

  /** Three of the summary's sentences, a line each. What is still to come is faint. */
  taken(x, top, room) {
    const { diagram, trace } = this;
    const all = this.steps.filter((step) => trace.decisions[step].sentence != null);
    const steps = all.slice(clamp(diagram.step - 1, 0, Math.max(0, all.length - 3))).slice(0, 3);
    this.characters ??= Array.from(trace.text);
    return steps.map((step, line) => {
      const places = this.places[trace.decisions[step].sentence];
      const wording = this.characters.slice(trace.source_spans[places[0]][0], trace.source_spans[places.at(-1)][1]).join("");
      const text = diagram.ruler.cut(wording.replace(/\s+/g, " "), room - 28, 18, "serif");
      return mark(
        "g.put.plain",
        { key: step, at: [x, top + 27 * line], is: { now: step === diagram.step, later: step > diagram.step }, press: () => diagram.go(step), tabindex: -1 },
        box(".outline", -4, -19, room + 10, 26),
        label(".value.right.strong.ink", 18, 0, this.ordinal(step)),
        label(".token.whole", 26, 0, traced(`sentence ${trace.decisions[step].sentence}`, text)),
      );
    });
  }

  narration() {
    const { decision, diagram } = this;
    const { sentence, forced_by: cause } = decision;
    const rival = runnerUp(decision);
    const isBeaten = rival !== undefined && scoreOf(decision, rival) > scoreOf(decision, sentence);
    const act = mark("b.blue", null, sentence == null ? "stops" : ["takes sentence ", this.ordinal(diagram.step)]);
    if (cause) return ["It ", act, cause === "rule" ? ", which a hand-written rule adds." : ", as you asked."];
    if (isBeaten) return ["It ", act, ": not the top score, but the search weighs whole summaries."];
    if (sentence == null) return ["It ", act, rival === undefined ? ": no other sentence is allowed." : ": no sentence that fits would add anything."];
    return ["It ", act, ", which would add most to the summary."];
  }
}
