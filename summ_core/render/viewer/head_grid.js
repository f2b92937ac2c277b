// A small map of each head's attention, a layer to a column. A click picks one, or lets it go.
function headMap(bytes, rows, columns) {
  const canvas = Object.assign(h("canvas"), { width: columns, height: rows });
  const pixels = Uint8ClampedArray.from([...bytes].flatMap((strength) => [...HUES.attention, strength]));
  canvas.getContext("2d").putImageData(new ImageData(pixels, columns, rows), 0, 0);
  return canvas;
}

/** Returns its elements. `onpick` hears the layers and heads that are picked. */
function headGrid(data, onpick) {
  const { copying, ranked, several } = data;
  const [layers, heads, rows, columns] = data.shape;
  const bytes = Uint8Array.from(atob(data.maps), (letter) => letter.charCodeAt(0));
  let picked = data.picked.map(String);
  const buttons = [];
  const showPicked = () => buttons.forEach(([node, head]) => (node.ariaPressed = picked.includes(head)));
  const headButton = (selector, face, layer, head) => {
    const name = String([layer, head]);
    const node = button(selector, face, () => {
      picked = picked.includes(name) ? picked.filter((other) => other !== name) : [...(several ? picked : []), name];
      showPicked();
      onpick(picked.map((each) => each.split(",").map(Number)));
    });
    node.title = `Layer ${layer}, head ${head}: ${percent(copying[layer][head])} on the word being copied`;
    buttons.push([node, name]);
    return node;
  };

  const numbers = (count) => [...Array(count).keys()];
  const grid = h("div.heads", h("div", h("span", "layer"), ...numbers(heads).map((head) => h("span", `head ${head}`))));
  for (const layer of numbers(layers)) {
    const cells = numbers(heads).map((head) => {
      const start = (layer * heads + head) * rows * columns;
      const cell = headButton("button.head", headMap(bytes.subarray(start, start + rows * columns), rows, columns), layer, head);
      return Object.assign(cell, { ariaLabel: `Layer ${layer}, head ${head}` });
    });
    grid.append(h("div.layer", h("span", String(layer)), ...cells));
  }
  const copiers = ranked.map(([layer, head]) =>
    headButton("button.copier", `layer ${layer}, head ${head} · ${percent(copying[layer][head])}`, layer, head),
  );
  const about =
    "In each map the article runs across and the summary down, so a head that copies draws diagonals. " +
    "The percentage is its mean attention on the word being written, where the article has that word.";
  showPicked();
  return [h("p.copiers", h("span.muted", "Heads that copy most:"), ...copiers), grid, h("p.caption", about)];
}

/** It stands beside the attention panel, which shows the head that is picked. */
function headsPanel({ options }) {
  const parts = headGrid(options.heads, ([head = null]) => options.pickHead(head));
  return { node: h("section.panel.heads-panel", h("header", h("h3", "Layers and heads")), ...parts), draw() {} };
}
