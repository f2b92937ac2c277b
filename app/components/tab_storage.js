// The work lives in sessionStorage, which belongs to one tab. Streamlit sends a text box only when
// it loses the focus, so each keystroke is also kept as a draft until the server has that text.
const KEY = "summscope-work-2";
const RETRY_MILLISECONDS = 10_000;
const ANSWER_MILLISECONDS = 1500; // after a click, for the server's answer to begin

// A text box's key is "text-", its name, and a suffix that tells it from the box that it replaced.
const keyOf = (box) => box?.closest?.("[class*=st-key-text-]")?.className.match(/st-key-(text-\S+)/)[1];
const nameOf = (box) => keyOf(box)?.split("-")[1];
const boxWith = (key) => document.querySelector(`[class*="st-key-${key}"] :is(textarea, input)`);

/** A popover that closed during an upload would lose the file, so it stays open until that ends. */
function holdUpload(event) {
  const popover = document.querySelector("[data-testid=stPopoverBody]:has([data-testid=stFileChipIconSpinner])");
  const closes = event.type === "keydown" ? event.key === "Escape" : !popover?.contains(event.target);
  if (!popover || !closes) return;
  event.stopImmediatePropagation();
  event.preventDefault();
}

class Tab {
  constructor() {
    this.state = { drafts: {} };
    try {
      this.state = JSON.parse(sessionStorage.getItem(KEY)) ?? this.state;
    } catch {} // the browser allows no storage, which the first save reports
    this.boxes = {}; // where each draft was typed; a popover that opens again makes another
    this.untouched = {}; // what each box held before its draft
    this.followsLink = performance.getEntriesByType("navigation")[0]?.type === "navigate";

    document.addEventListener("beforeinput", ({ target }) => this.noteUntouched(target), true);
    document.addEventListener("input", ({ target }) => this.noteDraft(target), true);
    document.addEventListener("focusin", ({ target }) => (this.focused = { box: target, name: nameOf(target) }), true);
    document.addEventListener("pointerdown", ({ target }) => target !== this.focused?.box && (this.focused = null), true);
    new MutationObserver(() => this.followBoxes()).observe(document.body, { childList: true, subtree: true });
    for (const type of ["keydown", "pointerdown", "mousedown", "click"]) window.addEventListener(type, holdUpload, true);
    for (const type of ["pointerdown", "click", "popstate"]) window.addEventListener(type, (event) => this.noteAct(event), true);
    // The server may have forgotten the visit while the connection was down. Streamlit would find
    // that out only at the next click, and drop that click.
    const onConnection = ([{ target }]) => target.dataset.testConnectionState === "CONNECTED" && !this.message && this.send({});
    new MutationObserver(onConnection).observe(document.body, { subtree: true, attributeFilter: ["data-test-connection-state"] });
    setInterval(() => this.repeatMessage(), RETRY_MILLISECONDS / 10);

    // A change of settings replaces the address, so that Back goes to the page before.
    const push = history.pushState.bind(history);
    history.pushState = (state, title, url) => {
      const isSamePage = new URL(url, location.href).pathname === location.pathname;
      return isSamePage ? history.replaceState(state, title, url) : push(state, title, url);
    };
  }

  /** Takes what the server has. A visit that is new to this tab first gets the tab's work. */
  receive({ visit, work, heard, typed, isRestored, waits }) {
    const { state } = this;
    if (heard === this.message?.id || visit !== this.visit) this.message = null;
    this.visit = visit;
    if (!isRestored && (waits || (state.visit && state.visit !== visit))) {
      if (!this.message) this.send({ work: state.work ?? {}, drafts: { ...state.drafts }, follows_link: this.followsLink });
      return;
    }
    this.followsLink = false; // a lost connection starts another visit
    for (const [name, { key, text }] of Object.entries(typed)) {
      if (state.drafts[name]?.key === key && state.drafts[name].text === text) delete state.drafts[name];
    }
    Object.assign(state, { visit, work });
    this.save();
    this.followBoxes();
  }

  noteAct({ type, target }) {
    const link = type === "click" && target.closest?.(".stPageLink a");
    this.act = { at: performance.now(), leaves: link && location.pathname };
  }

  /** Whatever is sent meanwhile names the old page, and so would undo a click on another. */
  awaitsAnswer() {
    const { at = -Infinity, leaves } = this.act ?? {};
    return performance.now() - at < (leaves === location.pathname ? RETRY_MILLISECONDS : ANSWER_MILLISECONDS);
  }

  noteUntouched(box) {
    if (nameOf(box) && !this.state.drafts[nameOf(box)]) this.untouched[keyOf(box)] = box.value;
  }

  noteDraft(box) {
    const key = keyOf(box);
    if (!key) return;
    this.boxes[nameOf(box)] = box;
    if (box.value === this.untouched[key]) delete this.state.drafts[nameOf(box)];
    else this.state.drafts[nameOf(box)] = { key, text: box.value };
    this.save();
  }

  /** A box goes when its page is left, its popover is closed, or a new box takes its place. */
  followBoxes() {
    const { box, name } = this.focused ?? {};
    const heir = name && !box.isConnected && boxWith(`text-${name}-`);
    if (heir) {
      heir.focus();
      if (name in this.state.drafts) {
        Object.getOwnPropertyDescriptor(heir.constructor.prototype, "value").set.call(heir, this.state.drafts[name].text);
        heir.dispatchEvent(new Event("input", { bubbles: true }));
      }
    }
    if (this.message || this.state.visit !== this.visit) return;
    const lost = Object.entries(this.state.drafts).filter(([name]) => !this.boxes[name]?.isConnected);
    if (lost.length) this.send({ drafts: Object.fromEntries(lost) });
    else if (this.cannotSave && !this.hasReported) {
      this.hasReported = true;
      this.send({ cannot_save: true });
    }
  }

  save() {
    try {
      sessionStorage.setItem(KEY, JSON.stringify(this.state));
      this.cannotSave = this.hasReported = false;
    } catch {
      this.cannotSave = true;
    }
  }

  send(message) {
    this.message = { ...message, id: String(Math.random()) };
    this.sentAt = -Infinity;
    this.repeatMessage();
  }

  /** A message is lost if the page changes under it, so it is said until the server has heard it. */
  repeatMessage() {
    if (!this.message || performance.now() - this.sentAt < RETRY_MILLISECONDS) return;
    this.sentAt = performance.now();
    this.trigger("message", this.message);
  }
}

function render({ data, setTriggerValue }) {
  const tab = (window.summscopeTab ??= new Tab());
  if (data.listens) tab.trigger = setTriggerValue;
  if (tab.trigger) tab.receive(data);
}
