// Why a selector's sentence won or lost, in words. An option is a sentence's index, or null for the stop.

const TERMS = {
  content: { label: "Useful words", about: "What the words that the gate passes should add to ROUGE, less a cost for length." },
  coverage: { label: "Already said", about: "Lost for the words that the summary has already." },
  main_point: { label: "Main point", about: "Earned by the chance that it states the main point, if the summary lacks that so far." },
  key_fact: { label: "Key fact", about: "Earned by the chance that it holds a key fact." },
  dangling: { label: "Needs context", about: "Lost for the chance that a word such as “he” refers to something that the summary lacks." },
  debris: { label: "Filler", about: "Lost for the chance that it is a caption, a credit, link text or a greeting." },
};

function optionName(option) {
  return option == null ? "stopping" : `sentence ${option + 1}`;
}

function scoreOf(decision, option) {
  return option == null ? 0 : decision.scores[option];
}

function termOf(decision, name, option) {
  return option == null ? 0 : decision.terms[name][option];
}

function highest(items, valueOf) {
  return items.reduce((best, item) => (valueOf(item) > valueOf(best) ? item : best), items[0]);
}

/** The best option that was allowed and not taken. It is undefined if there was none. */
function runnerUp(decision) {
  const allowed = [...decision.scores.keys()].filter((number) => !decision.bars[number]);
  const others = [...allowed, ...(decision.stop_bar ? [] : [null])].filter((option) => option !== decision.sentence);
  return highest(others, (option) => scoreOf(decision, option));
}

function stepThatTook(trace, sentence) {
  const step = trace.decisions.findIndex((decision) => decision.sentence === sentence);
  return step < 0 ? null : step;
}

/** The step at which a sentence was least behind. A bar counts only where it cost it the lead. */
function closestStep({ decisions }, sentence) {
  const lead = (step) => decisions[step].scores[sentence] - scoreOf(decisions[step], decisions[step].sentence);
  const counts = ({ bars, forced_by: cause }, step) => !cause && (!bars[sentence] || (bars[sentence] === "too long" && lead(step) > 0));
  return highest([...decisions.keys()].filter((step) => counts(decisions[step], step)), lead);
}

/** The term in which `loser` is furthest behind `winner`. */
function decidingTerm(decision, winner, loser) {
  return highest(Object.keys(TERMS), (name) => termOf(decision, name, winner) - termOf(decision, name, loser));
}

/** The chosen sentence that first said most of what this one would repeat, by the gate's weights. */
function repeatedSentence(trace, step, sentence) {
  const saidAt = (each) =>
    trace.decisions[each].said.reduce((sum, place) => (trace.source_sentences[place] === sentence ? sum + trace.gate_openness[place] : sum), 0);
  const earlier = [...Array(step).keys()];
  return trace.decisions[highest(earlier, (each) => saidAt(each + 1) - saidAt(each))].sentence;
}

function isShutOut(trace, sentence) {
  return trace.source_sentences.every((number, place) => number !== sentence || trace.gate_openness[place] === 0);
}

/** What is wrong with `loser` in this term, to follow "It" or a sentence's name. */
function weakness(trace, step, term, winner, loser) {
  const chance = (name, sentence) => `${Math.round(100 * trace[name][sentence])}%`;
  const odds = (name) => `(${chance(name, loser)} against ${chance(name, winner)})`;
  if (scoreOf(trace.decisions[step], loser) === scoreOf(trace.decisions[step], winner)) return `tied with ${optionName(winner)}`;
  if (["content", "main_point", "key_fact"].includes(term) && isShutOut(trace, loser)) return "has its gates closed, so none of its words counts";
  if (term === "content") return winner == null ? "would add too little for its length" : "has fewer useful words for its length";
  if (term === "coverage") return `repeats what ${optionName(repeatedSentence(trace, step, loser))} said`;
  if (term === "main_point") return `is less likely to state the main point ${odds(term)}`;
  if (term === "key_fact") return `is less likely to hold a key fact ${odds(term)}`;
  if (term === "debris") return `${trace.debris[loser] > 0.5 ? "looks like" : "may be"} filler, such as a caption, a credit or a greeting (${chance(term, loser)})`;
  // At the first step nothing supplies a referent, so the term's fall since then is the summary's help.
  const left = trace.decisions[step].terms.dangling[loser] / trace.decisions[0].terms.dangling[loser];
  return `${(1 - trace.stands_alone[loser]) * left > 0.5 ? "probably leans" : "may lean"} on a sentence that the summary lacks at this step`;
}

