// A selector's panels, which list the text by sentence with a number in the margin.

const RATINGS = {
  main_point: ["Main point", "states the text's main point"],
  key_fact: ["Key fact", "holds a key fact"],
  stands_alone: ["Stands alone", "is clear without the sentences before it"],
  debris: ["Filler", "is a caption, a credit, a link or a greeting"],
};
const BAR_LABELS = { taken: "taken", hidden: "hidden", duplicate: "duplicate", "no words": "no words", "too long": "too long", enough: "no room" };
const MANY_SENTENCES = 120;
const ROW_TINT = 0.3; // of the strongest, since a row is far larger than a word

/** The text as one row a sentence. A row's `show` fills its margin with a value or a bar's name. */
function sentenceRows(viewer) {
  const { trace } = viewer;
  const words = viewer.article();
  const rows = [...words.group("div.sentence", trace.source_sentences)].map(([number, node]) => {
    const [figure, bar] = [drawnLabel("span.points"), signedBar()];
    const step = stepThatTook(trace, number);
    const text = h("span.wording", step != null && stepBadge(trace, step), ...node.childNodes);
    node.append(drawnLabel("span.number", number + 1), text, h("span.margin", figure, bar));
    node.onmouseenter = () => viewer.point(number, words);
    node.dataset.sentence = number;
    function show(value, scale, text, barred) {
      node.dataset.value = value;
      node.classList.toggle("barred", Boolean(barred));
      figure.dataset.label = BAR_LABELS[barred] ?? text;
      setSignedBar(bar, barred ? 0 : value, scale);
    }
    return { node, show };
  });
  words.node.classList.add("rows");
  words.node.classList.toggle("long", rows.length > MANY_SENTENCES);
  viewer.rows.push(rows.map((row) => row.node));
  return { words, rows };
}

function contestPanel(viewer) {
  const { trace, options } = viewer;
  const { words, rows } = sentenceRows(viewer);
  let [shown, drawn] = ["score", null];
  const kinds = { score: "Score", ...Object.fromEntries(Object.entries(RATINGS).map(([name, [label]]) => [name, label])) };
  const control = menu("Show", kinds, shown, (kind) => ((shown = kind), draw()));
  const [status, footer] = [h("p.status"), h("div")];
  const node = panelFrame("attention", "Contest", control, status, words.node, footer);

  function drawScores(step) {
    const { scores, bars, sentence, stop_bar: stopBar } = trace.decisions[step];
    const scale = options.scales?.score ?? largest(scores.filter((_, number) => !bars[number]));
    rows.forEach((row, number) => {
      const barred = number !== sentence && bars[number];
      row.show(scores[number], scale, points(scores[number]), barred);
      row.node.style.background = barred ? "" : tint("attention", ROW_TINT * Math.max(0, scores[number]), scale);
      row.node.classList.toggle("won", number === sentence);
    });
    const stop = sentence == null ? "it stops, which scores 0" : stopBar ? "too short to stop" : "stopping scores 0";
    status.replaceChildren(h("span", `Scores at step ${step + 1}`), h("span", stop));
    const hint = options.card === false ? " Click one to see why it won or lost." : "";
    footer.replaceChildren(h("p.caption", `At each step, every sentence is scored as the next one, in ROUGE points: what it should add to the overlap with a person's summary of this length, plus its ratings. Blue ones score more than stopping.${hint}`));
  }

  function drawRating() {
    rows.forEach((row, number) => {
      const chance = trace[shown][number];
      row.show(chance, 1, percent(chance));
      row.node.style.background = tint("attention", ROW_TINT * chance, 1);
      row.node.classList.remove("won");
    });
    status.replaceChildren(h("span", "Before the first step"));
    footer.replaceChildren(h("p.caption", `The chance, as the network rates it from the gated words, that a sentence ${RATINGS[shown][1]}.`));
  }

  function draw() {
    const step = viewer.panelStep ?? 0;
    const state = shown === "score" ? step : shown;
    if (state === drawn) return;
    drawn = state;
    if (shown === "score") drawScores(step);
    else drawRating();
  }
  return { node, draw };
}

function saidPanel(viewer) {
  const { trace } = viewer;
  const { words, rows } = sentenceRows(viewer);
  const status = h("span");
  const about = "Green words are in the summary already, and stronger where the gate is more open. The margin has what each sentence loses for them.";
  const node = panelFrame("coverage", "Coverage", null, h("p.status", status, scaleLegend("coverage", 1)), words.node, h("p.caption", about));
  const scale = largest(trace.decisions.map(({ terms, bars }) => largest(terms.coverage.filter((_, number) => !bars[number]))));
  let drawn;

  function draw() {
    const step = viewer.panelStep ?? trace.decisions.length - 1;
    if (step === drawn) return;
    drawn = step;
    const { said, terms, bars, sentence } = trace.decisions[step];
    const isSaid = new Set(said);
    words.paint("coverage", trace.gate_openness.map((openness, place) => (isSaid.has(place) ? openness : 0)), 1);
    rows.forEach((row, number) => {
      const lost = terms.coverage[number];
      row.show(lost, scale, points(lost), bars[number] === "taken" && "taken");
    });
    status.textContent = step === 0 ? "Nothing is said before step 1" : sentence == null ? "Said by the end" : `Said before step ${step + 1}`;
  }
  return { node, draw };
}
