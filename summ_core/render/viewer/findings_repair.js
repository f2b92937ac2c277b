// A doubtful sentence's way to its repair, and the record of what verified decoding did.

const OUTCOMES = {
  rewritten: "Written instead",
  quoted: "Quoted instead",
  "left out": "Left out",
};
const REPAIRED = { rewritten: "rewritten after a doubt", requoted: "quoted after a doubt" };

/** `repair(true)` asks a model to verify. For a pasted summary, it hears `{span, replacement}`. */
function repairControl(sentence, summary, { repair, isPasted }) {
  if (!repair || !sentence.doubtful) return null;
  const node = h("div.repair-control");
  const opener = button("button.repair", "Repair", () => {
    if (!isPasted) {
      Object.assign(opener, { textContent: "Repairing…", disabled: true });
      return repair(true);
    }
    const isOpen = opener.ariaExpanded !== "true";
    opener.ariaExpanded = isOpen;
    if (isOpen) node.appendChild(repairOffer(sentence, summary, repair, opener)).scrollIntoView({ block: "nearest" });
    else node.lastChild.remove();
  });
  if (isPasted) opener.ariaExpanded = false;
  else opener.title = "Summarize again, and go back wherever the check doubts a sentence";
  node.append(opener);
  return node;
}

/** It only offers: the summary changes when the reader takes the offer, and not before. */
function repairOffer({ span, evidence_text: evidence }, summary, repair, opener) {
  const plain = (text) => text.replace(/\s+/g, " ");
  // A sentence may rest on several, and the fact that it got wrong may be in any of them.
  const quotations = evidence.map(plain).filter((quotation) => !plain(summary).includes(quotation));
  const lack = evidence.length ? "The summary has its evidence already." : "No sentence of the text could take its place.";
  return h(
    "div.offer",
    h("p.offer-title", quotations.length ? "The text's own words could take its place:" : lack),
    ...quotations.flatMap((replacement) => [
      h("blockquote", replacement),
      button("button.repair.takes", "Use this sentence", () => repair({ span, replacement })),
    ]),
    h(
      "p.offer-choices",
      button("button.repair", "Leave it out", () => repair({ span, replacement: "" })),
      button("button.repair", "Cancel", () => (opener.click(), opener.focus())),
    ),
  );
}

/** Marks the `words` of each sentence that took a rejected one's place. */
function markRepaired(words, sentences, repairs) {
  for (const [name, outcome] of [["rewritten", "rewritten"], ["requoted", "quoted"]]) {
    words.mark(name, (word) => repairs.some((repair) => repair.outcome === outcome && repair.place === sentences[word]));
  }
}

function repairRecord(repairs, open = true) {
  if (!repairs.length) return null;
  const head = h("summary", h("b", "Verified decoding"), ` · ${several(repairs.length, "repair")}`);
  return Object.assign(h("details.repairs", head, ...repairs.map(repairCard)), { open });
}

function repairCard({ rejected: [first, ...retries], outcome, replacement }) {
  const evidence = first.evidence.slice(0, 2).map((sentence) => h("blockquote", sentence));
  const tries = retries.length > 0 && h("details", h("summary", `${retries.length} more ${retries.length > 1 ? "tries" : "try"} failed`), ...retries.flatMap(rejectedSentence));
  const anew = outcome === "rewritten" && h("p.ruled", "This is the model's next best way, which may make another point. What follows it may change too.");
  return h(
    "div.repair-card",
    h("section.rejected", h("h4", "Rejected"), ...rejectedSentence(first), tries),
    h("section.against", h("h4", "Evidence in the text"), ...(evidence.length ? evidence : [h("p.ruled", "No sentence of the text shares its words.")])),
    h("section.replacing", h("h4", OUTCOMES[outcome]), replacement ? h("p.tried", replacement) : h("p.ruled", "No try passed, and nothing could be quoted."), anew),
  );
}

function rejectedSentence({ sentence, marked, support, reason }) {
  const characters = Array.from(sentence); // spans count code points
  const [start, end] = marked ?? [0, 0];
  const part = (from, to) => characters.slice(from, to).join("");
  const floored = (Math.floor(100 * support + 1e-6) / 100).toFixed(2); // it must not round up to its bar
  return [h("p.tried", h("del", part(0, start), marked && h("mark", part(start, end)), part(end))), h("p.ruled", `Support ${floored}. ${reason}`)];
}
