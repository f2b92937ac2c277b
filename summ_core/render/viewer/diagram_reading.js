// The left half of the diagram of a model that writes words. Each row is a word of the text, and
// its state flows to the right: through the encoder and the gate, to attention.

const ROWS = 12;
const FLAT_GATE = 0.3; // a gate whose words differ by less is said to treat them alike
const MOST_ROWS = 17; // a text that fits in so many is shown whole
const FLOW = 14; // the thickness of a word's whole state
const BUNDLE = 28; // and of a probability of 1
const TANK_TOP = 1.25; // a tank leaves room to overflow
const LEAST_SHOWN = 0.005; // less attention than this gets no figure

class WordPicture {
  constructor(diagram) {
    const { trace } = diagram;
    Object.assign(this, { diagram, trace, scales: {}, start: diagram.options.start, steps: trace.summary_tokens.flatMap((token, word) => (token ? [word] : [])) });
    const count = trace.source_tokens.length;
    this.rows = count <= MOST_ROWS ? count : ROWS;
    this.height = Math.max(288, 22 * this.rows);
    this.coverage = [trace.attention[0].map(() => 0)];
    for (const row of trace.attention) this.coverage.push(this.coverage.at(-1).map((before, place) => before + row[place]));
    // The stretch stays while attention is well inside it, so that the eye can follow.
    let start = -Infinity;
    this.starts = trace.attention.map(placeOfLargest).map((peak) => (start = peak > start && peak < start + ROWS - 2 ? start : this.around(peak)));
    this.strongest = Math.max(0.25, ...trace.attention.map(largest)); // a mean of many heads is never near 1
    this.mostOpen = largest(trace.gate_openness ?? [1]) || 1;
  }

  around(place) {
    return clamp(place - 4, 0, this.trace.source_tokens.length - this.rows);
  }

  /** A step that has something to show: a word of some weight, with a few before it. */
  get opening() {
    const { summary_tokens: tokens, vocabulary } = this.trace;
    const early = this.steps.slice(Math.min(5, this.steps.length - 1), 14);
    return early.find((word) => vocabulary && !inVocabulary(this.trace, word)) ?? early.find((word) => tokens[word].length > 4) ?? early[0];
  }

  /** The word of the text that the cards speak of. */
  get focus() {
    return this.diagram.opened?.place ?? placeOfLargest(this.trace.attention[this.diagram.step]);
  }

  columns() {
    const { parts } = this.diagram;
    const gate = partWith(parts, "gate_openness") ?? parts.gate;
    const pointer = partWith(parts, "p_gen") ?? (parts.pointer?.isOff ? parts.pointer : null);
    const isLong = this.rows < this.trace.source_tokens.length;
    const lanes = Object.values(parts).flatMap((part) => {
      const signal = part !== gate && part.signals.find(({ axes }) => ["source", "sentences"].includes(axes.at(-1)));
      if (!signal) return [];
      const width = clamp(Math.ceil(this.diagram.ruler.width(capitalised(part.title), 15, "sans", 700)) + 20, 108, 210);
      return { part, signal, width, about: `${signal.label === part.title ? "a value" : signal.label} for each ${signal.axes.at(-1) === "source" ? "word" : "sentence"}` };
    });
    const isBlind = parts.attention.kind === "none";
    const tally = parts.coverage?.kind === "loss" ? "tallies its looks; it was taught not to look twice" : "tallies its looks, to steer attention to new words";
    const open = (this.trace.gate_openness ?? []).filter((openness) => openness > 0);
    const isFlat = open.length > 1 && largest(open) - Math.min(...open) < FLAT_GATE;
    const passing = isFlat ? "meant to dim needless words, but here it dims them all much alike" : "learns to pass what a summary needs, and to dim the rest";
    const named = {
      text: { part: parts.text, width: isLong ? 146 : 124, about: isLong && !isBlind ? "the stretch that it is looking at now" : "word by word" },
      encoder: { part: parts.encoder, width: 92, about: parts.encoder.layers === 0 ? "none: the decoder reads too" : "reads words in context" },
      gate: gate && { part: gate, width: 178, about: passing },
      ...Object.fromEntries(lanes.map((lane, i) => [`lane ${i}`, lane])),
      coverage: parts.coverage && { part: parts.coverage, width: 140, about: tally },
      attention: { part: parts.attention, title: isBlind ? "no attention" : undefined, width: 132, grow: 3, about: isBlind ? "all words count alike, at every step" : "where it looks in the text, to write this word" },
      decoder: { part: parts.decoder, width: parts.decoder.layers ? 170 : 104, about: parts.decoder.layers ? "layers of heads, each with its own attention" : "remembers what it has written" },
      pointer: pointer && { part: pointer, width: 266, grow: 2, about: "lets it copy a word from the text, even one that its vocabulary lacks, as well as generate one" },
      output: { part: parts.output, width: 140, grow: 2, about: "each word's odds; one of them is written" },
    };
    return { named, lanes, all: Object.values(named).filter(Boolean) };
  }

