// A copy of the text under its box, which shows the summaries' marks until the visitor types.
// The summaries are other components, so they meet here on `window.summscopeMarks`:
//   summaries   by name: its `text`, `marks` (spans by class), `edges` (all it may mark), `onpoint`
//   box         this, once it is drawn
const board = (window.summscopeMarks ??= { summaries: new Map() });
// The key above the box names a mark only while it can be seen.
const KEYED = { quoted: ":scope:not(.lit) > .quoted", copied: ".copied:not(.evidence)", evidence: ".evidence", unread: ".unread" };

class Box {
  constructor(parent, holder) {
    Object.assign(this, { holder, pieces: [], pointed: {}, listening: new AbortController() });
    this.node = Object.assign(document.createElement("div"), { className: "article", ariaHidden: "true" });
    parent.replaceChildren(...parent.querySelectorAll("style"), this.node);
    const listen = (type, act) => holder.addEventListener(type, act, { capture: true, signal: this.listening.signal });
    listen("input", () => this.follow());
    listen("scroll", () => (this.node.scrollTop = this.area.scrollTop));
    listen("mousemove", ({ clientX, clientY }) => this.report(parent.elementsFromPoint(clientX, clientY).find((node) => node.span)?.span));
    listen("mouseleave", () => this.report());
    this.observer = new MutationObserver(() => this.follow()); // a new text comes in a new box
    this.observer.observe(holder, { childList: true, subtree: true });
  }

  get area() {
    return this.holder.querySelector("textarea");
  }

  get summaries() {
    return [...board.summaries.values()].filter((summary) => summary.text === this.text);
  }

  show(text) {
    if (text !== this.text) Object.assign(this, { text, characters: Array.from(text), cuts: null, pointed: {}, hasRevealed: false });
    this.draw();
  }

  /** Cuts the text wherever a mark may start or end, so that pointing lays nothing out again. */
  draw() {
    const edges = this.summaries.flatMap((summary) => summary.edges);
    const cuts = [...new Set([0, ...edges, this.characters.length])].sort((a, b) => a - b);
    if (String(cuts) !== this.cuts) {
      this.cuts = String(cuts);
      this.pieces = cuts.slice(1).map((end, i) => {
        const textContent = this.characters.slice(cuts[i], end).join("");
        return Object.assign(document.createElement("span"), { textContent, span: [cuts[i], end] });
      });
      this.node.replaceChildren(...this.pieces);
    }
    this.paint();
    this.follow();
    const first = this.pieces.find((piece) => piece.matches(".quoted"));
    if (first && !this.hasRevealed && document.activeElement !== this.area) this.reveal([first]);
    this.hasRevealed ||= Boolean(first);
  }

  paint() {
    const marks = [...this.summaries.map((summary) => summary.marks), this.pointed].flatMap(Object.entries);
    for (const piece of this.pieces) {
      const covers = ([start, end]) => start <= piece.span[0] && piece.span[1] <= end;
      piece.className = marks.flatMap(([name, spans]) => (spans.some(covers) ? [name] : [])).join(" ");
    }
    this.node.classList.toggle("lit", Boolean(this.pointed.evidence?.length));
    this.holder.dataset.shown = Object.keys(KEYED).filter((name) => this.node.querySelector(KEYED[name])).join(" ");
  }

  /** Adds the marks of what is pointed at, and scrolls to those of the first class in `sought`. */
  point(marks, sought = []) {
    this.pointed = marks;
    this.paint();
    const found = sought.map((name) => this.pieces.filter((piece) => piece.classList.contains(name)));
    this.reveal(found.find((pieces) => pieces.length) ?? []);
  }

  reveal(pieces) {
    const { area } = this;
    if (!pieces.length || !area) return;
    const [top, bottom] = [pieces[0].offsetTop, pieces.at(-1).offsetTop + pieces.at(-1).offsetHeight];
    if (top < area.scrollTop || bottom > area.scrollTop + area.clientHeight) {
      area.scrollTop = top - Math.max(12, (area.clientHeight - (bottom - top)) / 3);
      this.node.scrollTop = area.scrollTop;
    }
  }

  report(span) {
    if (span === this.reported) return;
    this.reported = span;
    this.point(Object.assign({}, ...this.summaries.map((summary) => summary.onpoint(span))));
  }

  /** The copy stands in for the box's letters only while the two have the same text. */
  follow() {
    const isSame = Boolean(this.text) && this.area?.value === this.text.replace(/\r\n/g, "\n");
    this.holder.toggleAttribute("data-marked", isSame);
    this.node.classList.toggle("stale", !isSame);
    this.node.scrollTop = this.area?.scrollTop;
  }

  close() {
    this.listening.abort();
    this.observer.disconnect();
    this.holder.removeAttribute("data-marked");
  }
}

function render({ data, parentElement }) {
  if (board.box?.node.parentNode !== parentElement) {
    board.box?.close();
    board.box = new Box(parentElement, parentElement.host.closest(".st-key-text"));
  }
  board.box.show(data.text);
}
