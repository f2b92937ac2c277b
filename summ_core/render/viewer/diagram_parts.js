// The diagram's frame: which parts a trace has, a titled column for each, and chips for the rest.

const STAGES = ["encoder", "gate", "attention", "decoder", "output"];
const STAGE_HUES = { text: "ink", encoder: "ink", gate: "amber", attention: "blue", decoder: "violet", output: "ink" };
const PART_HUES = { coverage: "green", pointer: "blue", beam: "ink", summary: "ink" };
const MARGIN = 10;
const GAP = 6;
const ROWS_TOP = 96;

// What every model has, and what a trace from before `parts` is taken to have.
const COMMON_PARTS = {
  text: { stage: "text", title: "text", purpose: "What the model read, split into words. Press one to see its numbers." },
  encoder: { stage: "encoder", title: "encoder", purpose: "It turns each word into a state: a list of numbers for that word in its context." },
  attention: { stage: "attention", title: "attention", purpose: "Before each word, the decoder weighs every word of the text." },
  decoder: { stage: "decoder", title: "decoder", purpose: "It keeps a state for the summary so far." },
  output: { stage: "output", title: "next word", purpose: "The decoder gives every word that it could write a probability, and the search takes one.", equation: "P(y_t \\mid y_{<t}, x)" },
  beam: { title: "beam", purpose: "The search keeps a few beginnings alive. At each step it extends them all, keeps the best and drops the rest.", equation: "\\log P(y_{1..t} \\mid x) = \\sum_{t' \\le t} \\log P(y_{t'} \\mid y_{<t'}, x)" },
  summary: { title: "summary", purpose: "What has been written so far. Press a word to go to its step." },
};

// The first traces listed no signals.
const UNDECLARED = [
  { name: "gate_openness", axes: ["source"], chart: "selective gate", meaning: "How much of each word's state the gate lets through." },
  { name: "p_gen", axes: ["summary"], meaning: "The vocabulary's share of each word's probability." },
];

/** By name. A signal that no part declares is a part of its own, placed by its axes. */
function diagramParts(trace, switches = []) {
  const parts = Object.fromEntries(Object.entries(COMMON_PARTS).map(([name, part]) => [name, { name, signals: [], ...part }]));
  for (const part of trace.parts ?? []) parts[part.name] = { ...part };
  const signals = [...trace.signals, ...UNDECLARED.filter(({ name }) => trace[name] && !trace.signals.some((signal) => signal.name === name))];
  const owned = new Set(["attention", "raw_attention", ...Object.values(parts).flatMap((part) => part.signals)]);
  for (const { name, axes, chart, meaning, equation } of signals.filter((signal) => !owned.has(signal.name))) {
    const stage = name === "p_gen" ? "output" : axes[0] !== "summary" ? "gate" : ["source", "sentences"].includes(axes[1]) ? "attention" : "decoder";
    const id = { gate_openness: "gate", p_gen: "pointer" }[name] ?? chart;
    (parts[id] ??= { name: id, stage, title: id === "pointer" ? id : chart, purpose: meaning, equation, signals: [] }).signals.push(name);
  }
  for (const part of Object.values(parts)) part.signals = part.signals.flatMap((name) => signals.find((signal) => signal.name === name) ?? []);
  for (const { part, ...flip } of switches) (parts[part.name] ??= { ...part, signals: [], isOff: true }).flip = flip;
  return parts;
}

function partWith(parts, signal) {
  return Object.values(parts).find((part) => part.signals.some(({ name }) => name === signal));
}

function hueOf(part) {
  return part.signals.some(({ name }) => name === "p_gen") ? "blue" : (PART_HUES[part.name] ?? STAGE_HUES[part.stage]);
}

/** Gives each column its `x` and `end`. Spare room goes to those that `grow`. Returns the whole width. */
function spread(columns, room) {
  const least = columns.reduce((sum, { width }) => sum + width + GAP, 2 * MARGIN - GAP);
  const growth = columns.reduce((sum, { grow = 1 }) => sum + grow, 0);
  let x = MARGIN;
  for (const column of columns) {
    column.width += Math.floor((Math.max(0, room - least) * (column.grow ?? 1)) / growth);
    Object.assign(column, { x, end: x + column.width, middle: x + column.width / 2 });
    x = column.end + GAP;
  }
  return x - GAP + MARGIN;
}

