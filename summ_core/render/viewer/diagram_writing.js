// The right half of the diagram of a model that writes words: the decoder, the pointer's two
// distributions and their switch, and the odds of the next word.

const MOST_ODDS = 5;
const SPECIAL_WORDS = { __proto__: null, "<unk>": "(unknown)", "</s>": "(end)" };

function actionOf(trace, word) {
  return trace.candidates[trace.candidate].actions[trace.summary_steps[word][0]];
}

function inVocabulary(trace, word) {
  return trace.vocabulary[word].some(({ action }) => action === actionOf(trace, word));
}

function optionWord(diagram, of, { word, ends }, room) {
  const special = ends ? "(end)" : /^#[#.,]*#$/.test(word) ? "(a number)" : SPECIAL_WORDS[word]; // Gigaword hides digits
  if (special) return mark("tspan.special", null, special);
  return traced(`${of} word`, diagram.ruler.cut(word, room, 18, "serif"));
}

function writingHalf(diagram, { decoder, pointer, output }, context, top, height) {
  const { trace, step } = diagram;
  const middle = top + height / 2;
  const [upper, lower] = [middle - height / 4 - 2, middle + height / 4 + 8];
  const y = pointer && !decoder.part.layers ? lower : middle;
  const [left, right] = [decoder.x + 10, decoder.end - 10];
  const links = [y === middle ? curve(".blue", context, [left, y], BUNDLE, { opacity: 0.55 }) : turningLink(".blue", context, [decoder.middle, y - 46], BUNDLE / 2, 0.55)];
  const marks = [];
  if (pointer && !pointer.part.isOff) {
    const [x, end, dial] = [pointer.x + 8, pointer.end - 96, [pointer.end - 42, middle]];
    const generating = trace.p_gen[step];
    links.push(
      curve(".blue", context, [x, upper], BUNDLE / 2, { opacity: 0.55 }),
      curve(".violet", [right, y], [x, lower], BUNDLE / 2, { opacity: 0.55 }),
      turningLink(".blue", [end, upper], dial, 1 + BUNDLE * (1 - generating), 0.7),
      turningLink(".violet", [end, lower], dial, 1 + BUNDLE * generating, 0.7),
      curve(".ink", dial, [output.x + 6, middle], 8, { opacity: 0.3 }),
    );
    marks.push(
      distribution("blue", "Copy", "from the text", x, end, upper, copyingRows(diagram, end - x - 62)),
      distribution("violet", "Generate", "from its vocabulary", x, end, lower, generatingRows(diagram, end - x - 62)),
      switchDial(step, generating, dial, upper, lower),
    );
  } else {
    links.push(curve(".violet", [right, y], [output.x + 6, middle], BUNDLE / (pointer ? 2 : 1), { opacity: 0.45 }));
  }
  return [
    mark("g.inert", { key: "writing" }, links, mark("circle.solid.blue", { cx: context[0], cy: context[1], r: BUNDLE / 2 + 1 }), marks, nextWords(diagram, output, middle)),
    decoder.part.layers && trace.heads ? headStack(diagram, left, right, middle, height) : decoderCell(diagram, decoder.part, left, right, y),
  ];
}

/** It leaves to the right, and arrives from above or below. */
function turningLink(hue, [x0, y0], [x1, y1], width, opacity) {
  const d = `M${x0} ${y0}C${x1 - 10} ${y0} ${x1} ${y0} ${x1} ${y1}`;
  return mark(`path.link${hue}`, { d, "stroke-width": width, opacity });
}

function decoderCell({ trace, step, ruler, picture }, { kind }, left, right, y) {
  const [x, last] = [(left + right) / 2, picture.steps[picture.steps.indexOf(step) - 1]];
  const word = last == null ? mark("tspan.special", null, "(start)") : traced(`summary_tokens ${last}`, ruler.cut(trace.summary_tokens[last], right - left - 8, 18, "serif"));
  return mark(
    "g.inert.violet",
    { key: "cell" },
    box(".plate", left, y - 46, right - left, 92, { rx: 12 }),
    label(".value.centred.strong.prose", x, y - 21, ruler.cut(kind || "state", right - left - 8, 15, "sans", 700)),
    label(".gloss.centred", x, y + 6, "last word"),
    label(".token.centred", x, y + 28, word),
  );
}