  draw(room) {
    const { diagram, trace, rows, height } = this;
    const { step, opened } = diagram;
    const { named, lanes, all } = this.columns();
    const width = spread(all, trace.tree?.length ? Math.max(room, BAND_WIDTH) : room);
    const [top, bottom] = [ROWS_TOP + 6, ROWS_TOP + 6 + height];
    let start = this.starts[step];
    if (opened?.place != null) start = [this.start, start, this.around(opened.place)].find((first) => opened.place >= first && opened.place < first + rows && first + rows <= trace.source_tokens.length);
    this.start = start;
    const places = range(start, start + rows);
    this.tankTop = Math.max(TANK_TOP, ...places.map((place) => this.coverage[step + 1][place]));
    const yOf = (place) => top + ((place - start + 0.5) * height) / rows;
    const context = [named.attention.end - 6, top + height / 2];
    const rack = chipRack(diagram, all, bottom + 28, width);
    const band = writtenBand(diagram, rack.bottom, width, summaryLines);
    const layers = [...(named.coverage && !named.coverage.part.isOff ? [["green", this.coverage[step]]] : []), ["blue", trace.attention[step]]];
    const marks = [
      all.map((column) => columnFrame(diagram, column, 4, bottom + 28)),
      rows < trace.source_tokens.length && textStrip(diagram, named.text.x + 9, top, height, layers, [[start, start + rows]]),
      encoderSpine(named.encoder, top, bottom),
      mark("g.inert", { key: "links" }, places.map((place) => this.attentionLink(named.attention, place, yOf(place), context))),
      mark("g", { key: "rows" }, places.map((place) => this.row(named, lanes, place, yOf(place)))),
      mark("g.inert", { key: "feet" }, this.feet(named, places, bottom + 20)),
      writingHalf(diagram, named, context, top, height),
      rack.marks,
      band.marks,
    ];
    return { width, height: band.bottom, band: rack.bottom, marks };
  }

  attentionLink({ x }, place, y, context) {
    const weight = this.trace.attention[this.diagram.step][place];
    const strength = weight / this.strongest;
    const [start, middle] = [x + 52, (x + 52 + context[0]) / 2];
    const d = `M${weight < LEAST_SHOWN ? x + 6 : start} ${y}L${start} ${y}C${middle} ${y} ${middle} ${context[1]} ${context.join(" ")}`;
    return mark("path.link.blue", { key: place, d, "stroke-width": 1 + BUNDLE * strength, "stroke-opacity": 0.25 + 0.6 * Math.sqrt(strength), "data-weight": place });
  }

