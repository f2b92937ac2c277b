// The card beside a selector's summary: the terms of two scores, and the reason for the choice.

function selectorCard(viewer) {
  const { trace, sentence } = viewer;
  const step = viewer.cardStep;
  const decision = trace.decisions[step];
  const winner = decision.sentence;
  const hasLost = sentence != null && sentence !== winner;
  const rival = hasLost ? sentence : (viewer.rival ?? runnerUp(decision));
  const { text, term } = hasLost ? whyLost(trace, step, sentence) : whyWon(trace, step);
  const columns = hasLost ? [rival, winner] : [winner, rival].filter((option) => option !== undefined);
  const isClosest = hasLost && viewer.step == null && step === closestStep(trace, sentence);
  const remark = isClosest ? "where it came closest" : step === viewer.pinnedStep ? "pinned" : "";
  return [
    cardTitle(capitalised(`${outcome(decision, hasLost ? sentence : winner)} step ${step + 1}`), remark),
    h("p.reason", text),
    termsTable(viewer, decision, columns, hasLost || rival === runnerUp(decision) ? term : null),
    viewer.options.branch ? otherOptions(viewer, step) : cardFoot(viewer, step, rival),
  ];
}

function outcome(decision, option) {
  if (option == null) return "it stopped at";
  if (option === decision.sentence) return `${optionName(option)} ${decision.forced_by ? "was added at" : "won"}`;
  return `${optionName(option)} ${decision.bars[option] ? "was ruled out at" : "lost"}`;
}

/** A bar from the middle: to the right for a gain, and to the left for a loss. */
function signedBar(value = 0, scale = 1) {
  const node = h("span.signed", h("i"));
  setSignedBar(node, value, scale);
  return node;
}

function setSignedBar({ firstChild: fill }, value, scale) {
  const width = 50 * Math.min(1, Math.abs(value) / (scale || 1));
  fill.className = value < 0 ? "minus" : "plus";
  Object.assign(fill.style, { width: `${width}%`, marginLeft: `${value < 0 ? 50 - width : 50}%` });
}

function termsTable(viewer, decision, options, deciding) {
  const names = Object.keys(TERMS);
  const scale = largest(options.flatMap((option) => [scoreOf(decision, option), ...names.map((name) => termOf(decision, name, option))]));
  const cell = (value) => h("td", value != null && h("div", signedBar(value, scale), h("span.points", points(value))));
  const heading = (option) => h(option === decision.sentence ? "th.winner" : "th", option == null ? "Stop" : capitalised(optionName(option)));
  const rows = names.map((name) => {
    const values = options.map((option) => (option == null ? null : decision.terms[name][option]));
    const row = h(name === deciding ? "tr.deciding" : "tr", h("th", TERMS[name].label), ...values.map(cell));
    row.dataset.term = name;
    return Object.assign(row, { title: TERMS[name].about });
  });
  const total = h("tr.total", h("th", "Score"), ...options.map((option) => cell(scoreOf(decision, option))));
  const opening = (option) => h("td", option == null ? "always 0" : viewer.wordingOf(option));
  const head = [h("tr", h("td"), ...options.map(heading)), h("tr.openings.muted", h("td", "ROUGE points"), ...options.map(opening))];
  return h("table.terms", ...head, ...rows, total);
}

function cardFoot(viewer, step, rival) {
  const { trace, sentence, options } = viewer;
  const word = viewer.firstWords[step];
  const isStill = sentence == null ? step === viewer.pinnedStep : sentence === viewer.held;
  if (options.request && isStill && word != null && rival !== undefined && !["taken", "hidden"].includes(trace.decisions[step].bars[rival])) {
    const ask = () => viewer.contrast(word, rival == null ? 0 : rival + 1);
    return h("p.foot", button("button.name", "Which words set these two apart?", ask));
  }
  if (sentence == null) return h("p.foot.muted", "Point at any sentence to see why it won or lost. Click to pin it.");
  const scores = trace.decisions.map(({ scores, bars }, each) => bars[sentence] !== "taken" && h(each === step ? "b" : "span", points(scores[sentence])));
  return h("p.foot.by-step.muted", "Step by step:", ...scores);
}

/** The stop has no word to go by, so the search cannot be sent another way from there. */
function otherOptions(viewer, step) {
  const { trace, options } = viewer;
  const word = viewer.firstWords[step];
  if (word == null) return h("p.foot.muted", "Click an earlier step to take another sentence there.");
  const rows = trace.alternatives[word].map(({ action, word: text }, rank) => {
    const score = scoreOf(trace.decisions[step], action ? action - 1 : null);
    return h("li", button("button.name", text, () => options.branch(word, rank)), h("span", points(score)));
  });
  return h("div.foot", h("p.muted", `Press one to take it at step ${step + 1}, and go on from it`), h("ol.alternatives", ...rows));
}