function flipSwitch(diagram, { title, flip, isOff }, x, y) {
  return mark(
    "g.flip",
    { at: [x, y], is: { on: !isOff }, role: "switch", "aria-checked": !isOff, "aria-label": capitalised(title), press: () => diagram.options.swap(flip.model) },
    mark("title", null, flip.note),
    box("", 0, -9, 32, 18, { rx: 9 }),
    mark("circle", { cx: isOff ? 9 : 23, r: 6.5 }),
  );
}

/** A part's panel, with its name and a line on what it does. Pressing it opens its card. */
function columnFrame(diagram, { part, title = part.title, about, x, width, textWidth = width - 16 }, top, bottom) {
  const { ruler } = diagram;
  const room = width - 18 - (part.flip ? 36 : 0);
  const linesAt = (size) => ruler.lines(part.isOff ? "is switched off" : about, textWidth, size);
  const fits = (lines) => lines.length <= 3 && !lines.join().includes("…");
  const small = [17, 16, 15, 13.5, 12.5].find((each) => fits(linesAt(each))) ?? 11; // some fonts are wide
  const size = [19, 17, 15, 13].find((each) => ruler.width(capitalised(title), each, "sans", 700) <= room) ?? 13;
  return mark(
    `g.column.${hueOf(part)}`,
    { key: part.name, is: { off: part.isOff, chosen: diagram.isLit(part) }, "data-part": part.name },
    mark(
      "g",
      { press: () => diagram.open({ part: part.name }), "aria-label": `Explain: ${part.title}` },
      box(".ground", x, top, width, bottom - top, { rx: 10 }),
      mark("text.heading.prose", { x: x + 9, y: top + 23, "font-size": size }, ruler.cut(capitalised(title), room, size, "sans", 700)),
      linesAt(small).map((line, i) => mark("text.about.prose", { x: x + 9, y: top + 43 + (small + 1) * i, "font-size": small }, line)),
    ),
    part.flip && flipSwitch(diagram, part, x + width - 39, top + 17),
  );
}

/** A row of swatches. Each entry is a swatch's classes, its meaning, and any attributes of its own. */
function legend({ ruler }, x, y, entries) {
  return entries.filter(Boolean).map(([classes, text, more]) => {
    const left = x;
    x += ruler.width(text, 16) + 30;
    return [box(classes, left, y - 11, 12, 12, { rx: 2, ...more }), label(".gloss.prose", left + 17, y, text)];
  });
}

/** The parts with no column, each under the column of its stage, with its values at this step. */
function chipRack(diagram, columns, top, width) {
  const { parts, ruler, trace, step } = diagram;
  const drawn = new Set(columns.map(({ part }) => part.name));
  const rest = Object.values(parts).filter((part) => !drawn.has(part.name) && !(part.name in COMMON_PARTS) && !diagram.options.isPlain);
  const homeOf = ({ stage }) => columns.find(({ part }) => part.name === stage) ?? columns.find(({ part }) => part.name === "encoder");
  const chips = rest.map((part) => {
    const signal = part.signals.find(({ axes }) => axes.join() === "summary");
    const [name, value] = [capitalised(part.title) + (signal ? `: ${signal.label} ` : ""), signal && signalValue(trace, signal, step)];
    const size = ruler.width(name, 15, "sans", 600) + 24 + (value ? 38 : 0) + (part.flip ? 34 : 0);
    return { part, name, value, size, home: homeOf(part), x: homeOf(part).middle - size / 2 };
  });
  chips.sort((a, b) => a.home.x - b.home.x);
  chips.reduce((edge, chip) => (chip.x = Math.max(chip.x, edge)) + chip.size + GAP, MARGIN);
  const over = Math.max(0, ...chips.map(({ x, size, home }) => x + size / 2 - home.middle)) / 2;
  chips.reduceRight((edge, chip) => (chip.x = Math.max(MARGIN, Math.min(chip.x - over, edge - chip.size))) - GAP, width - MARGIN);
  const stem = (x, home) => mark("path.stem", { d: `M${x} ${top + 11}V${top + 5.5}H${clamp(x, home.x + 14, home.end - 14)}V${top}` });
  const marks = chips.map(({ part, name, value, size, home, x }) =>
    mark(
      `g.chip.${hueOf(part)}`,
      { key: part.name, is: { off: part.isOff, chosen: diagram.isLit(part) }, "data-part": part.name },
      stem(x + size / 2, home),
      mark(
        "g",
        { press: () => diagram.open({ part: part.name }), "aria-label": `Explain: ${part.title}` },
        box(".ground", x, top + 11, size, 26, { rx: 13 }),
        label(".heading", x + 12, top + 29, mark("tspan.prose", null, name), value),
      ),
      part.flip && flipSwitch(diagram, part, x + size - 37, top + 24),
    ),
  );
  const { variant } = diagram.options;
  const named = variant && label(".gloss.small.variant", MARGIN + 4, top + 29, ruler.cut(variant, (chips[0]?.x ?? width) - 2 * MARGIN, 14.5));
  return { marks: [mark("g", { key: "rack" }, named, marks)], bottom: top + (chips.length || variant ? 44 : GAP) };
}