  row({ text, encoder, gate, coverage, attention }, lanes, place, y) {
    const { diagram, trace } = this;
    const { ruler, step, opened } = diagram;
    const weight = trace.attention[step][place];
    const hasGate = gate && !gate.part.isOff;
    const passed = hasGate ? trace.gate_openness[place] : Number(!trace.what_if.close_gate.includes(place));
    const room = text.width - (this.rows < trace.source_tokens.length ? 44 : 20);
    const word = ruler.cut(trace.source_tokens[place], room, 18, "serif");
    const size = ruler.width(word, 18, "serif");
    const isHidden = trace.what_if.hide.includes(place);
    const stops = [...lanes, coverage].filter((lane) => lane && !lane.part.isOff).flatMap((lane) => [lane.x + 8, lane.end - 4]);
    const stretches = [hasGate ? gate.end - 4 : text.end - 2, ...stops, attention.x + 6];
    const flow = (from, to, share) => box(".flow", from, (-FLOW * share) / 2, to - from, FLOW * share, { rx: 0 });
    return mark(
      "g.row",
      { key: place, at: [0, y], is: { unseen: isHidden, picked: opened?.place === place }, "data-place": place },
      hasGate && flow(text.end - 2, gate.x + 14, 1),
      range(0, stretches.length / 2).map((i) => flow(stretches[2 * i], stretches[2 * i + 1], passed)),
      encoderCell(encoder, 16),
      hasGate && this.gateCell(gate, place),
      lanes.map((lane) => this.signalCell(lane, place)),
      coverage && !coverage.part.isOff && this.tank(coverage, place),
      weight >= LEAST_SHOWN && label(weight > 0.25 ? ".value.right.blue.strong" : ".value.right.blue", attention.x + 48, 5.5, tracedShare(`attention ${step} ${place}`, weight)),
      mark(
        "g",
        { press: () => diagram.open({ place }), tabindex: -1 },
        box(".reach", text.end - room - 12, -11, room + 8, 22),
        box(".solid.blue", text.end - size - 14, -11, size + 10, 22, { "fill-opacity": 0.6 * Math.sqrt(weight / this.strongest) }),
        label(".token.right", text.end - 9, 6, traced(`source_tokens ${place}`, word)),
      ),
    );
  }

  /** A slit in a wall, as wide as the gate is open, and the word as it comes out. */
  gateCell({ x, width }, place) {
    const { diagram, trace } = this;
    const openness = trace.gate_openness[place];
    const strength = openness > 0 ? Math.max(0.5, openness / this.mostOpen) : 0.15;
    const [gap, half] = [(FLOW * openness) / 2, this.height / this.rows / 2 + 0.25];
    const { change } = diagram.options;
    return mark(
      "g.amber",
      { press: change ? () => diagram.toggle("close_gate", [place]) : () => diagram.open({ place }), tabindex: -1, "data-gate": place },
      change && mark("title", null, trace.what_if.close_gate.includes(place) ? "Open this gate again" : "Close this gate"),
      box(".reach", x + 4, -11, width - 8, 22),
      box(".flow.amber", x + 14, -gap, 30, 2 * gap, { rx: 0 }),
      [-half, gap].map((y) => box(".solid", x + 14, y, 9, half - gap, { rx: 0 })),
      label(".value.right", x + width - 8, 5.5, tracedDecimal(`gate_openness ${place}`, openness)),
      mark("text.token.passed", { x: x + 49, y: 6, "fill-opacity": strength }, traced(`source_tokens ${place}`, diagram.ruler.cut(trace.source_tokens[place], width - 91, 18, "serif"))),
    );
  }

  signalCell({ part, signal, x, width }, place) {
    const { trace, diagram } = this;
    const { value } = signalAt(trace, signal, diagram.step, place);
    const scale = (this.scales[signal.name] ??= Math.max(signal.min_scale, largest(trace[signal.name].flat())) || 1);
    return mark(
      `g.inert.${hueOf(part)}`,
      null,
      box(".trough", x + 8, -7, width - 54, 14),
      box(".solid", x + 8, -7, ((width - 54) * Math.abs(value)) / scale, 14, { "fill-opacity": 0.75 }),
      label(".value.right", x + width - 8, 5.5, signalValue(trace, signal, diagram.step, place)),
    );
  }

