// The card of a pressed part or word: what it is for, its equation, and this step's numbers in that.

function sub(letter, index) {
  return mark("span.symbol", null, letter, mark("sub", null, index));
}

function quotedToken(trace, place) {
  return ["“", traced(`source_tokens ${place}`, trace.source_tokens[place]), "”"];
}

function quotedWord(trace, word) {
  return ["“", traced(`summary_tokens ${word}`, trace.summary_tokens[word]), "”"];
}

function joined(items, between) {
  return items.flatMap((item, i) => [i > 0 && between, item].flat(3));
}

function exactShare(of, share) {
  return traced(of, percent(share));
}

function attentionAt({ trace, step }, place) {
  return tracedDecimal(`attention ${step} ${place}`, trace.attention[step][place]);
}

function mostAttended({ trace, step }, count) {
  const weights = trace.attention[step];
  return [...weights.keys()].sort((a, b) => weights[b] - weights[a]).slice(0, count);
}

function workedGate({ trace, picture: { focus } }) {
  const openness = tracedDecimal(`gate_openness ${focus}`, trace.gate_openness[focus]);
  return ["For ", quotedToken(trace, focus), ", the mean of ", sub("g", "j"), " is ", openness, ", so about ", tracedShare(`gate_openness ${focus}`, trace.gate_openness[focus]), " of its state gets through."];
}

function workedPointer({ trace, step, parts }) {
  const probability = Math.exp(trace.log_probs[step]);
  const [copied, generating] = [probability * trace.copy_share[step], trace.p_gen[step]];
  const start = ["P(", quotedWord(trace, step), ") = "];
  const sum = [mark("span.violet", null, exactShare(`generated ${step}`, probability - copied), " generated"), " + ", mark("span.blue", null, exactShare(`copied ${step}`, copied), " copied"), " = ", exactShare(`probability ${step}`, probability)];
  // Only a plain pointer-generator's terms are these products.
  if (!parts.pointer || parts.rewrite || !trace.vocabulary || generating > 0.9999 || !Number.isFinite(copied)) return [start, sum, ", with ", sub("p", "gen"), " = ", tracedDecimal(`p_gen ${step}`, generating, 3)];
  const own = trace.vocabulary[step].find(({ action }) => action === actionOf(trace, step))?.probability ?? 0;
  return [
    start,
    mark("span.violet", null, tracedDecimal(`p_gen ${step}`, generating, 3), " × ", tracedDecimal(`in_vocabulary ${step}`, own, 3)),
    " + ",
    mark("span.blue", null, tracedDecimal(`p_copy ${step}`, 1 - generating, 3), " × ", tracedDecimal(`in_text ${step}`, copied / (1 - generating), 3)),
    " = ",
    sum,
  ];
}

function workedBeam({ trace, picture }) {
  const [before, node] = [-1, 0].map((by) => picture.beam.path[picture.searchStep + by]);
  if (!node) return null;
  const total = ({ index, log_prob: value }) => tracedDecimal(`tree ${index} log_prob`, value);
  const gain = traced(`gain ${node.index}`, points(node.log_prob - (before?.log_prob ?? 0)));
  const nodes = picture.beam.steps[node.step];
  const kept = traced(`kept ${node.step}`, nodes.filter(({ fate }) => fate === "kept").length);
  return [before && [total(before), " so far, ", gain, " for this step, "], before ? "makes " : "It starts at ", total(node), ". Of the best ", traced(`weighed ${node.step}`, nodes.length), " ways to go on, it keeps ", kept, "."];
}

const WORKED_WORDS = {
  encoder: ({ trace, picture: { focus } }) => [quotedToken(trace, focus), " is word j = ", traced(`ordinal ${focus}`, focus + 1), " of ", traced("tokens", trace.source_tokens.length), ". The states are worked out once, before the first step."],
  coverage({ trace, step, picture }) {
    const { focus } = picture;
    const had = tracedDecimal(`coverage ${step} ${focus}`, picture.coverage[step][focus]);
    const after = tracedDecimal(`coverage_after ${step} ${focus}`, picture.coverage[step + 1][focus]);
    return [quotedToken(trace, focus), " has had c = ", had, " and now gets α = ", attentionAt({ trace, step }, focus), ", which makes ", after, ". Over all words, looking again costs L = ", tracedDecimal(`coverage_loss ${step}`, trace.coverage_loss[step]), "."];
  },
  attention: (diagram) => [joined(mostAttended(diagram, 3).map((place) => ["α(", quotedToken(diagram.trace, place), ") = ", attentionAt(diagram, place)]), ",  ")],
  decoder: (diagram) => [sub("z", "t"), " = ", joined(mostAttended(diagram, 3).map((place) => [attentionAt(diagram, place), " h(", quotedToken(diagram.trace, place), ")"]), " + "), " + …"],
  output: ({ trace, step }) => ["P(", quotedWord(trace, step), ") = ", exactShare(`probability ${step}`, Math.exp(trace.log_probs[step]))],
  beam: workedBeam,
};

function workedScore({ step, picture: { decision, sentence } }) {
  const terms = Object.entries(TERMS).map(([name, term]) => mark("span.term", null, traced(`decisions ${step} terms ${name} ${sentence}`, points(decision.terms[name][sentence])), " ", mark("small", null, term.label.toLowerCase())));
  return ["Sentence ", traced(`ordinal ${sentence}`, sentence + 1), ": ", joined(terms, " "), " = ", traced(`decisions ${step} scores ${sentence}`, points(decision.scores[sentence]))];
}

