const WIDEST = 1340; // in more room than this, the drawing is scaled up
const SMALLEST = 0.72; // it scrolls sideways before it shrinks further
const ICONS = {
  play: "M5 2.5v13l11-6.5z",
  pause: "M4 3h3.5v12H4zM10.5 3H14v12h-3.5z",
  back: "M3.5 3.5h2v11h-2zM14.5 3.5v11L6.5 9z",
  on: "M12.5 3.5h2v11h-2zM3.5 3.5v11l8-5.5z",
  whole: "M2 2h5v2H4v3H2zM11 2h5v5h-2V4h-3zM2 11h2v3h3v2H2zM14 11h2v5h-5v-2h3z",
};

/**
 * A trace as a live diagram of its model. Every step is in the trace, so none needs a server.
 * Options, all optional:
 *   step, opened   where to start, and the card to start with: a {part}, a {place} or a {sentence}
 *   lit            the name of a part to light     keepsSecret  hide the words that are still to come
 *   isPlain        leave out the parts that have no column
 *   onstep(step)   hears of each step that the diagram takes by itself
 *   switches       {part, model, note} for each mechanism that `swap(model)` can turn on or off
 *   choices        {part, label, model, note} for other variants, offered on that part's card
 *   variant        a line that names the model     before       its summary without the changes
 *   warning        a line for the foot
 *   problem        why a change was refused        start        the first word of the text in view
 *   change({close_gate, hide}), pickHead([layer, head])   what a live model can be asked for
 *
 * A step is a word of the summary, or one of a sentence selector's decisions.
 */
class Diagram {
  constructor(trace, options = {}) {
    Object.assign(this, { trace, options, parts: diagramParts(trace, options.switches), timer: null, notice: options.problem ?? null, room: WIDEST });
    this.picture = new (trace.decisions ? SentencePicture : WordPicture)(this);
    const { steps, opening } = this.picture;
    this.step = options.step == null ? opening : (steps.find((step) => step >= options.step) ?? steps.at(-1));
    this.opened = this.canOpen(options.opened ?? {}) ? options.opened : null;
    this.node = h("section.diagram");
    this.node.ariaLabel = "Diagram of the model";
    this.node.onclick = (event) => this.pressed(event)?.(event);
    this.node.onkeydown = (event) => this.key(event);
    this.node.oninput = ({ target }) => this.go(steps[target.valueAsNumber]);
  }

  /** Call it once `node` is in its place. */
  start() {
    const refit = () => this.node.isConnected && this.fit(true);
    this.fit(true);
    new ResizeObserver(() => requestAnimationFrame(() => this.fit(!this.wasPlaced))).observe(this.node);
    const fonts = Object.values(this.ruler.families).flatMap((family) => [`400 1em ${family}`, `700 1em ${family}`]);
    if (!fonts.every((font) => document.fonts.check(font))) Promise.allSettled(fonts.map((font) => document.fonts.load(font))).then(refit);
    return this;
  }

  fit(isNew) {
    const room = Math.min(WIDEST, this.node.clientWidth || WIDEST);
    if (room === this.room && !isNew) return;
    if (isNew) this.ruler = new Ruler(this.node);
    Object.assign(this, { room, wasPlaced: this.node.isConnected });
    this.draw();
    const [scroller, lit] = [".scroll", ".column.chosen"].map((selector) => this.node.querySelector(selector));
    if (isNew && lit) scroller.scrollLeft += lit.getBoundingClientRect().right - scroller.getBoundingClientRect().right + 40;
  }

  canOpen({ part, place, sentence }) {
    return part in this.parts || place < this.trace.source_tokens.length || sentence < this.trace.decisions?.[0].scores.length;
  }

  isLit({ name }) {
    return name === (this.opened?.part ?? this.options.lit);
  }

  pressed({ target }) {
    while (target !== this.node && !target.press) target = target.parentNode;
    return target.press;
  }

  key(event) {
    const { key, target } = event;
    const { steps } = this.picture;
    if (event.ctrlKey || event.altKey || event.metaKey || (target.matches("input") && key !== "Escape" && key !== " ")) return;
    const activate = target.press && (() => target.press(event));
    const act = {
      ArrowRight: () => this.move(1),
      ArrowLeft: () => this.move(-1),
      Home: () => this.go(steps[0]),
      End: () => this.go(steps.at(-1)),
      ArrowDown: () => this.show(this.picture.neighbour(1)),
      ArrowUp: () => this.show(this.picture.neighbour(-1)),
      Escape: () => this.show(null),
      Enter: activate,
      " ": activate ?? (() => this.play(!this.timer)),
    }[key];
    if (!act) return;
    event.preventDefault();
    act();
  }

  /** Goes to a step that something else has chosen. */
  follow(step) {
    if (step === this.step || !this.picture.steps.includes(step)) return;
    this.step = step;
    this.play(false);
  }

  go(step, goesOn = false) {
    Object.assign(this, { step, notice: null });
    if (this.opened?.place != null && !this.trace.decisions) this.opened = null; // it would hold the text still
    this.play(goesOn);
    this.options.onstep?.(step);
  }

  move(by, goesOn = false) {
    const { steps } = this.picture;
    const next = steps[clamp(steps.indexOf(this.step) + by, 0, steps.length - 1)];
    this.go(next, goesOn && next !== steps.at(-1));
  }

  play(isOn) {
    const { steps } = this.picture;
    clearTimeout(this.timer);
    if (isOn && this.step === steps.at(-1) && steps.length > 1) return this.go(steps[0], true);
    this.timer = isOn ? setTimeout(() => this.node.isConnected && this.move(1, true), this.trace.decisions ? 2600 : 1100) : null;
    this.draw();
  }