  /** A line marks 1. This step's attention lies on top, and the figure is of the whole bar. */
  tank({ x, width }, place) {
    const { step } = this.diagram;
    const [had, after, unit] = [this.coverage[step][place], this.coverage[step + 1][place], (width - 52) / this.tankTop];
    const ink = after < 0.05 ? "faint" : after > 2 * had ? "blue.strong" : "green";
    return mark(
      "g.inert",
      null,
      box(".trough", x + 8, -8, unit, 16, { rx: 2 }),
      box(".solid.blue", x + 8, -8, unit * after, 16, { rx: 2, "fill-opacity": 0.45 }),
      box(".solid.green", x + 8, -8, unit * had, 16, { rx: 2, "data-tank": place }),
      box(".axis.ink", x + 7.5 + unit, -10, 1.5, 20, { rx: 0 }),
      label(`.value.right.${ink}`, x + width - 8, 5.5, tracedDecimal(`coverage_after ${step} ${place}`, after)),
    );
  }

  feet({ gate, coverage, attention, pointer, output }, places, y) {
    const { trace, diagram, searchStep } = this;
    const { step } = diagram;
    const rest = trace.attention[step].reduce((sum, weight, place) => (place < places[0] || place > places.at(-1) ? sum + weight : sum), 0);
    const branches = this.beam?.path[searchStep] ? shownBranches(this.beam, searchStep).flat() : [];
    const options = [...trace.alternatives[step].slice(0, MOST_ODDS), ...(trace.vocabulary?.[step] ?? []).slice(0, 3), ...branches];
    return [
      gate && !gate.part.isOff && label(".gloss.right", gate.end - 12, y, "share let through ↑"),
      coverage && !coverage.part.isOff && legend(diagram, coverage.x + 9, y, [[".solid.green", "before"], [".solid.blue", "now", { "fill-opacity": 0.45 }]]),
      places.length < trace.source_tokens.length && label(".gloss", attention.x + 9, y, tracedShare(`elsewhere ${step} ${places[0]} ${places.length}`, rest), " elsewhere"),
      options.some(({ word }) => word === "<unk>") && label(".gloss.right", (pointer ?? output).end - 9, y, mark("tspan.special", null, "(unknown)"), " = not in its vocabulary"),
    ];
  }

  /** What happens at this step, in a line. */
  narration() {
    const { trace } = this;
    const { step } = this.diagram;
    const word = ["“", traced(`summary_tokens ${step}`, trace.summary_tokens[step]), "”"];
    const origin = trace.origins[step];
    const peak = placeOfLargest(trace.attention[step]);
    const looking = this.diagram.parts.attention.kind !== "none" && [", looking most at “", traced(`source_tokens ${peak}`, trace.source_tokens[peak]), "”"];
    const act = (verb, hue) => ["It ", mark(`b.${hue}`, null, verb, " ", word)];
    if (origin === "replaced") return ["It can't write this word, so ", mark("b.blue", null, word), " is filled in from the text."];
    if (trace.forced?.[step]) return [act("writes", "ink"), ", the only word that the constraint allows."];
    if (!trace.p_gen) return [act("writes", "violet"), looking, "."];
    if (origin !== "copied") return [act("generates", "violet"), " from its vocabulary."];
    return [act("copies", "blue"), " from the text", trace.vocabulary && !inVocabulary(trace, step) ? ": its vocabulary lacks that word." : "."];
  }

  /** The search's step that finished the word in view. */
  get searchStep() {
    return this.trace.summary_steps[this.diagram.step].at(-1);
  }

  /** The next word of the text, for the arrow keys. */
  neighbour(by) {
    return { place: clamp(this.focus + (this.diagram.opened?.place == null ? 0 : by), 0, this.trace.source_tokens.length - 1) };
  }
}
