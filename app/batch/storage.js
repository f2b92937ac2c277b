// The browser's side of Batch. IndexedDB, which all tabs share, has three stores:
//   desks   a table's id → { desk, used }
//   parts   [a table's id, a digest] → the packed table, or some of its summaries
//   labels  a label's key → its record
// All records are strings that only the server reads (stored.py), but for a label's verdict.
// A label starts here and the server is told of it, so it needs no connection to be kept.
const NAME = "summscope-batch";
const STORES = ["desks", "parts", "labels"];
const MOST_TABLES = 4;
const OPENING_MS = 10_000;

const answer = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
const partsOf = (table) => IDBKeyRange.bound([table], [table, []]);

async function entries(store, range) {
  const [keys, values] = await Promise.all([answer(store.getAllKeys(range)), answer(store.getAll(range))]);
  return keys.map((key, index) => [key, values[index]]);
}

async function lastUsedFirst(desks) {
  return (await entries(desks)).sort(([, a], [, b]) => b?.used - a?.used);
}

// This tab's own notes, which are written at once, where a reload could cut a transaction short.
function note(name, value) {
  try {
    if (value === undefined) return JSON.parse(sessionStorage.getItem(`${NAME}-${name}`));
    sessionStorage.setItem(`${NAME}-${name}`, JSON.stringify(value));
  } catch {} // IndexedDB's own failure is the one that is reported
}

function verdictIn(record) {
  try {
    return JSON.parse(record).verdict;
  } catch {} // the server reports it
}

class Storage extends EventTarget {
  labels = new Map();
  unsavedLabels = new Map(Object.entries(note("labels") ?? {}));
  unsavedParts = new Map(); // a digest → [its table, the part]
  unheard = new Map(); // a label's key → the number of its change, until the server has it
  changes = 0;
  failures = new Map(); // by what could not be done
  tabs = new BroadcastChannel(NAME);
  queue = Promise.resolve();
  page = null; // the component's arguments, while Batch is on show

  constructor() {
    super();
    this.tabs.onmessage = ({ data }) => (data.label ? this.noteLabel(...data.label) : this.noteForgotten());
    addEventListener("beforeunload", (event) => {
      if (this.unsavedLabels.size && this.failures.has("labels")) event.preventDefault();
    });
  }

  open() {
    return (this.database ??= new Promise((resolve, reject) => {
      const request = indexedDB.open(NAME, 1);
      request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
      setTimeout(() => reject(new Error("its storage does not answer")), OPENING_MS);
      answer(request).then((database) => {
        // The visitor has cleared the site's data under the open page.
        database.onclose = database.onversionchange = () => {
          database.close();
          [this.database, this.unsavedLabels] = [null, new Map(this.labels)];
        };
        resolve(database);
      }, reject);
    }));
  }

  // Whether `work` went through. If not, the page says so until `what` next succeeds.
  async attempt(what, stores, work) {
    try {
      const transaction = (await this.open()).transaction(stores, "readwrite");
      const ended = new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      await Promise.all([ended, (async () => work(...stores.map((name) => transaction.objectStore(name))))()]);
      this.failures.delete(what);
    } catch (error) {
      this.failures.set(what, error?.name === "QuotaExceededError" ? "it has no room left" : "it refuses storage");
      this.database?.catch(() => (this.database = null));
    }
    return !this.failures.has(what);
  }

  inTurn(work) {
    this.queue = this.queue.then(work).catch(reportError).then(() => this.draw());
  }

  show(page) {
    const { data } = (this.page = page);
    if (!data.isRestored) this.inTurn(() => this.restore(data));
    else this.inTurn(() => (data.forget && this.forgotten !== data.batch ? this.forget() : this.save(data)));
    this.batch = data.batch;
    this.draw();
  }

  async restore(data) {
    // A later run may have come meanwhile, or this one's message may be on its way.
    if (this.page?.data !== data) return;
    let [mine, parts] = [note("desk"), {}];
    await this.attempt("reading", STORES, async (desks, stored, labels) => {
      this.labels = new Map([...this.labels, ...(await entries(labels))]);
      const [table, last] = (await lastUsedFirst(desks))[0] ?? [];
      mine ??= last && { table, desk: last.desk };
      if (mine) parts = await this.readParts(stored, mine.table, data.mostCharacters);
    });
    this.labels = new Map([...this.labels, ...this.unsavedLabels]);
    this.unheard.clear();
    this.table = null;
    const labels = Object.fromEntries([...this.labels].map(([key, record]) => [key, String(record)]));
    if (this.page && !this.page.data.isRestored) {
      this.page.setTriggerValue("kept", { batch: data.batch, desk: mine && String(mine.desk), parts, labels });
    }
  }

  // The table first, and no more than one message holds.
  async readParts(store, table, room) {
    const parts = (await entries(store, partsOf(table))).map(([[, name], part]) => [name, String(part)]);
    parts.sort(([a], [b]) => (b === table) - (a === table));
    return Object.fromEntries(parts.filter(([, part]) => (room -= part.length) >= 0));
  }