/** A column of heads for each layer. Pressing one shows its attention in place of the mean. */
function headStack(diagram, left, right, middle, room) {
  const { heads: [layers, heads], head: picked, what_if: whatIf } = diagram.trace;
  const { pickHead } = diagram.options;
  const [across, down] = [(right - left - 12) / layers, Math.min(34, (room - 40) / heads)];
  const top = middle - (heads * down) / 2;
  const gap = Math.min(5, across / 5);
  const cells = range(0, layers).map((layer) => [
    box(".plate.thin", left + 6 + layer * across + gap / 2, top - 3, across - gap, heads * down + 6, { rx: Math.min(7, across / 4) }),
    range(0, heads).map((head) => {
      const isPicked = String(picked) === String([layer, head]);
      const isOff = whatIf.heads_off?.some((each) => String(each) === String([layer, head]));
      const press = pickHead && (() => pickHead(isPicked ? null : [layer, head]));
      const [cx, r] = [left + 6 + (layer + 0.5) * across, Math.max(1.5, Math.min(across - gap, down) * 0.34)];
      return mark("circle.solid.blue.one-head", { cx, cy: top + (head + 0.5) * down, r, press, tabindex: press && -1, "fill-opacity": isOff ? 0.05 : isPicked ? 1 : picked ? 0.18 : 0.6 });
    }),
  ]);
  const shown = picked ? ["layer ", traced("head 0", picked[0]), ", head ", traced("head 1", picked[1])] : "the mean of all is shown";
  const x = (left + right) / 2;
  return mark(
    "g.violet",
    { key: "stack" },
    cells,
    label(".value.centred.strong", x, top - 10, traced("heads 0", layers), " layers × ", traced("heads 1", heads), heads > 1 ? " heads" : " head"),
    label(".gloss.small.centred", x, top + heads * down + 20, shown),
  );
}

/** The attention on each word, summed over the places where the text has it. */
function copyingRows({ trace, step, ruler }, room) {
  const sums = new Map();
  trace.source_tokens.forEach((token, place) => {
    const entry = sums.get(token.toLowerCase()) ?? sums.set(token.toLowerCase(), { place, share: 0 }).get(token.toLowerCase());
    entry.share += trace.attention[step][place];
  });
  const best = [...sums.values()].sort((a, b) => b.share - a.share).slice(0, 3);
  return best.map(({ place, share }) => ({ share, of: `attention_on_word ${step} ${place}`, word: traced(`source_tokens ${place}`, ruler.cut(trace.source_tokens[place], room, 18, "serif")) }));
}

function generatingRows(diagram, room) {
  const { trace, step } = diagram;
  return (trace.vocabulary?.[step] ?? []).slice(0, 3).map((option, rank) => {
    const of = `vocabulary ${step} ${rank}`;
    return { share: option.probability, of: `${of} probability`, word: optionWord(diagram, of, option, room) };
  });
}

function distribution(hue, title, from, x, end, middle, rows) {
  const top = middle - 66;
  return mark(
    `g.${hue}`,
    null,
    box(".plate", x, top, end - x, 132, { rx: 10 }),
    label(".value.strong.large", x + 10, top + 21, title),
    label(".gloss", x + 10, top + 38, from),
    rows.map(({ word, of, share }, i) => [
      box(".flow", x + 10, top + 65 + 28 * i, end - x - 20, 5, { rx: 2 }),
      box(".solid", x + 10, top + 65 + 28 * i, (end - x - 20) * share, 5, { rx: 2 }),
      label(".token", x + 10, top + 60 + 28 * i, word),
      label(".value.right", end - 9, top + 60 + 28 * i, tracedShare(of, share)),
    ]),
  );
}