function barReason(trace, decision, sentence) {
  const { sentences, words, max_length: tokens } = trace.search;
  const limit = words ? `${words} words` : `${tokens} tokens`;
  const reasons = {
    taken: () => `is in the summary already, since step ${stepThatTook(trace, sentence) + 1}`,
    hidden: () => "is hidden, so it cannot be taken",
    duplicate: () => "is word for word a sentence that the summary has",
    "no words": () => "has no words",
    enough: () => `has no place: the summary has the ${counted(sentences)} asked for`,
    "too long": () => (sentences && !words ? `is too long for the ${counted(sentences)} asked for, with any that a rule would add to it` : `would take the summary past its limit of ${limit}`),
  };
  return reasons[decision.bars[sentence]]();
}

function counted(sentences) {
  return sentences === 1 ? "one sentence" : `${sentences} sentences`;
}

function whyNoStop({ search }, step) {
  if (step === 0) return "a summary needs a sentence";
  if (search.sentences) return `${search.sentences} sentences were asked for`;
  return search.words ? `the summary was well short of the ${search.words} words asked for` : "the summary was under its minimum length";
}

/** Why the search passed over `better`, which outscored the step's winner. */
function whyPassedOver(trace, better) {
  const { search } = trace;
  if (search.top_k > 0 || search.top_p < 1) return "this search draws its steps at random";
  if (trace.candidate > 0) return `the beam keeps several summaries, and this is candidate ${trace.candidate + 1}`;
  if (search.mmi_weight || search.mmr_weight) return "whole summaries were ranked again afterwards";
  if (search.groups > 1 || search.sibling_penalty) return "this search judges whole summaries, and penalises those that are alike";
  if (better == null) return "the beam found a better whole summary by going on";
  const later = stepThatTook(trace, better);
  if (later != null) return `the beam found a better total with it later, at step ${later + 1}`;
  return "the beam judges whole summaries, and found none better with it here";
}

/** Each reason is a text, with the term that it names, if it names one. */
function whyWon(trace, step) {
  const decision = trace.decisions[step];
  const { sentence: winner, forced_by: cause } = decision;
  if (cause === "user") return { text: winner == null ? "Your summary ends here, so the search had no say." : "Your change fixed the summary up to here, so the search had no say." };
  if (cause === "rule") {
    return { text: "A hand-written rule added it, not the network, whatever its score: its wording seems to deny or limit a chosen sentence, or to present one as a mere claim." };
  }
  const [score, second] = [scoreOf(decision, winner), runnerUp(decision)];
  const mustGoOn = winner != null && decision.stop_bar && score < 0 ? `Stopping would have scored more, but ${whyNoStop(trace, step)}. ` : "";
  if (second === undefined) {
    if (winner != null) return { text: `${mustGoOn}Nothing else was allowed.` };
    return { text: decision.bars.includes("enough") ? `The summary has the ${counted(trace.search.sentences)} asked for.` : "No sentence was left that fits and is allowed." };
  }
  if (scoreOf(decision, second) > score) return { text: `${mustGoOn}${capitalised(optionName(second))} scored more here, but ${whyPassedOver(trace, second)}.` };

  const tooLong = decision.scores.findIndex((other, number) => other > score && decision.bars[number] === "too long");
  const unfit = tooLong < 0 ? "" : `${capitalised(optionName(tooLong))} scored more, but did not fit. `;
  if (second == null) return { text: `${unfit}It was the only sentence ${unfit ? "allowed " : ""}that scored more than stopping.` };
  const term = decidingTerm(decision, winner, second);
  const lead = winner == null ? `No sentence ${unfit ? "that fits " : ""}scored above 0. The best` : `It had the top score${mustGoOn || unfit ? " of those allowed" : ""}. The runner-up`;
  return { text: `${mustGoOn}${unfit}${lead}, ${optionName(second)}, ${weakness(trace, step, term, winner, second)}.`, term };
}

function whyLost(trace, step, sentence) {
  const decision = trace.decisions[step];
  const { sentence: winner, forced_by: cause } = decision;
  const taken = stepThatTook(trace, sentence);
  const later = taken > step ? ` It was taken at step ${taken + 1}.` : "";
  if (decision.bars[sentence]) return { text: `It ${barReason(trace, decision, sentence)}.${later}` };
  if (cause === "rule") return { text: `A hand-written rule, not the network, gave this step to ${optionName(winner)}.${later}` };
  if (cause === "user") return { text: `Your change gave this step to ${optionName(winner)}, so the search had no say.${later}` };
  if (decision.scores[sentence] > scoreOf(decision, winner)) return { text: `It scored more than ${optionName(winner)}, but ${whyPassedOver(trace, sentence)}.` };
  const term = decidingTerm(decision, winner, sentence);
  return { text: `It ${weakness(trace, step, term, winner, sentence)}.${later}`, term };
}
