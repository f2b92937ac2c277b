// The card beside the summary: the numbers of the word in focus.

function wordCard(viewer) {
  const { trace, word, sourceWord } = viewer;
  if (sourceWord != null) return sourceCard(trace, sourceWord, viewer.pinned);
  if (word == null) return hintCard(trace, viewer.options);
  const probability = Math.exp(trace.log_probs[word]);
  const origin = trace.origins[word] === "replaced" ? "filled in by attention" : trace.origins[word];
  const pin = word === viewer.pinned ? " · pinned" : "";
  if (trace.forced?.[word]) return forcedCard(viewer, word, probability, pin);
  return [
    h("div", cardTitle(trace.summary_tokens[word], origin + pin), ...copying(trace, word, probability)),
    alternatives(viewer, word),
  ];
}

/** The model's own odds decided nothing here, so they are listed only to go on from one. */
function forcedCard(viewer, word, probability, pin) {
  const { trace, options } = viewer;
  const banned = trace.overruled?.[word];
  const wish = banned ? `, and would rather have ${banned.ends ? "ended" : `written “${banned.word}”`}` : "";
  return [
    h(
      "div.was-forced",
      cardTitle(trace.summary_tokens[word], `forced${pin}`),
      h("p", "It was the only word that the constraint allowed here, so nothing was decided."),
      !options.branch && h("p.muted", `The model itself gave it ${percent(probability)}${wish}.`),
    ),
    ...(options.branch ? [alternatives(viewer, word)] : []),
  ];
}

function cardTitle(word, remark) {
  return h("p.card-title", h("b", word), h("span.muted", remark));
}

function fact(name, value, className) {
  return h(`p.fact.${className}`, h("span", name), h("b", value));
}

function bar(...parts) {
  const filled = parts.map(([kind, share]) => {
    const part = h(`i.${kind}`);
    part.style.width = `${100 * share}%`;
    return part;
  });
  return h("span.bar", ...filled);
}

function copying(trace, word, probability) {
  const whole = fact("Probability", percent(probability), "probability");
  if (!trace.p_gen) {
    return [whole, bar(["generated", probability]), h("p.muted", "It has no pointer, so it generates every word.")];
  }
  const copied = probability * trace.copy_share[word];
  return [
    whole,
    bar(["copied", copied], ["generated", probability - copied]),
    fact("by copying", percent(copied), "by-copying"),
    fact("by generating", percent(probability - copied), "by-generating"),
    fact(equation("p_{gen}"), trace.p_gen[word].toFixed(3), "p-gen"),
  ];
}

function alternatives(viewer, word) {
  const { branch, request } = viewer.options;
  const { trace } = viewer;
  const taken = trace.candidates[trace.candidate].actions[trace.summary_steps[word][0]];
  const canContrast = request && word === viewer.pinned;
  const rows = trace.alternatives[word].map((option, rank) => {
    const label = option.ends ? "(end)" : option.word;
    const contrast = () => viewer.contrast(word, viewer.instead === option.action ? null : option.action);
    const press = branch ? () => branch(word, rank) : canContrast && option.action !== taken && contrast;
    const name = press ? button("button.name", label, press) : h("span.name", label);
    return h("li", name, bar(["neutral", option.probability]), h("span", percent(option.probability)));
  });
  const banned = trace.overruled?.[word];
  const plain = banned ? `The constraint banned “${banned.ends ? "(end)" : banned.word}”` : canContrast ? "Press one: why not that?" : "Likeliest words here";
  const title = branch ? "Press one to go on from it" : plain;
  return h("div", h("p.muted", title), h("ol.alternatives", ...rows));
}

function sourceCard(trace, place, pinned) {
  const saliency = attributionOf(trace, "gate", pinned) ?? attributionOf(trace, "gate", null);
  const subject = saliency?.word == null ? "whole summary" : `“${trace.summary_tokens[saliency.word]}”`;
  const column = trace.attention.map((row) => row[place]);
  const users = column
    .map((weight, word) => ({ weight, word }))
    .filter(({ weight, word }) => weight >= 0.01 && trace.summary_tokens[word])
    .sort((a, b) => b.weight - a.weight)
    .slice(0, 6)
    .map(({ weight, word }) =>
      h("li", h("span.name", trace.summary_tokens[word]), bar(["copied", weight]), h("span", percent(weight))),
    );
  const facts = [
    cardTitle(trace.source_tokens[place], "in the article"),
    fact("Attention in all", column.reduce((sum, weight) => sum + weight).toFixed(2), "total"),
    trace.gate_openness && fact("Gate openness", trace.gate_openness[place].toFixed(2), "openness"),
    saliency && fact(`Saliency, ${subject}`, brief(saliency.values[place]), "saliency"),
  ];
  const title = users.length ? "Summary words that used it" : "No summary word gave it 1% of its attention.";
  return [h("div", ...facts), h("div", h("p.muted", title), h("ol.alternatives", ...users))];
}

function hintCard(trace, options) {
  const hint = options.branch
    ? "Click a summary word to see what else the model could have written there."
    : "Point at a summary word, or use the arrow keys, to see where it came from. Click to pin it" + (options.request ? ", and to ask why it and not another." : ".");
  const pointer = trace.p_gen && [
    h("p.muted", "At each step a switch divides the probability between the vocabulary and the article:"),
    equation("P(w) = p_{gen} P_{vocab}(w) + (1 − p_{gen}) P_{copy}(w)"),
  ];
  return [h("div.hint", h("p", hint), ...(pointer || []))];
}