/** A ring that the two shares divide, copying at the top. */
function switchDial(step, generating, [x, y], upper, lower) {
  const [radius, copying] = [31, 1 - generating];
  const round = 2 * Math.PI * radius;
  const arc = { r: radius, "stroke-dasharray": `${round * copying} ${round * generating}`, "stroke-dashoffset": round * (0.25 + copying / 2) };
  return [
    mark("g", { at: [x, y] }, mark("circle.ring.hub.violet", { r: radius }), mark("circle.ring.blue", arc), label(".value.centred.strong.ink", 0, 5, "switch")),
    label(".huge.centred.blue", x - 6, upper - 38, tracedShare(`p_copy ${step}`, copying)),
    label(".value.centred.blue", x - 6, upper - 21, "copying"),
    label(".huge.centred.violet", x - 6, lower + 40, tracedShare(`p_gen ${step}`, generating)),
    label(".value.centred.violet", x - 6, lower + 57, "generating"),
  ];
}

/** The likeliest words, and the one that was written even if it is not among them. */
function nextWords(diagram, { x, end }, middle) {
  const { trace, step, ruler } = diagram;
  const [left, room, length] = [x + 14, end - x - 28, end - x - 66];
  const all = trace.alternatives[step].map((option, rank) => {
    const of = `alternatives ${step} ${rank}`;
    return { ...option, generated: trace.p_gen ? option.generated : option.probability, of: `${of} probability`, text: optionWord(diagram, of, option, room) };
  });
  const probability = Math.exp(trace.log_probs[step]);
  const text = traced(`summary_tokens ${step}`, ruler.cut(trace.summary_tokens[step], room, 18, "serif"));
  const rank = all.findIndex(({ action }) => action === actionOf(trace, step));
  const whole = { probability, generated: probability * (1 - (trace.copy_share?.[step] ?? 0)), of: `probability ${step}`, text };
  const taken = (trace.origins[step] === "replaced" && all[rank]) || whole; // the odds were not of the word that was filled in
  const rows = all.slice(0, MOST_ODDS);
  rows.splice(rank < 0 || rank >= MOST_ODDS ? MOST_ODDS - 1 : rank, 1, taken);
  const top = middle - 26 * rows.length - 4;
  const chooser = trace.overruled?.[step] || trace.forced?.[step] ? "a constraint" : trace.what_if.summary == null ? "the search" : "you";
  const remark = trace.summary_steps[step].length > 1 ? "it writes in pieces" : rank !== 0 && `chosen by ${chooser}`;
  return [
    rows.map((row, i) =>
      mark(
        "g.odds",
        { at: [0, top + 52 * i], is: { taken: row === taken } },
        box(".outline", x + 6, 2, end - x - 12, 48, { rx: 8 }),
        label(".token", left, 24, row.text),
        label(".value.right.ink", left + room + 2, 42, tracedShare(row.of, row.probability)),
        box(".trough", left, 32, length, 10, { rx: 2 }),
        box(row.generated == null ? ".solid.ink" : ".solid.violet", left, 32, length * row.probability, 10, { rx: 2 }),
        box(".solid.blue", left, 32, length * (row.probability - (row.generated ?? row.probability)), 10, { rx: 2 }),
      ),
    ),
    remark && label(".gloss.small.centred", (x + end) / 2, top + 52 * rows.length + 18, remark),
  ];
}

/** Three lines of the summary. What is still to come is faint. */
function summaryLines(diagram, x, top, room) {
  const { trace, step, ruler, options } = diagram;
  const { spaces } = trace.candidates[trace.candidate];
  const words = ruler.flow(trace.summary_tokens, (word) => spaces[word], room, 20, "serif");
  const first = clamp(words[step].line - 1, 0, Math.max(0, words.at(-1).line - 2));
  const own = backwardSignal(trace);
  return words.map(({ text, x: left, width, line }, word) => {
    if (!text || line < first || line > first + 2 || (word > step && options.keepsSecret)) return null;
    const hue = !trace.p_gen || word > step ? "plain" : trace.origins[word] === "generated" ? "violet" : "blue";
    const looked = own && word < step ? Math.min(1, Math.abs(trace[own.name][step][word])) : 0;
    return mark(
      `g.put.${hue}`,
      { key: word, at: [x + left, top + 27 * (line - first)], is: { now: word === step, later: word > step }, press: () => diagram.go(word), tabindex: -1 },
      box(".outline", -2.5, -19, width + 5, 26),
      own && box(".solid.violet", 0, 4, width, 3, { rx: 1, "fill-opacity": Math.sqrt(looked) }),
      label(".token", 0, 0, traced(`summary_tokens ${word}`, text)),
    );
  });
}