  async save(data) {
    const { table, desk } = data;
    if (this.forgotten === data.batch) return this.tell();
    for (const [key, number] of this.unheard) if (number <= data.heard) this.unheard.delete(key);
    if (this.unheard.size && this.toldTo !== this.page?.parentElement) this.tell();
    const isAnother = Boolean(this.table) && this.table !== table;
    this.table = table;
    note("desk", { table, desk });
    await this.saveLabels();
    await this.saveParts(table, data.parts);

    let [lacking, found] = [[], {}];
    await this.attempt("choices", ["desks", "parts"], async (desks, parts) => {
      // A new tab opens the table last used, which is the examples only after a file was closed.
      const isInUse = isAnother || !data.isExamples;
      desks.put({ desk, used: isInUse ? Date.now() : ((await answer(desks.get(table)))?.used ?? 0) }, table);
      for (const [old, { used }] of (await lastUsedFirst(desks)).filter(([id]) => id !== table).slice(MOST_TABLES)) {
        if (used) [desks.delete(old), parts.delete(partsOf(old))];
      }
      const held = (await answer(parts.getAllKeys(partsOf(table)))).map(([, name]) => name);
      lacking = data.allParts.filter((name) => !held.includes(name) && !this.unsavedParts.has(name));
      if (isAnother) found = await this.readParts(parts, table, data.mostCharacters);
    });
    for (const name of data.allParts) delete found[name];
    this.isLacking = lacking.length > 0;
    if (this.isLacking || Object.keys(found).length) this.page?.setTriggerValue("parts", { table, lacking, found });
  }

  keep(table, parts) {
    if (this.forgotten !== this.batch) this.inTurn(() => this.saveParts(table, parts));
  }

  async saveParts(table, parts) {
    for (const [name, [other]] of this.unsavedParts) if (other !== table) this.unsavedParts.delete(name);
    for (const [name, part] of Object.entries(parts)) this.unsavedParts.set(name, [table, part]);
    if (!this.unsavedParts.size) return void this.failures.delete("table");
    this.draw();
    const write = (store) => this.unsavedParts.forEach(([, part], name) => store.put(part, [table, name]));
    if (await this.attempt("table", ["parts"], write)) this.unsavedParts.clear();
  }

  async saveLabels() {
    const saving = [...this.unsavedLabels];
    if (!saving.length) return;
    if (await this.attempt("labels", ["labels"], (store) => saving.forEach(([key, record]) => store.put(record, key)))) {
      for (const [key, record] of saving) if (this.unsavedLabels.get(key) === record) this.unsavedLabels.delete(key);
      note("labels", Object.fromEntries(this.unsavedLabels));
    }
    this.draw();
  }

  label(key, record) {
    this.unsavedLabels.set(key, record);
    note("labels", Object.fromEntries(this.unsavedLabels));
    this.saveLabels(); // not in turn, since a table may take seconds to write
    this.tabs.postMessage({ label: [key, record] });
    this.noteLabel(key, record);
  }

  noteLabel(key, record) {
    this.labels.set(key, record);
    this.unheard.set(key, ++this.changes);
    this.tell();
    this.draw();
  }

  verdict(key, otherwise) {
    return this.labels.has(key) ? verdictIn(this.labels.get(key)) : otherwise;
  }

  isUnsaved(key) {
    return this.unsavedLabels.has(key) && this.failures.has("labels");
  }

  tell() {
    const labels = Object.fromEntries([...this.unheard.keys()].map((key) => [key, this.labels.get(key)]));
    const changes = { batch: this.batch, number: ++this.changes, labels, has_forgotten: this.forgotten === this.batch };
    this.toldTo = this.page?.parentElement;
    this.page?.setStateValue("changes", changes);
  }

  async forget() {
    this.failures.clear();
    await this.attempt("forgetting", STORES, (...stores) => stores.forEach((store) => store.clear()));
    this.tabs.postMessage({});
    this.noteForgotten();
  }

  // The server then starts afresh, or this tab would save everything again.
  noteForgotten() {
    for (const map of [this.labels, this.unsavedLabels, this.unsavedParts, this.unheard]) map.clear();
    for (const name of ["desk", "labels"]) note(name, null);
    this.forgotten = this.batch;
    this.tell();
  }

  // What to tell the visitor, and whether it is bad news.
  status({ isRestored, isExamples, table, allParts }) {
    if (!isRestored) return ["Opening what this browser kept…"];
    const [failures, advice] = [this.failures, "Download the table before you leave: it holds your labels."];
    const lost = ["labels", "table", "choices"].find((what) => failures.has(what));
    if (lost) return [`This browser could not save your ${lost}: ${failures.get(lost)}. ${advice}`, true];
    if (failures.has("reading")) return ["This browser could not read what it kept. Reload to try again.", true];
    if (failures.has("forgetting")) return ["This browser could not forget. Clear this site's data in its settings.", true];
    if (!isExamples && !allParts.includes(table)) {
      return ["This table is too large to keep. Your labels are kept, and come back when you upload it again.", true];
    }
    if (this.table !== table || this.unsavedParts.size || this.isLacking) return ["Saving in this browser…"];
    const count = [...this.labels.values()].filter(verdictIn).length;
    const labels = count ? `${count.toLocaleString("en")} ${count > 1 ? "labels" : "label"}` : "labels";
    return [`This browser keeps your table, summaries and ${labels}.`];
  }

  draw() {
    this.dispatchEvent(new Event("change"));
    if (!this.page) return;
    const { parentElement, data } = this.page;
    const line = parentElement.querySelector("p") ?? parentElement.appendChild(document.createElement("p"));
    const [text, isBad] = this.status(data);
    line.role = isBad ? "alert" : "status";
    if (line.textContent !== text) line.textContent = text;
  }
}

function render(page) {
  const storage = (window.summscopeBatch ??= new Storage());
  storage.show(page);
  return () => {
    if (storage.page?.parentElement === page.parentElement) storage.page = null;
  };
}
