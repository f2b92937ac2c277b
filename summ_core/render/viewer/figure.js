// A part of the page as an SVG figure: the same layout, whole, in dark text on white.

const SVG = "http://www.w3.org/2000/svg";
const FIGURE_MARGIN = 12;

function shape(tag, attributes, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function fillOf(colour) {
  const [red, green, blue, alpha = 1] = colour.match(/[\d.]+/g).map(Number);
  return { fill: `rgb(${red},${green},${blue})`, "fill-opacity": alpha };
}

function figureOf(root) {
  const frame = root.getBoundingClientRect();
  const left = (box) => (box.left - frame.left + FIGURE_MARGIN).toFixed(1);
  const top = (box, down = 0) => (box.top - frame.top + FIGURE_MARGIN + down).toFixed(1);
  const [tints, texts] = [[], []];
  for (const element of root.querySelectorAll("*")) {
    const style = getComputedStyle(element);
    const background = fillOf(style.backgroundColor);
    for (const box of element.getClientRects()) {
      const { width, height } = box;
      if (background["fill-opacity"]) tints.push(shape("rect", { x: left(box), y: top(box), width, height, ...background }));
      if (style.textDecorationLine === "underline") {
        const line = { x: left(box), y: top(box, height), width, height: 1.5 };
        tints.push(shape("rect", { ...line, ...fillOf(style.textDecorationColor) }));
      }
    }
    const font = { "font-size": style.fontSize, "font-weight": style.fontWeight, ...fillOf(style.color) };
    for (const [word, box] of wordBoxes(element)) {
      const place = { x: left(box), y: top(box, 0.78 * box.height), textLength: box.width.toFixed(1) };
      texts.push(shape("text", { ...place, lengthAdjust: "spacingAndGlyphs", ...font }, word));
    }
  }
  const [width, height] = [frame.width, frame.height].map((size) => Math.ceil(size + 2 * FIGURE_MARGIN));
  const paper = shape("rect", { width, height, fill: "white" });
  const canvas = { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "Helvetica, Arial, sans-serif" };
  return shape("svg", canvas, paper, ...tints, ...texts);
}

function* wordBoxes(element) {
  for (const text of [...element.childNodes].filter((child) => child.nodeType === Node.TEXT_NODE)) {
    // XML cannot hold control characters.
    for (const { 0: word, index } of text.data.matchAll(/[^\s\x00-\x1f\ufffe\uffff]+/g)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      const [box] = range.getClientRects();
      if (box) yield [word, box];
    }
  }
}

function saveFigure(panel, fileName) {
  const viewer = panel.closest(".viewer");
  const figure = h("div.figure", viewer.querySelector(".summary").cloneNode(true), panel.cloneNode(true));
  const chosen = panel.querySelector("select")?.selectedOptions[0].text;
  figure.querySelector("h3").append(chosen ? ` (${chosen})` : "", ` · ${viewer.dataset.model}`);
  for (const node of figure.querySelectorAll("[data-label]")) node.append(node.dataset.label);
  viewer.append(figure);
  const markup = new XMLSerializer().serializeToString(figureOf(figure));
  figure.remove();
  saveFile(markup, fileName);
}

function saveFile(markup, fileName) {
  const href = URL.createObjectURL(new Blob([markup], { type: "image/svg+xml" }));
  Object.assign(h("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