  show(opened) {
    const hadFocus = this.node.querySelector(".explained:focus-within");
    this.opened = opened;
    this.draw();
    if (hadFocus) this.focus();
    this.node.querySelector(".explained")?.scrollIntoView({ block: "nearest" });
  }

  focus() {
    this.node.querySelector(".drawing").focus({ preventScroll: true });
  }

  /** Pressing what is open closes it. */
  open(opened) {
    this.show(JSON.stringify(opened) === JSON.stringify(this.opened) ? null : opened);
  }

  point(place) {
    this.show(this.trace.decisions ? { sentence: this.trace.source_sentences[place] } : { place });
  }

  /** Closes the gates of these words or hides them, or undoes that. Presses add up until a new trace comes. */
  toggle(kind, places) {
    const { close_gate: closed, hide } = this.trace.what_if;
    this.asked ??= { close_gate: closed, hide };
    const now = this.asked[kind];
    const next = places.every((place) => now.includes(place)) ? now.filter((place) => !places.includes(place)) : [...new Set([...now, ...places])];
    if (places.length === 1) this.opened = { place: places[0] }; // so that it stays in view
    this.ask({ ...this.asked, [kind]: next });
  }

  ask(changes) {
    this.asked = changes;
    this.options.change(changes);
    this.notify("Decoding again…");
  }

  /** Says this in place of what the step does. */
  notify(notice) {
    if (notice === this.notice) return;
    this.notice = notice;
    this.draw();
  }

  save() {
    const title = `${this.trace.model}: ${this.node.querySelector(".narration").textContent}`;
    saveFile(drawingAsFile(this.node.querySelector(".drawing"), title), "summscope-diagram.svg");
  }

  controls() {
    const { steps } = this.picture;
    const at = steps.indexOf(this.step);
    const icon = (name) => mark("svg", { viewBox: "0 0 18 18", "aria-hidden": true }, mark("path", { d: ICONS[name] }));
    const control = (classes, name, press, ...face) => mark(`button.control${classes}`, { type: "button", "aria-label": name, title: name, press }, face);
    const fill = () => (document.fullscreenElement ? document.exitFullscreen() : this.node.requestFullscreen());
    return mark(
      "div.controls",
      null,
      control("", "Go back", () => this.move(-1), icon("back")),
      control(".main", this.timer ? "Pause" : "Play", () => this.play(!this.timer), icon(this.timer ? "pause" : "play"), this.timer ? "Pause" : "Play"),
      control("", "Go on", () => this.move(1), icon("on")),
      mark("input", { type: "range", min: 0, max: steps.length - 1, "aria-label": "Place in the summary" }),
      mark("span.count", null, this.trace.decisions ? "step " : "word ", traced("position", at + 1), " of ", traced("positions", steps.length)),
      mark("p.narration", { role: "status", "aria-live": this.timer ? "off" : "polite" }, this.notice ?? this.picture.narration()),
      this.changes() || mark("span.tip", { key: "tip" }, "Press any part"),
      document.fullscreenEnabled && control("", "Fill the screen", fill, icon("whole")),
      control(".worded", "Save the diagram", () => this.save(), "↓ SVG"),
    );
  }

  /** How many gates are closed and words hidden, if any are. */
  changes() {
    const { what_if: whatIf } = this.trace;
    const counted = (kind, noun, state) => whatIf[kind].length > 0 && [traced(`changed ${kind}`, whatIf[kind].length), ` ${noun}${whatIf[kind].length > 1 ? "s" : ""} ${state}`];
    const counts = [counted("close_gate", "gate", "closed"), counted("hide", "word", "hidden")].filter(Boolean);
    const undo = this.options.change && action("Undo", () => this.ask({ close_gate: [], hide: [] }));
    return counts.length > 0 && mark("span.changes", { key: "changes" }, mark("b", null, joined(counts, ", ")), undo);
  }

  formerSummary() {
    const { before } = this.options;
    if (before == null || !this.changes()) return null;
    return mark("p.former.prose", null, before === this.trace.summary ? "Your changes leave the summary as it was." : [mark("b", null, "Without your changes: "), before]);
  }

  draw() {
    const { width, height, band, marks } = this.picture.draw(this.room);
    const about = "The model at this step. Left and right arrows step, space plays, and up and down go through the text.";
    const drawing = mark("svg.drawing", { viewBox: `0 0 ${width} ${height}`, style: `min-width: ${SMALLEST * width}px`, tabindex: 0, role: "group", "aria-label": about }, marks);
    const hue = this.opened?.part ? hueOf(this.parts[this.opened.part]) : "ink";
    const card = this.opened && mark(`div.explained.${hue}`, { is: { beside: this.opened.part === "beam", under: this.opened.part === "summary", across: !this.opened.part && this.trace.tree?.length > 0 }, style: `--band: ${(100 * (height - band)) / width}cqw` }, diagramCard(this), mark("button.control.close", { type: "button", "aria-label": "Close", press: () => this.show(null) }, "×"));
    patch(this.node, [this.controls(), mark("div.stage", null, mark("div.scroll", null, drawing), mark("p.sideways", null, "The drawing scrolls sideways"), card), this.formerSummary(), this.options.warning && mark("p.former.prose", { key: "warning" }, this.options.warning)].filter(Boolean));
    const narration = this.node.querySelector(".narration");
    narration.classList.toggle("long", narration.textContent.length > (this.changes() ? 52 : 66));
    this.node.querySelector("input").value = this.picture.steps.indexOf(this.step);
    if (this.step !== Number(this.node.dataset.step ?? this.step)) this.node.classList.add("stepped");
    this.node.dataset.step = this.step;
  }
}