/** A signal's value at this step, and for this word of the text if it has such an axis. */
function signalAt(trace, { name, axes }, step, place) {
  const indices = axes.map((axis, i) => ({ summary: i ? place : step, source: place, draft: place, sentences: trace.source_sentences[place] })[axis]);
  return { of: [name, ...indices].join(" "), value: indices.reduce((values, index) => values[index], trace[name]) };
}

function signalValue(trace, signal, step, place) {
  const { of, value } = signalAt(trace, signal, step, place);
  return signal.is_sentence_number ? traced(`ordinal ${of}`, Math.round(value) + 1) : tracedDecimal(of, value);
}

/** The whole text as a strip, with each of `layers` of values along it and a frame on what is shown. */
function textStrip(diagram, x, top, height, layers, frames) {
  const count = diagram.trace.source_tokens.length;
  const at = (place) => top + (height * place) / count;
  const size = Math.ceil(count / 100);
  const ticks = layers.map(([hue, values]) => {
    const strengths = range(0, Math.ceil(count / size)).map((bin) => Math.min(1, largest(values.slice(bin * size, (bin + 1) * size))));
    const tick = (strength, bin) => (strength < 0.02 ? "" : `M${x} ${at(bin * size).toFixed(1)}h${(14 * Math.sqrt(strength)).toFixed(1)}v${((height * size) / count).toFixed(1)}H${x}z`);
    return mark(`path.solid.ticks.${hue}`, { d: strengths.map(tick).join("") });
  });
  const press = ({ clientY, target }) => {
    const frame = target.getBoundingClientRect();
    diagram.point(clamp(Math.floor((count * (clientY - frame.top)) / frame.height), 0, count - 1));
  };
  return mark(
    "g.strip",
    { key: "strip" },
    box(".trough", x, top, 14, height, { press, role: "presentation", tabindex: -1 }),
    frames.map(([first, end]) => box(frames.length > 1 ? ".window.among" : ".window", x - 2, at(first), 18, Math.max(2, at(end) - at(first) - 2), { rx: 3 })),
    ticks,
    label(".gloss.inert", x + 2, top + height + 20, "↑ the whole text"),
  );
}

/** The encoder's mark for one row: a cell, or a stack of them for a model with layers. */
function encoderCell({ middle, part }, height) {
  if (part.layers === 0) return null;
  if (!part.layers) return box(".cell", middle - 15, -height / 2, 30, height, { rx: 5 });
  const count = Math.min(part.layers, 12);
  const pitch = Math.min(14, 66 / count);
  return range(0, count).map((layer) => box(".cell", middle + (layer - count / 2) * pitch + 1, -height / 2, pitch - 2, height, { rx: 2 }));
}

/** The line that joins the rows, since each word's state depends on the others. */
function encoderSpine({ middle, part }, top, bottom) {
  if (part.layers === 0) return null;
  const kind = part.layers ? [traced("layers encoder", part.layers), " layers"] : part.kind && mark("tspan.prose", null, part.kind);
  return mark(
    "g",
    { key: "spine" },
    mark("path.spine", { d: `M${middle} ${top - 3}V${bottom + 3}m-4 -5l4 5l4 -5M${middle - 4} ${top + 2}l4 -5l4 5` }),
    label(".gloss.centred", middle, bottom + 20, kind),
  );
}
