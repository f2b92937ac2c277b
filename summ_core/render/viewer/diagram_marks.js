// The diagram is described anew at each step, as plain objects, and the page is patched to match.
// A mark that keeps its key keeps its element, so the styles can move it to its new values.

const NAMESPACES = { svg: "http://www.w3.org/2000/svg", math: "http://www.w3.org/1998/Math/MathML" };

/** As in mark("rect.tank", { width }). `at` is an [x, y] to stand at, and `press` makes a button. */
function mark(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const { key, at, press, is = {}, ...rest } = attributes ?? {};
  classes.push(...Object.keys(is).filter((name) => is[name]));
  if (classes.length) rest.class = classes.join(" ");
  if (press && tag !== "button") Object.assign(rest, { role: rest.role ?? "button", tabindex: rest.tabindex ?? 0 });
  const kept = children.flat(3).filter((child) => child != null && child !== false);
  return { tag, key, at, press, attributes: rest, children: kept.map((child) => (child.tag ? child : { tag: "#text", text: child })) };
}

function elementFor({ tag }, parent) {
  if (tag === "#text") return new Text();
  const space = NAMESPACES[tag] ?? parent.namespaceURI;
  return document.createElementNS(space, tag === "tspan" && space !== NAMESPACES.svg ? "span" : tag);
}

function patch(parent, marks) {
  const [before, now] = [parent.drawn ?? new Map(), new Map()];
  let unnamed = 0;
  for (const each of marks) {
    const key = `${each.tag} ${each.key ?? `#${unnamed++}`}`;
    now.set(key, updated(before.get(key) ?? elementFor(each, parent), each));
  }
  for (const [key, node] of before) if (!now.has(key)) node.remove();
  let next = parent.firstChild;
  for (const node of now.values()) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
  parent.drawn = now;
}

function updated(node, { text, at, press, attributes, children }) {
  if (!attributes) return node.data === text ? node : Object.assign(node, { data: text });
  const before = node.given ?? {};
  for (const name in before) if (attributes[name] == null) node.removeAttribute(name);
  for (const name in attributes) if (attributes[name] !== before[name] && attributes[name] != null) node.setAttribute(name, attributes[name]);
  if (String(at) !== String(node.at)) node.style.transform = at ? `translate(${at[0]}px, ${at[1]}px)` : "";
  Object.assign(node, { given: attributes, at, press });
  patch(node, children);
  return node;
}

/** Text from the trace. `of` names it, as in "attention 3 17", so that it can be held against that. */
function traced(of, text) {
  return mark("tspan", { "data-of": of }, String(text));
}

function tracedShare(of, share) {
  return traced(of, share < 0.005 && share > 0 ? "<1%" : `${Math.round(100 * share)}%`);
}

function tracedDecimal(of, value, places = 2) {
  return traced(of, value.toFixed(Math.abs(value) < 100 ? places : 0).replace("-", "−"));
}

function label(classes, x, y, ...text) {
  return mark(`text${classes}`, { x, y }, ...text);
}

function box(classes, x, y, width, height, more) {
  return mark(`rect${classes}`, { x, y, width: Math.max(0, width), height, rx: 4, ...more });
}

/** An S-shaped link from one point to another. */
function curve(classes, [x0, y0], [x1, y1], width, more) {
  const middle = (x0 + x1) / 2;
  return mark(`path.link${classes}`, { d: `M${x0} ${y0}C${middle} ${y0} ${middle} ${y1} ${x1} ${y1}`, "stroke-width": width, ...more });
}

function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

function range(start, end) {
  return Array.from({ length: Math.max(0, end - start) }, (_, i) => start + i);
}

/** Measures text in the fonts that `node` has. A face is a size and "sans" or "serif". */
class Ruler {
  constructor(node) {
    const style = getComputedStyle(node);
    this.families = Object.fromEntries(["sans", "serif"].map((name) => [name, style.getPropertyValue(`--${name}`) || "serif"]));
    Object.assign(this, { known: new Map(), context: h("canvas").getContext("2d") });
  }

