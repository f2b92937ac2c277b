// The viewer's files are joined into one module, so they share these names without imports.

/** An element, as in h("p.note", "text"). Strings are always inserted as text, never as markup. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.filter((child) => child != null && child !== false));
  return node;
}

function button(selector, label, onclick) {
  return Object.assign(h(selector, label), { type: "button", onclick });
}

/** A drop-down list of `labels`, which maps values to their text. */
function menu(name, labels, value, onchange) {
  const select = h("select", ...Object.entries(labels).map(([key, text]) => new Option(text, key)));
  select.value = value;
  select.ariaLabel = name;
  select.onchange = () => onchange(select.value);
  return select;
}

/** An equation, in which _{...} is a subscript. */
function equation(source) {
  const parts = source.split(/_\{(.*?)\}/);
  return h("span.equation", ...parts.map((part, i) => (i % 2 ? h("sub", part) : part)));
}

function percent(share) {
  return share > 0 && share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
}

/** A score with its sign. What rounds to zero has none. */
function points(value) {
  const size = Math.abs(value).toFixed(2);
  return Number(size) === 0 ? size : `${value < 0 ? "−" : "+"}${size}`;
}

function capitalised(text) {
  return text[0].toUpperCase() + text.slice(1);
}

/** A label that the styles draw, so that it is no part of the text that is copied or searched. */
function drawnLabel(selector, text = "") {
  const node = h(selector);
  node.dataset.label = text;
  return node;
}

function brief(value) {
  return String(Number(value.toPrecision(2)));
}

function largest(values) {
  return values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
}

function placeOfLargest(values) {
  return values.indexOf(largest(values));
}

/** For each of `tokens`, whether it lies outside their longest common subsequence with `others`. */
function differences(tokens, others) {
  const [a, b] = [tokens, others].map((list) => list.map((token) => token.toLowerCase()));
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      const skipping = Math.max(common[i + 1][j], common[i][j + 1]);
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + 1 : skipping;
    }
  }
  const differs = a.map(() => true);
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (a[i] === b[j]) [differs[i++], j] = [false, j + 1];
    else if (common[i + 1][j] > common[i][j + 1]) i++;
    else j++;
  }
  return differs;
}

/**
 * For each of `tokens`, whether it is a word outside every run of three that `others` have too.
 * A common subsequence would match stray words of two different sentences.
 */
function differingRuns(tokens, others) {
  const endsSentence = (token) => /^[.!?]$/.test(token);
  const runAt = (list, start) => {
    const run = list.slice(start, start + 3).map((token) => token.toLowerCase());
    return run.slice(0, run.findIndex(endsSentence) + 1 || run.length);
  };
  const known = new Set(others.map((_, start) => runAt(others, start).join(" ")));
  const differs = tokens.map((token) => /[\p{L}\p{N}]/u.test(token));
  tokens.forEach((_, start) => {
    const run = runAt(tokens, start);
    const counts = run.length === 3 || start === 0 || endsSentence(tokens[start - 1]);
    if (counts && known.has(run.join(" "))) differs.fill(false, start, start + run.length);
  });
  return differs;
}
