// The band at the foot of the diagram: the summary so far, and the beam's last few steps.

const BAND_HEIGHT = 130;
const BAND_WIDTH = 1176; // the least that holds a summary and a beam
const BEAM_ROWS = 4;
const BEAM_STEPS = 3;
const SPECKS = { __proto__: null, ".": "(full stop)", ",": "(comma)", "-": "(hyphen)" }; // too small to read when struck out

/** `drawSummary(diagram, x, top, room)` gives the summary's marks. */
function writtenBand(diagram, top, width, drawSummary) {
  const { parts, trace } = diagram;
  const hasBeam = trace.tree?.length > 0;
  const isOneLine = !hasBeam && !trace.decisions && trace.summary.length < 80;
  const summary = { part: parts.summary, width: 550, textWidth: 96, about: isOneLine ? "" : "this step is in the box" };
  const beam = hasBeam && { part: parts.beam, width: 600, textWidth: 124, about: "keeps the best few drafts, and drops the rest" };
  spread([summary, beam].filter(Boolean), width);
  const bottom = top + (isOneLine ? 72 : BAND_HEIGHT);
  const frame = (column) => columnFrame(diagram, column, top, bottom);
  const marks = [
    frame(summary),
    mark("g", { key: "written" }, drawSummary(diagram, summary.x + 120, top + 31, summary.width - 138)),
    mark("g.inert", { key: "legend" }, summaryLegend(diagram, summary.x + 10, bottom - 10)),
    beam && [frame(beam), mark("g.inert", { key: "branches" }, beamBranches(diagram, beam.x + 134, top + 16, beam.width - 200), beamLegend(diagram, beam, bottom - 10))],
  ];
  return { marks, bottom: bottom + MARGIN };
}

/** The signal, if there is one, by which a word weighs the summary's earlier words. */
function backwardSignal(trace) {
  return trace.signals.find(({ axes }) => axes.join() === "summary,summary");
}

function summaryLegend(diagram, x, y) {
  const { trace, options } = diagram;
  const own = backwardSignal(trace);
  return legend(diagram, x, y, [
    trace.p_gen && [".solid.blue", "copied"],
    trace.p_gen && [".solid.violet", "generated"],
    !options.keepsSecret && [".solid.ink", "still to come", { "fill-opacity": 0.7 }],
    own && [".solid.violet", own.name === "decoder_attention" ? "looked back at now" : own.label, { y: y - 1, height: 3 }],
  ]);
}

/** What the bold path and the totals are. */
function beamLegend({ trace, picture }, { x, end }, y) {
  const node = picture.beam.path[picture.searchStep];
  if (!node) return null;
  const isBehind = picture.beam.steps[node.step][0].log_prob > node.log_prob;
  const bold = trace.candidate > 0 ? " is the candidate that you chose" : isBehind ? " trails now, but ranks first once finished" : " ranks first once finished";
  return [
    label(".gloss", x + 9, y, mark("tspan.value.strong.ink", null, "Bold"), bold),
    label(".gloss.right", end - 10, y, trace.decisions ? "total score" : "log-probability", ": higher is better", node.step >= BEAM_STEPS - 1 && " ↑"),
  ];
}

/** The tree by step, and the nodes of the candidate that the trace describes. */
function beamOf({ tree, candidates, candidate }) {
  const [steps, path] = [[], []];
  tree.forEach((node, index) => node.fate !== "rejected" && (steps[node.step] ??= []).push({ ...node, index }));
  for (const nodes of steps) nodes?.sort((a, b) => b.log_prob - a.log_prob);
  const { actions, group } = candidates[candidate];
  for (const [step, action] of actions.entries()) {
    const node = steps[step]?.find((each) => each.parent === (path.at(-1)?.index ?? null) && each.action === action && each.group === group);
    if (!node) break;
    path.push(node);
  }
  return { steps, path };
}

/** For each of the last steps, a few nodes: the best, one that was dropped, and all their parents. */
function shownBranches({ steps, path }, last) {
  const isAlive = ({ fate }) => fate !== "dropped";
  const columns = [];
  for (let step = last; step >= 0 && step > last - BEAM_STEPS; step--) {
    const nodes = steps[step];
    const parents = nodes.filter(({ index }) => columns[0]?.some(({ parent }) => parent === index));
    const goesOn = (node) => isAlive(node) && (step === last || node.fate === "ended" || steps[step + 1].some((next) => next.parent === node.index && isAlive(next)));
    const few = new Set([path[step], ...parents, ...nodes.filter(isAlive).slice(0, step === last ? BEAM_ROWS - 1 : 0)]);
    const picked = [...few].slice(0, step === last ? BEAM_ROWS - 1 : BEAM_ROWS);
    const rest = [...nodes.filter((node) => !goesOn(node)), ...nodes];
    columns.unshift([...new Set([...picked, ...rest])].slice(0, BEAM_ROWS).map((node) => ({ ...node, isDropped: !goesOn(node) && !parents.includes(node) })));
  }
  // Children stand in their parents' order, so that no two links cross.
  columns.forEach((nodes, i) => {
    const rowOf = ({ parent }) => (columns[i - 1]?.findIndex(({ index }) => index === parent) ?? 0) >>> 0;
    nodes.sort((a, b) => rowOf(a) - rowOf(b) || b.log_prob - a.log_prob);
  });
  return columns;
}

function beamBranches(diagram, x, top, room) {
  const { trace, ruler, picture } = diagram;
  const beam = (picture.beam ??= beamOf(trace));
  if (!beam.path[picture.searchStep]) return label(".gloss", x, top + 40, "The search that is on record did not take this step.");
  const pitch = room / BEAM_STEPS;
  const ends = new Map();
  const nameOf = ({ action, word, fate, index }) => {
    if (trace.decisions) return action ? [`sentence ${action}`, ["sentence ", traced(`tree ${index} action`, action)]] : ["stop", "stop"];
    const special = fate === "ended" && word.startsWith("<") ? "(end)" : (SPECIAL_WORDS[word] ?? SPECKS[word]);
    const text = special ?? ruler.cut(word, pitch - 44, 17, "serif");
    return [text, special ? mark("tspan.special", null, text) : traced(`tree ${index} word`, text)];
  };
  const columns = shownBranches(beam, picture.searchStep);
  return columns.map((nodes, i) =>
    nodes.map((node, row) => {
      const { index, parent, step, isDropped } = node;
      const [text, name] = nameOf(node);
      const [left, y, width] = [x + pitch * i + 22, top + 24 * row, ruler.width(text, 17, "serif") + 12];
      const [fromX, fromY] = ends.get(parent) ?? [left - 14, y];
      ends.set(index, [left + width, y]);
      const is = { dropped: isDropped, taken: beam.path[step].index === index };
      const total = trace.decisions ? traced(`tree ${index} log_prob`, points(node.log_prob)) : tracedDecimal(`tree ${index} log_prob`, node.log_prob, 1);
      return mark(
        "g.branch",
        { key: index, at: [left, y], is },
        curve("", [fromX - left, fromY - y], [0, 0], is.taken ? 3 : 1.5),
        box(".outline", 0, -10.5, width, 21, { rx: 6 }),
        label(".token", 6, 5.5, name),
        i === columns.length - 1 && label(is.taken ? ".value.large.right.strong" : ".value.large.right", pitch + 34, 6, total),
      );
    }),
  );
}
