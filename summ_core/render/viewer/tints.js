// One hue for each quantity, stronger with its size. Orange against purple is safe for all
// common kinds of colour blindness, and is the only pair that shares a scale.
const HUES = {
  attention: [47, 134, 224],
  coverage: [0, 166, 125],
  saliency: [235, 145, 0],
  negative: [150, 105, 225],
};

/** The square root keeps small values visible; the cap keeps the text readable in both themes. */
function tint(hue, value, scale) {
  const strength = Math.sqrt(Math.min(1, Math.abs(value) / (scale || 1)));
  if (strength < 0.04) return "";
  return `rgba(${HUES[value < 0 ? "negative" : hue]}, ${(0.72 * strength).toFixed(3)})`;
}

function scaleLegend(hue, scale, signed = false) {
  const shares = signed ? [-1, -0.45, -0.1, 0, 0.1, 0.45, 1] : [0, 0.04, 0.16, 0.36, 0.64, 1];
  const swatches = shares.map((share) => {
    const swatch = h("i");
    swatch.style.background = tint(hue, share, 1);
    return swatch;
  });
  return h("span.scale", brief(signed ? -scale : 0), h("span", ...swatches), brief(scale));
}

/** Words that can be tinted, and that report which of them the pointer is on. */
class Words {
  constructor(node, spans, { onhover, onpick }) {
    Object.assign(this, { node, spans });
    const placeOf = ({ target }) => (target.dataset.place ? Number(target.dataset.place) : null);
    spans.forEach((span, place) => (span.dataset.place = place));
    node.onmousemove = (event) => placeOf(event) != null && onhover?.(placeOf(event));
    node.onmouseleave = () => onhover?.(null);
    node.onclick = (event) => placeOf(event) != null && onpick?.(placeOf(event));
  }

  paint(hue, values, scale) {
    const before = this.painted?.hue === hue && this.painted.scale === scale ? this.painted.values : null;
    this.painted = { hue, values, scale };
    this.spans.forEach((span, place) => {
      if (values?.[place] !== undefined && values[place] === before?.[place]) return;
      span.style.background = values ? tint(hue, values[place], scale) : "";
      if (values) span.dataset.value = values[place];
      else delete span.dataset.value;
    });
  }

  mark(name, isMarked) {
    this.spans.forEach((span, place) => span.classList.toggle(name, Boolean(isMarked(place))));
  }

  /** Scrolls, if it must, to show the words from `first` to `last`. */
  reveal(first, last = first) {
    const { node } = this;
    const origin = node.getBoundingClientRect().top - node.scrollTop;
    const [top, bottom] = [first, last].map((place) => this.spans[place].getBoundingClientRect().top - origin);
    if (top < node.scrollTop + 8 || bottom > node.scrollTop + node.clientHeight - 32) {
      node.scrollTop = top - Math.max(12, (node.clientHeight - (bottom - top)) / 3);
    }
  }

  /** Puts each run of words with the same key into an element, and maps the keys to those. */
  group(selector, keys) {
    const [groups, children] = [new Map(), [...this.node.childNodes]];
    this.node.replaceChildren();
    let key = keys[0];
    for (const child of children) {
      key = keys[child.dataset?.place] ?? key;
      if (!groups.has(key)) groups.set(key, this.node.appendChild(h(selector)));
      groups.get(key).append(child);
    }
    return groups;
  }
}

function articleWords(trace, handlers) {
  const characters = Array.from(trace.text); // spans count code points, as Python does
  const between = (start, end) => characters.slice(start, end).join("");
  const node = h("div.source");
  let done = trace.source_spans[0][0];
  const spans = trace.source_spans.map(([start, end]) => {
    const span = start < end ? h("span.word", between(start, end)) : h("span.word.implied");
    node.append(between(done, start), span);
    done = end;
    return span;
  });
  const rest = between(done, done + 600);
  if (rest.trim()) {
    const more = done + 600 < characters.length ? "…" : "";
    node.append(h("span.cut", "the model stopped reading here"), h("span.beyond", rest.trim(), more));
  }
  node.tabIndex = 0;
  return new Words(node, spans, handlers);
}

function summaryWords(selector, candidate, handlers = {}) {
  const spans = candidate.tokens.map((token) => h("span.word", token));
  const letters = Array.from(candidate.summary);
  const places = spansIn(candidate.summary, candidate.tokens);
  const gap = (i) => letters.slice(places[i - 1][1], places[i][0]).join("").replace(/[^\n]/g, "") || " ";
  const spaced = spans.flatMap((span, i) => [candidate.spaces[i] && candidate.tokens[i] && gap(i), span]);
  return new Words(h(selector, ...spaced.filter(Boolean)), spans, handlers);
}
