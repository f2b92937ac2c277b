/** A grid of attention, text down and headline across, with a slider over the model's training. */
function trainingSlider({ source_tokens: source, summary_tokens: summary, snapshots }) {
  const slider = Object.assign(h("input"), { type: "range", min: 0, max: snapshots.length - 1, value: 0, ariaLabel: "Training" });
  const [seen, written] = [h("b.seen"), h("p.written-then")];
  const cells = source.map(() => summary.map(() => h("td")));
  const grid = h(
    "table.attention-grid",
    h("tr", h("td"), ...summary.map((word) => h("th", h("span", word)))),
    ...source.map((word, place) => h("tr", h("th", word), ...cells[place])),
  );

  function draw() {
    const snapshot = snapshots[slider.valueAsNumber];
    seen.textContent = snapshot.pairs_seen ? `After ${snapshot.pairs_seen.toLocaleString("en")} examples` : "Before training";
    slider.ariaValueText = seen.textContent;
    written.textContent = snapshot.written;
    snapshot.attention.forEach((row, word) =>
      row.forEach((weight, place) => {
        cells[place][word].style.background = tint("attention", weight, 100);
        cells[place][word].title = `${weight}%`;
      }),
    );
  }
  slider.oninput = draw;
  draw();
  const about = "This is a smaller model. Along the top is a correct headline, down the side is the text, and darker means more attention. <unk> is a word that it doesn't know.";
  return h(
    "section.training",
    h("div", h("h3", "Drag to watch a model learn"), slider, seen, h("p.aside", "Left to itself, it writes:"), written, h("p.aside", about)),
    grid,
  );
}
