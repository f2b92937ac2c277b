// The saliency panel. Values that a trace does not hold are asked for through `options.request`.

const METHODS = {
  contextcite: { label: "Causes (ContextCite)" }, // causes.js has the rest
  gate: {
    label: "Gate saliency",
    about: "How much the summary's score would move if a word's selective gate moved (SEASS).",
    formula: "‖∂ log P(y | x) / ∂ g_{j}‖",
  },
  openness: {
    label: "Gate openness",
    about: "How much of each word's encoder state the selective gate lets through, on average.",
    formula: "mean g_{j},  g_{j} = σ(W_{h} h_{j} + W_{text} h_{text} + b)",
  },
  gradient: {
    label: "Gradient × input",
    about: "How the score would move if a word's embedding grew a little. Purple marks a word that lowers the score.",
    formula: "E_{j} · ∂ log P(y | x) / ∂ E_{j}",
  },
  "integrated-gradients": {
    label: "Integrated gradients",
    about: "Each word's share of the change in score from a blank article to this one. Purple marks a word that lowers the score.",
    formula: "E_{j} · ∫ ∂ log P(y | u E) / ∂ E_{j} du",
  },
  occlusion: {
    label: "Occlusion",
    about: "How far the score falls when one word's embedding is blanked. Purple marks a word whose removal raises the score.",
    formula: "log P(y | x) − log P(y | x without j)",
  },
};

// A selector's methods explain its score S, and it opens on the gate that it was trained to set.
const SELECTOR_METHODS = {
  contextcite: METHODS.contextcite,
  openness: {
    ...METHODS.openness,
    about: "How much of each word the gate passes. It was trained to pass the words that a person's summary has, and sentences are scored from what it passes.",
    formula: "mean g_{j},  g_{j} = σ(W h_{j} + U s_{i} + b)",
  },
  gate: {
    ...METHODS.gate,
    about: "About what the score would lose if a word's gate closed. Purple marks a word whose closing would raise it.",
    formula: "g_{j} · ∂S / ∂g_{j}",
  },
  gradient: { ...METHODS.gradient, formula: "E_{j} · ∂S / ∂E_{j}" },
  "integrated-gradients": { ...METHODS["integrated-gradients"], formula: "E_{j} · ∫ ∂S(u E) / ∂E_{j} du" },
  occlusion: {
    ...METHODS.occlusion,
    about: "How far the score falls when one sentence's embeddings are blanked. Purple marks a sentence whose removal raises the score.",
    formula: "S(x) − S(x without i)",
  },
};

function methodsOf(trace) {
  return trace.decisions ? SELECTOR_METHODS : METHODS;
}

/** The attribution for this word, or for the whole summary if `word` is null. */
function attributionOf(trace, method, word, instead = null) {
  if (method === "openness") return trace.gate_openness && { values: trace.gate_openness, word: null };
  if (method === "gate" && word == null && trace.gate_saliency) return { values: trace.gate_saliency, word };
  if (method === "contextcite") return causesOf(trace, word);
  const isAgainst = (each) => (instead === true ? each.rival != null : (each.instead ?? null) === instead);
  return trace.attributions.find((each) => each.method === method && each.word === word && isAgainst(each));
}

function methodsOnOffer({ trace, options }) {
  return Object.keys(methodsOf(trace)).filter((method) => {
    if (trace.attributions.some((each) => each.method === method)) return true;
    if (method === "contextcite") return options.causes;
    if (method === "openness") return trace.gate_openness;
    if (method === "gate") return trace.gate_saliency || (trace.gate_of_ones && options.request);
    return options.request && (trace.attention || trace.decisions);
  });
}

