// The summaries that the search finished with, and how it ranked them.

function candidatesPanel(viewer) {
  const { trace, options } = viewer;
  const rows = trace.candidates.map((candidate, rank) => {
    const words = summaryWords("span.text", candidate);
    const differs = viewer.differences(candidate.tokens, trace.summary_tokens);
    words.mark("differs", (place) => differs[place]);
    const scores = candidate.score != null && [
      ...(trace.decisions ? sumOfSentences(trace, rank) : scoreOfWords(candidate)),
      candidate.reverse_log_prob != null && h("span.reverse.muted", `log P(x | y) ${candidate.reverse_log_prob.toFixed(1)}`),
      candidate.first_rank != null && h("span.first-rank", `was ${candidate.first_rank + 1}`),
      trace.search.groups > 1 && h("span.group.muted", `group ${candidate.group + 1}`),
    ];
    const head = h("span.scores", h("b", `${rank + 1}`), ...(scores || []), candidate.cut && h("span", "cut short"));
    const row = h(options.choose ? "button.candidate" : "div.candidate", head, words.node);
    row.classList.toggle("chosen", rank === trace.candidate);
    row.onclick = () => options.choose?.(rank);
    return row;
  });
  const choosing = options.choose && rows.length > 1 ? " Press one to inspect it." : "";
  const node = panelFrame(
    "candidates",
    "Candidates",
    null,
    h("p.status", h("span", "Best first"), h("span.differs", "differs from the one shown")),
    h("div.candidates", ...rows),
    rows.length > 1 && trace.distinct_ngrams && h("p.counts.distinct", distinctness(...trace.distinct_ngrams)),
    trace.tree && rankingCaption(trace, choosing),
  );
  return { node, draw() {} };
}

function scoreOfWords({ score, log_prob: logProb }) {
  return [h("span.score", `score ${score.toFixed(3)}`), h("span.log-prob.muted", `log P ${logProb.toFixed(2)}`)];
}

function sumOfSentences(trace, rank) {
  const { score, actions } = trace.candidates[rank];
  const parts = rank === trace.candidate ? trace.decisions.map((each) => scoreOf(each, each.sentence)) : scoresInTree(trace, rank);
  // A length penalty or a reranking makes the score something other than the sum.
  const addsUp = Math.abs(parts.reduce((sum, part) => sum + part) - score) < 0.005;
  const terms = parts.filter((_, step) => actions[step]).map(points);
  const sum = terms.join(" ").replace(/ ([+−])/g, " $1 ").replace(/^\+/, "");
  const numbers = actions.filter(Boolean);
  return [
    h("span.score", `score ${points(score).replace("+", "")}`, addsUp && terms.length > 1 && h("span.sum.muted", ` = ${sum}`)),
    h("span.muted", `${numbers.length > 1 ? "sentences" : "sentence"} ${numbers.join(", ")}`),
  ];
}

/** The score of each of a candidate's steps, from the running sums that the search kept. */
function scoresInTree({ tree, candidates }, rank) {
  const { actions, group } = candidates[rank];
  let [parent, before] = [null, 0];
  return actions.map((action) => {
    parent = tree.findIndex((node) => node.parent === parent && node.action === action && node.group === group);
    const score = tree[parent]?.log_prob - before;
    before = tree[parent]?.log_prob;
    return score;
  });
}

function distinctness(words, pairs) {
  return `Of all their words, ${Math.round(100 * words)}% are distinct; of their pairs, ${Math.round(100 * pairs)}%.`;
}

function rankingCaption({ search, decisions, format_version: version }, more) {
  const samples = search.top_k > 0 || search.top_p < 1;
  const searched = samples ? "The distinct summaries that were sampled." : "The summaries that beam search finished with.";
  const found = search.verify && !search.copy_constraint ? "Verified decoding keeps only the summary that it has checked." : searched;
  if (search.mmi_weight) {
    const formula = `S = log P(y | x) + ${search.mmi_weight} log P(x | y) + ${search.mmi_length_weight} |y|`;
    return caption(`${found} A reverse model then ranked them again.${more}`, formula);
  }
  if (search.mmr_weight) {
    const formula = `S = ${search.mmr_weight} cos(y, x) − ${brief(1 - search.mmr_weight)} max cos(y, y′)`;
    return caption(`${found} Each was then picked for being like the text, and unlike those above it.${more}`, formula);
  }
  const power = search.length_penalty === 1 ? "" : `^${search.length_penalty}`;
  if (decisions) {
    const sum = `${found} A summary's score is the sum of its sentences' scores, in the order taken`;
    if (!search.length_penalty) return caption(`${sum}.${more}`, "S = Σ_{t} S_{t}");
    return caption(`${sum}, divided for its T steps, of which the stop is one.${more}`, `S = Σ_{t} S_{t} / T${power}`);
  }
  if (version === 1 && search.copy_constraint) {
    return h("p.caption", `${found} In this older trace, a score counts only the choices that the copy constraint left free: forced words cost nothing, so it does not follow from log P.${more}`);
  }
  return caption(`${found} Dividing by length gives long ones a chance.${more}`, `S = log P(y | x) / |y|${power}`);
}
