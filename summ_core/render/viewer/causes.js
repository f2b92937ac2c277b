// ContextCite in the saliency panel: the sentences of the text that caused one of the summary's.

const MOST_CAUSES = 3;
const LEAST_CAUSE = 0.15; // of the strongest one's weight
const POOR_FIT = 0.5;

const CAUSES_ABOUT = {
  logit: {
    about: "Random sets of sentences were left out, and a sparse linear model fitted to how likely the summary's words stayed. Purple marks a sentence that speaks against them.",
    formula: "logit P(y | kept) ≈ b + Σ_{i} w_{i} kept_{i}",
  },
  support: {
    about: "The model summarized again without random sets of sentences, and a sparse linear model was fitted to the check's score of whether this was still said. Purple marks a sentence that crowds it out.",
    formula: "support(y | new summary) ≈ b + Σ_{i} w_{i} kept_{i}",
  },
};

/** One attribution holds the causes of every sentence, so pointing at another asks for nothing. */
function causesOf(trace, word) {
  const found = trace.attributions.find((each) => each.method === "contextcite");
  if (!found || word == null) return found;
  const { weights, fit } = found.causes[trace.summary_sentences[word]];
  return { ...found, word, fit, values: trace.source_sentences.map((number) => weights[number]) };
}

function causesSubject(trace, { word }) {
  return word == null ? "The whole summary" : `The summary's sentence ${trace.summary_sentences[word] + 1}`;
}

/** The strongest first, each with its `weight` and the places of its `first` and `last` words. */
function strongestCauses({ source_sentences: numbers }, { values }) {
  const starts = [...numbers.keys()].filter((place) => numbers[place] !== numbers[place - 1]);
  const all = starts.map((first, number) => ({ number, first, last: (starts[number + 1] ?? numbers.length) - 1, weight: values[first] }));
  const ranked = all.filter(({ weight }) => weight > 0).sort((a, b) => b.weight - a.weight);
  return ranked.filter(({ weight }) => weight >= LEAST_CAUSE * ranked[0].weight).slice(0, MOST_CAUSES);
}

function causesFooter({ trace }, found, causes, words) {
  const characters = Array.from(trace.text); // spans count code points
  const rows = causes.map(({ first, last, weight }) => {
    const wording = characters.slice(trace.source_spans[first][0], trace.source_spans[last][1]).join("");
    const row = button("button.caused-by", h("span.name", wording), () => words.reveal(first, last));
    row.append(bar(["causing", weight / causes[0].weight]), h("span", brief(weight)));
    return Object.assign(row, { title: wording });
  });
  const none = h("p.counts", "No sentence stands out as its cause.");
  const fit = found.fit == null ? "" : ` · held-out correlation ${found.fit.toFixed(2)}`;
  const warning = found.fit != null && found.fit < POOR_FIT && h("p.counts.poor-fit", "The fit is poor, so do not trust this ranking.");
  const { about, formula } = CAUSES_ABOUT[found.measure];
  const counts = h("p.counts", `${found.ablations} ablations${fit}`);
  return [h("div.causes", ...(rows.length ? rows : [none])), warning || "", counts, caption(about, formula)];
}

function costOfCauses({ calls, server }) {
  return server ? `up to ${calls} calls to ${server}` : `${calls} runs of the model`;
}

/** Calls may take long or cost money, so the page says how many there will be, and waits. */
function causesOffer(viewer) {
  const { calls, server } = viewer.options.causes;
  return [button("button.find-causes", "Find the causes", () => viewer.findCauses()), h("span", server ? `up to ${calls} calls` : `${calls} runs`)];
}

function offerFooter({ options: { causes }, causesRequest }) {
  const about = `Which sentences of the text caused each of the summary's? Random sets of them are left out, in ${costOfCauses(causes)}.`;
  return [causes.failure && !causesRequest ? h("p.counts.poor-fit", causes.failure) : "", h("p.caption", about)];
}

function scrollToCauses(viewer) {
  viewer.node.querySelector(".saliency-panel")?.scrollIntoView({ block: "nearest" });
}

/** It stands under a doubtful sentence's findings. */
function causeButton(viewer, word) {
  const isKnown = causesOf(viewer.trace, null);
  if (!viewer.options.causes && !isKnown) return null;
  const node = button("button.find-causes", "What caused this sentence?", () => {
    viewer.findCauses(word);
    scrollToCauses(viewer);
  });
  return h("p.causes-offer", node, viewer.options.causes?.server && h("span.muted", capitalised(costOfCauses(viewer.options.causes))));
}
