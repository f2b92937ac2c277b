// Each panel is built once, and returns its node and a `draw` that follows the viewer's focus.

function panelFrame(name, title, control, ...parts) {
  const save = button("button.save", "SVG", () => saveFigure(node, `summscope-${name}.svg`));
  save.title = "Download this view as a figure";
  const node = h(`section.panel.${name}-panel`, h("header", h("h3", title), control, save), ...parts);
  return node;
}

function caption(text, formula) {
  return h("p.caption", text, " ", equation(formula));
}

function headsSwitch({ trace, options }) {
  if (!trace.heads || !options.showHeads) return null;
  const input = Object.assign(h("input"), { type: "checkbox", checked: Boolean(options.heads), onchange: () => options.showHeads(input.checked) });
  return h("label.heads-switch", input, "Attention by layer and head");
}

function attentionPanel(viewer) {
  const { trace } = viewer;
  const [words, status] = [viewer.article(), h("span")];
  let shown = "attention";
  const others = trace.signals.filter(({ featured, axes }) => featured && ["source", "sentences"].includes(axes.at(-1)));
  const kinds = {
    attention: trace.raw_attention ? "Final" : "Attention",
    ...(trace.raw_attention && { raw_attention: "Raw" }),
    ...Object.fromEntries(others.map(({ name, label }) => [name, label])),
  };
  const control = Object.keys(kinds).length > 1 && menu("Attention", kinds, shown, (kind) => ((shown = kind), draw()));
  const raw = trace.raw_attention ? " Raw is the attention before the model's attention rules changed it." : "";
  const mean = trace.heads && !trace.head ? ", as a mean of its heads" : "";
  const about = caption(
    `Where the decoder looked as it wrote${mean}. Attention is not an explanation: it shows where, not why.${raw}`,
    "α_{t} = softmax(score(s_{t}, h))",
  );
  const [legend, footer] = [h("span"), h("div")];
  const node = panelFrame("attention", "Attention", control, h("p.status", status, legend), words.node, headsSwitch(viewer), footer);

  function draw() {
    const { word } = viewer;
    const signal = others.find(({ name }) => name === shown);
    const byStep = !signal || signal.axes[0] === "summary";
    const rows = byStep ? trace[shown] : [trace[shown]];
    const peaks = () => rows[0].map((_, place) => largest(rows.map((row) => row[place])));
    const row = !byStep ? rows[0] : word == null ? peaks() : rows[word];
    const scale = signal ? largest(rows.map(largest)) : viewer.attentionScale;
    const bySentence = signal?.axes.at(-1) === "sentences";
    words.paint("attention", bySentence ? trace.source_sentences.map((number) => row[number]) : row, scale);
    const when = !byStep ? "Before writing" : word == null ? "Most at any one step" : `Writing ${viewer.nameOf(word)}`;
    status.textContent = trace.head ? `Layer ${trace.head[0]}, head ${trace.head[1]} · ${when}` : when;
    const shareOf = (name) => (word == null ? trace[name].reduce((sum, share) => sum + share) / trace[name].length : trace[name][word]);
    const shares = trace.signals.filter(({ chart }) => chart === "Attention shares").map(({ name, label }) => h("span", `${label} ${percent(shareOf(name))}`));
    legend.replaceChildren(scaleLegend("attention", scale, row.some((value) => value < 0)));
    footer.replaceChildren(shares.length ? h("p.counts.shares", ...shares) : "", signal ? h("p.caption", signal.meaning) : about);
  }
  return { node, draw };
}

/** For a summary that no network wrote. */
function evidencePanel(viewer) {
  const about = "Point at a sentence to light its evidence. There is no network to look into, so there is no attention or coverage.";
  const node = panelFrame("evidence", "Evidence", null, h("p.status"), viewer.article().node, h("p.caption.lack", about));
  return { node, draw() {} };
}

const NEVER_READ = 0.05;
const READ_TWICE = 1.5;

function coveragePanel(viewer) {
  const { trace } = viewer;
  const steps = trace.attention.length;
  const coverage = [trace.attention[0].map(() => 0)];
  for (const row of trace.attention) coverage.push(coverage.at(-1).map((before, place) => before + row[place]));
  const final = coverage.at(-1);
  const scale = viewer.options.scales?.coverage ?? Math.max(1, largest(final));
  const [words, status, counts] = [viewer.article(), h("span"), h("p.counts")];
  const slider = Object.assign(h("input"), { type: "range", min: 0, max: steps, ariaLabel: "Step" });
  slider.oninput = () => viewer.scrub(slider.valueAsNumber < steps ? slider.valueAsNumber : null);
  const losses = trace.coverage_loss.map((loss, step) => {
    const column = h("i");
    column.style.height = `${Math.max(4, 100 * loss)}%`;
    column.title = `Coverage loss at ${viewer.nameOf(step)}: ${loss.toFixed(2)}`;
    return column;
  });
  const node = panelFrame(
    "coverage",
    "Coverage",
    slider,
    h("p.status", status, scaleLegend("coverage", scale)),
    words.node,
    h("div.losses", ...losses),
    counts,
    caption(
      "The attention that a word has had so far. The bars are each step's loss, for looking again.",
      "c_{t} = Σ_{t′<t} α_{t′},  L_{t} = Σ_{j} min(α_{t,j}, c_{t,j})",
    ),
  );

  function draw() {
    const { word } = viewer;
    const values = coverage[word ?? steps];
    slider.value = word ?? steps;
    words.paint("coverage", values, scale);
    words.mark("never", (place) => values[place] < NEVER_READ);
    words.mark("twice", (place) => values[place] > READ_TWICE);
    losses.forEach((column, step) => column.classList.toggle("now", step === word));
    status.textContent = word == null ? "At the end" : `Before ${viewer.nameOf(word)}`;
    const mean = trace.coverage_loss.reduce((sum, loss) => sum + loss) / steps;
    const count = (kind, label, title) => {
      const marked = words.node.querySelectorAll(`.${kind}`).length;
      return Object.assign(h(`span.${kind}`, `${marked} ${label}`), { title });
    };
    counts.replaceChildren(
      h("span.loss", word == null ? `mean loss ${mean.toFixed(2)}` : `loss ${trace.coverage_loss[word].toFixed(2)}`),
      count("never", "never read", `Coverage under ${NEVER_READ}`),
      count("twice", "read twice", `Coverage over ${READ_TWICE}`),
    );
  }
  return { node, draw };
}