function saliencyPanel(viewer) {
  const { trace, options } = viewer;
  const [words, status, footer] = [viewer.article(), h("p.status"), h("div")];
  const methods = methodsOf(trace);
  const labels = Object.fromEntries(methodsOnOffer(viewer).map((method) => [method, methods[method].label]));
  const choices = viewer.method ? labels : { "": "Choose a method", ...labels };
  const hasChoice = !options.fixedMethod && Object.keys(labels).length > 0;
  const control = hasChoice && menu("Method", choices, viewer.method ?? "", (method) => viewer.useMethod(method));
  const node = panelFrame("saliency", "Saliency", control, status, words.node, footer);
  let drawn;

  function draw() {
    const { method, pinned, instead } = viewer;
    if (control) control.value = method ?? "";
    // A cause need not be where the attention or the evidence is, so those must not move or dim it.
    words.holdsStill = method === "contextcite";
    if (method === "contextcite") return drawCauses();
    const whole = options.request ? null : attributionOf(trace, method, null);
    const found = attributionOf(trace, method, pinned, instead) ?? whole;
    const state = `${method} ${pinned} ${instead} ${Boolean(found)}`;
    if (state === drawn) return;
    drawn = state;
    const scale = options.scales?.saliency ?? (method === "openness" ? 1 : largest(found?.values ?? []));
    words.paint("saliency", found?.values, scale);
    if (!method) {
      const offer = options.request ? " Choose a method that needs none." : "";
      const lack = trace.gate_of_ones ? "This page holds no saliency for this model." : `This model has no selective gate.${offer}`;
      return status.replaceChildren(h("span.lack", lack));
    }
    const forWord = () => (found.rival ? capitalised(`${viewer.nameOf(found.word)}, not ${rivalName(trace, found)}`) : `For ${viewer.nameOf(found.word)}`);
    const subject = method === "openness" ? "Before the first step" : found?.word == null ? "The whole summary" : forWord();
    const pending = options.request ? "Working…" : "This page holds it only for the word that was pinned.";
    const waiting = options.tooLong && method !== "gate" ? "The text is too long for this method." : pending;
    const signed = found?.values.some((value) => value < 0);
    status.replaceChildren(
      ...(found ? [h("span", subject), scaleLegend("saliency", scale, signed)] : [h("span.working", waiting)]),
    );
    const about = found?.rival ? contrastCaption(viewer, found) : caption(methods[method].about, methods[method].formula);
    footer.replaceChildren(...remarks(trace, method, found), about);
  }

  function drawCauses() {
    const found = causesOf(trace, viewer.word);
    const state = found ? `causes ${trace.summary_sentences[found.word]} ${viewer.pinned}` : `no causes ${viewer.causesRequest}`;
    if (state === drawn) return;
    drawn = state;
    const scale = largest(found?.values ?? []);
    words.paint("saliency", found?.values, scale);
    if (!found) {
      status.replaceChildren(...(viewer.causesRequest ? [h("span.working", "Leaving sentences out…")] : causesOffer(viewer)));
      return footer.replaceChildren(...offerFooter(viewer));
    }
    const causes = strongestCauses(trace, found);
    status.replaceChildren(h("span", causesSubject(trace, found)), scaleLegend("saliency", scale, found.values.some((value) => value < 0)));
    footer.replaceChildren(...causesFooter(viewer, found, causes, words));
    if (causes.length) words.reveal(causes[0].first, causes[0].last);
  }
  return { node, draw };
}

function rivalName(trace, { instead, rival }) {
  return trace.decisions ? optionName(instead ? instead - 1 : null) : `“${rival}”`;
}

function contrastCaption(viewer, found) {
  const { method, word, log_odds: logOdds } = found;
  const [ours, theirs] = [viewer.nameOf(word), rivalName(viewer.trace, found)];
  const sides = `Orange words speak for ${ours}, and purple for ${theirs}.`;
  if (viewer.trace.decisions) return caption(`What sets the two scores apart at this step. ${sides}`, "S_{t,i} − S_{t,k}");
  const key = method === "gate" ? "Orange words sway that choice." : sides;
  return caption(`${oddsSentence(ours, theirs, logOdds)} ${key}`, "S = log P(y_{t}) − log P(w)");
}

function oddsSentence(ours, theirs, logOdds) {
  const odds = Number(Math.exp(Math.abs(logOdds)).toPrecision(2));
  if (odds === 1) return `The model rates ${ours} and ${theirs} alike.`;
  const times = odds > 1e9 ? "over a billion" : odds.toLocaleString("en");
  if (logOdds > 0) return `The model finds ${ours} ${times} times as likely as ${theirs}.`;
  return `The model rated ${theirs} higher here, ${times} times as likely as ${ours}; a summary is not chosen one word at a time.`;
}

function remarks(trace, method, found) {
  if (method === "gate" && trace.gate_of_ones) return [h("p.counts", "This model learned no gate, so this is of a gate of ones on its encoder's states.")];
  if (found?.by_sentence && !trace.decisions) return [h("p.counts", "This model is large, so whole sentences are blanked.")];
  if (found?.convergence_error == null) return [];
  const change = found.values.reduce((sum, value) => sum + value) - found.convergence_error;
  return [h("p.counts", `Convergence error ${brief(found.convergence_error)} on a change of ${brief(change)}`)];
}