  width(text, size, family = "sans", weight = 400) {
    const key = `${weight} ${size} ${family} ${text}`;
    if (!this.known.has(key)) {
      this.context.font = `${weight} ${size}px ${this.families[family]}`;
      this.known.set(key, this.context.measureText(text).width);
    }
    return this.known.get(key);
  }

  cut(text, room, ...face) {
    if (this.width(text, ...face) <= room) return text;
    const letters = Array.from(text);
    letters.length = Math.min(letters.length, 3 + Math.ceil((letters.length * room) / this.width(text, ...face)));
    while (letters.length > 1 && this.width(`${letters.join("")}…`, ...face) > room) letters.pop();
    return `${letters.join("")}…`;
  }

  /** Sets words in lines. Each gets its `text`, cut to fit, and its `x`, `width` and `line`. */
  flow(words, hasSpace, room, ...face) {
    const [size] = face;
    let [x, line] = [0, 0];
    return words.map((word, i) => {
      const text = this.cut(word, room, ...face);
      const width = this.width(text, ...face);
      if (x > 0 && text && hasSpace(i)) x += this.width(" ", ...face) + size / 10;
      if (x > 0 && x + width > room + (hasSpace(i) ? 0 : 8)) [x, line] = [0, line + 1];
      x += width;
      return { text, width, line, x: x - width };
    });
  }

  lines(text, room, ...face) {
    const lines = [];
    for (const word of this.flow(text.split(" "), () => true, room, ...face)) (lines[word.line] ??= []).push(word.text);
    return lines.map((words) => words.join(" "));
  }
}

const SAVED_STYLES = ["fill-opacity", "stroke-opacity", "stroke-width", "stroke-dasharray", "stroke-linecap", "opacity"];
const SAVED_TEXT_STYLES = ["font-family", "font-size", "font-weight", "font-style", "text-anchor", "text-decoration-line"];

/** The drawing as a file that needs no styles: dark on white, under a title. */
function drawingAsFile(drawing, title) {
  const copy = drawing.cloneNode(true);
  const [, , width, height] = copy.getAttribute("viewBox").split(" ").map(Number);
  copy.prepend(shape("rect", { class: "saved-paper", y: -40, width, height: height + 40 }), shape("text", { class: "title", x: 14, y: -12 }, title));
  const holder = drawing.parentNode.appendChild(h("div.saving", copy));
  const nodes = [...copy.querySelectorAll("*")];
  const found = nodes.map((node) => {
    const style = getComputedStyle(node);
    const names = [...SAVED_STYLES, ...(node.matches("text, tspan") ? SAVED_TEXT_STYLES : [])];
    const values = Object.fromEntries(names.map((name) => [name.replace("-line", name.startsWith("text") ? "" : "-line"), style.getPropertyValue(name)]));
    for (const paint of ["fill", "stroke"]) {
      const colour = style[paint] === "none" ? { fill: "none", "fill-opacity": 1 } : fillOf(style[paint]);
      Object.assign(values, { [paint]: colour.fill, [`${paint}-opacity`]: colour["fill-opacity"] * values[`${paint}-opacity`] });
    }
    if (node.style.transform) values.transform = node.style.transform.replaceAll("px", "");
    // Another machine's fonts then take the same room.
    if (node.matches("text")) Object.assign(values, { textLength: node.getComputedTextLength().toFixed(1), lengthAdjust: "spacingAndGlyphs" });
    return values;
  });
  holder.remove();
  [copy, ...nodes].forEach((node, i) => {
    for (const name of ["class", "style", "role", "tabindex"]) node.removeAttribute(name);
    for (const [name, value] of Object.entries(found[i - 1] ?? { width, height: height + 40, viewBox: `0 -40 ${width} ${height + 40}` })) node.setAttribute(name, value);
  });
  return new XMLSerializer().serializeToString(copy).replace(/[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g, "");
}