const WORKED_SENTENCES = {
  encoder: WORKED_WORDS.encoder,
  coverage({ trace, step, picture: { decision, sentence, places } }) {
    const passed = (some) => some.reduce((sum, place) => sum + trace.gate_openness[place], 0);
    const said = tracedDecimal(`said ${step} ${sentence}`, passed(places[sentence].filter((place) => decision.said.includes(place))));
    const all = tracedDecimal(`passed ${sentence}`, passed(places[sentence]));
    return ["Sentence ", traced(`ordinal ${sentence}`, sentence + 1), " has ", sub("G", "said"), " = ", said, " of G = ", all, ", and so gets ", traced(`decisions ${step} terms coverage ${sentence}`, points(decision.terms.coverage[sentence])), "."];
  },
  attention: workedScore,
  decoder({ step, picture: { decision } }) {
    const scored = (option) => (option == null ? ["S(stop) = ", traced("stop", 0)] : ["S(sentence ", traced(`ordinal ${option}`, option + 1), ") = ", traced(`decisions ${step} scores ${option}`, points(decision.scores[option]))]);
    return joined([decision.sentence, runnerUp(decision)].filter((option) => option !== undefined).map(scored), " against ");
  },
  beam: workedBeam,
};

/** Any mechanism's numbers: its signals at this step, and what it did to the attention. */
function workedSignals(diagram, part) {
  const { trace, step, picture } = diagram;
  const lines = part.signals.map((signal) => {
    const [name, axis] = [mark("span.prose", null, signal.label), signal.axes[1] ?? (signal.axes[0] === "summary" ? null : signal.axes[0])];
    if (!axis) return [name, " = ", signalValue(trace, signal, step)];
    if (axis === "summary" && step === picture.steps[0]) return [name, ": there is no earlier word yet"];
    const isOwn = axis === "summary" || axis === "draft";
    const place = isOwn ? highest([...trace[signal.name][step].keys()], (each) => trace[signal.name][step][each]) : picture.focus;
    const subject = axis === "summary" ? quotedWord(trace, place) : axis === "draft" ? ["“", traced(`draft ${place}`, trace.draft[place]), "”"] : quotedToken(trace, place);
    return [name, axis === "sentences" ? " for the sentence of " : " for ", subject, " = ", signalValue(trace, signal, step, place)];
  });
  if (part.stage === "attention" && trace.raw_attention) {
    const { focus } = picture;
    lines.push(["α(", quotedToken(trace, focus), ") = ", tracedDecimal(`raw_attention ${step} ${focus}`, trace.raw_attention[step][focus]), " before the attention's rules, and ", attentionAt(diagram, focus), " after"]);
  }
  return lines.length ? joined(lines, "; ") : WORKED_WORDS[part.stage]?.(diagram);
}

function worked(diagram, part) {
  const { trace } = diagram;
  if (part.isOff) return "It is switched off in this model.";
  if (part.signals.some(({ name }) => name === "gate_openness")) return workedGate(diagram);
  if (part === partWith(diagram.parts, "p_gen")) return workedPointer(diagram);
  if (trace.decisions) return WORKED_SENTENCES[part.name]?.(diagram);
  return part.name in WORKED_WORDS ? WORKED_WORDS[part.name](diagram) : workedSignals(diagram, part);
}

function action(text, press, more) {
  return mark("button.action", { type: "button", press, ...more }, text);
}

function partCard(diagram, part) {
  const { choices = [], swap } = diagram.options;
  const others = choices.filter((choice) => choice.part === part.name).map(({ label: text, model, note }) => action(text, () => swap(model), { title: note }));
  const numbers = worked(diagram, part);
  return [
    mark("p.prose", null, mark("b", null, capitalised(part.title), ". "), part.purpose || part.signals[0]?.meaning),
    mark("div.working", null, part.equation && latex(part.equation), numbers && mark("p.worked", null, numbers)),
    others.length > 0 && mark("p.actions", null, others),
  ];
}

function changeButtons(diagram, places, gates, them) {
  const { trace, options } = diagram;
  const toggle = (kind, on, off) => action(places.every((place) => trace.what_if[kind].includes(place)) ? off : on, () => diagram.toggle(kind, places));
  return options.change && mark("p.actions", null, (trace.gate_openness || trace.gate_of_ones) && toggle("close_gate", `Close its ${gates}`, `Open its ${gates}`), toggle("hide", `Hide ${them}`, `Show ${them} again`));
}

function tokenCard(diagram, place) {
  const { trace, step, parts, picture } = diagram;
  const facts = [
    trace.gate_openness && mark("span.amber", null, "gate ", tracedDecimal(`gate_openness ${place}`, trace.gate_openness[place])),
    !trace.decisions && parts.coverage && !parts.coverage.isOff && mark("span.green", null, "coverage ", tracedDecimal(`coverage ${step} ${place}`, picture.coverage[step][place]), " before this step"),
    !trace.decisions && mark("span.blue", null, "attention ", attentionAt(diagram, place)),
  ];
  return [mark("div.working", null, mark("p.worked", null, mark("b", null, quotedToken(trace, place)), "  ", joined(facts.filter(Boolean), " · ")), changeButtons(diagram, [place], "gate", "the word"))];
}

function diagramCard(diagram) {
  const { part, place, sentence } = diagram.opened;
  if (part) return partCard(diagram, diagram.parts[part]);
  if (place != null) return tokenCard(diagram, place);
  return [mark("p.worked", null, workedScore(diagram)), changeButtons(diagram, diagram.picture.places[sentence], "gates", "the sentence")];
}
