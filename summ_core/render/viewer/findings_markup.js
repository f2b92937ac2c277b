// Markdown as styles on a text's own characters, so that a check's spans still point at them.
// Nothing here makes a link, an image or any element that the text names.

const [UNSHOWN, BOLD, ITALIC, STRUCK, CODE, CELL_EDGE] = [1, 2, 4, 8, 16, 32];
const STYLE_TAGS = [[CELL_EDGE, "span.cell-edge"], [CODE, "code"], [STRUCK, "s"], [ITALIC, "em"], [BOLD, "strong"]];
const LINE_OPENING = /^(?<quoted>(?: {0,3}>(?: |$))*)(?<indent>[ \t]*)(?:(?<heading>#{1,6})[ \t]+|(?<bullet>[-*+•])[ \t]+|(?<number>\d{1,3}[.)])[ \t]+)?/;
const BARE_LINE = /^\s*(?:(?:```|~~~)[\w+-]*\s*|[-=*_|:][-=*_|:\s]{2,})$/; // a fence, a rule, or the line under a table's head
const LINKED = /(!?\[)([^[\]\n]{0,300})\]\((?:[^()\s]|\([^()\s]{0,200}\)){1,2000}(?: "[^"\n]{0,200}")?\)/g;

class Markup {
  constructor(text) {
    Object.assign(this, { text, styles: new Uint8Array(text.length), lines: [] });
    if (/[\ud800-\udfff]/.test(text)) {
      this.units = [0];
      for (const letter of text) this.units.push(this.units.at(-1) + letter.length);
    }
    for (const line of text.split("\n")) this.readLine(line);
    for (const { 0: whole, index } of text.matchAll(/`[^`\n]+`/g)) this.enclose(index, index + whole.length, 1, 1, CODE);
    for (const { index } of text.matchAll(/\\[\\*_#[\]$|~>.-]/g)) if (!this.styles[index]) this.style(index, index + 1, UNSHOWN);
    for (const { 0: whole, 1: opening, 2: label, index } of text.matchAll(LINKED)) {
      this.enclose(index, index + whole.length, opening.length, whole.length - opening.length - label.length, 0);
    }
    this.readEmphasis();
  }

  /** A check counts code points, as Python does, and a string here counts UTF-16 units. */
  place(span) {
    return this.units ? span.map((edge) => this.units[edge] ?? this.text.length) : span;
  }

  style(start, end, style) {
    for (let i = start; i < end; i++) this.styles[i] |= style;
  }

  enclose(start, end, opening, closing, style) {
    this.style(start, start + opening, UNSHOWN);
    this.style(start + opening, end - closing, style);
    this.style(end - closing, end, UNSHOWN);
  }

  readLine(content) {
    const last = this.lines.at(-1);
    const start = last ? last.end + 1 : 0;
    const { 0: opening, groups } = content.match(LINE_OPENING);
    const isBare = BARE_LINE.test(content);
    const line = { start, end: start + content.length, quoted: Boolean(groups.quoted), level: groups.heading?.length };
    // A list's marker is left in, since a wrapped line may start with a sentence's last number.
    Object.assign(line, { marker: groups.number ?? (groups.bullet && "•"), body: start + opening.length });
    line.depth = line.marker ? Math.min(3, 1 + Math.floor(groups.indent.replaceAll("\t", "  ").length / 2)) : 0;
    if (content.includes("|")) line.tableHead = isBare ? last : last?.tableHead;
    if (last && /^(=+|-+)\s*$/.test(content) && isBare && !last.marker) last.level = 2;
    this.style(start, isBare ? line.end : line.marker ? start + groups.quoted.length : line.body, UNSHOWN);
    if (line.tableHead) this.readCells(isBare ? last : line);
    this.lines.push(line);
  }

  readCells({ start, end }) {
    for (const { 0: edge, 1: outer, index } of this.text.slice(start, end).matchAll(/(^ *\||\|\s*$)|(?<!\\)\|/g)) {
      this.style(start + index, start + index + edge.length, outer ? UNSHOWN : CELL_EDGE);
    }
  }

  /** The names of the columns, if this `line` is a row of a table. */
  drawHeadOver({ tableHead }) {
    return tableHead && h("small", this.draw(tableHead.start, tableHead.end));
  }

  /** Pairs the marks within each paragraph. One that has no partner, as in 5*3, stays as it is. */
  readEmphasis() {
    const { text, styles } = this;
    const isLetter = (letter = " ") => /[\p{L}\p{N}]/u.test(letter);
    let open = [];
    for (const { 0: run, index } of text.matchAll(/(?<!\\)(?:\*+|_+|~~)|\n[ \t\r]*\n/g)) {
      if (run[0] === "\n") open = [];
      if (run[0] === "\n" || run.length > 3 || styles[index]) continue;
      const [before = " ", after = " "] = [text[index - 1], text[index + run.length]];
      const mayTouch = run.startsWith("**");
      let [at, left] = [index, run.length];
      while (left && before.trim() && (mayTouch || !isLetter(after)) && open.at(-1)?.mark === run[0]) {
        const opener = open.at(-1);
        const size = Math.min(2, left, opener.size);
        opener.size -= size;
        this.enclose(opener.start + opener.size, at + size, size, size, run === "~~" ? STRUCK : size === 2 ? BOLD : ITALIC);
        [at, left] = [at + size, left - size];
        if (!opener.size) open.pop();
      }
      const opens = left === run.length && after.trim() && (mayTouch || !isLetter(before));
      if (opens) open = [...open.slice(-8), { mark: run[0], start: index, size: left }];
    }
  }

  lineAt(place) {
    let [low, high] = [0, this.lines.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.lines[middle].end < place) low = middle + 1;
      else high = middle;
    }
    return this.lines[low];
  }

  showsAnything(start, end) {
    for (let i = start; i < end; i++) if (!(this.styles[i] & UNSHOWN) && this.text[i].trim()) return true;
    return false;
  }

  /** The text from `start` to `end`. `marks` maps a class to the check's spans that get it. */
  draw(start, end, marks = {}) {
    const keys = Uint16Array.from(this.styles.subarray(start, end));
    const names = Object.keys(marks);
    names.forEach((name, bit) => {
      for (const [from, to] of marks[name].map((span) => this.place(span))) {
        for (let i = Math.max(from, start); i < Math.min(to, end); i++) keys[i - start] |= 256 << bit;
      }
    });
    const drawn = new DocumentFragment();
    for (let from = 0, to = 0; from < keys.length; from = to) {
      const key = keys[from];
      while (keys[to] === key) to++;
      if (key & UNSHOWN) continue;
      let node = this.text.slice(start + from, start + to);
      for (const [style, tag] of STYLE_TAGS) if (key & style) node = h(tag, node);
      const classes = names.filter((_, bit) => key & (256 << bit));
      drawn.append(classes.length ? h(["mark", ...classes].join("."), node) : node);
    }
    return drawn;
  }
}
