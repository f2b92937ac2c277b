"""What is seen in one summary sentence: its signs of error, and how closely it follows the text."""

from collections import Counter
from itertools import pairwise
from math import log, log2

from summ_core.check.alignment import Aligned
from summ_core.check.facts import wrong_facts, wrong_units
from summ_core.check.lexicon import LIGHT
from summ_core.check.mentions import mentions
from summ_core.check.passage import MOST_PLACES, Passage
from summ_core.check.pronouns import pronoun_faults
from summ_core.check.qualifiers import added_negations, dropped_qualifiers, opposite_words
from summ_core.check.seams import seams, swapped_roles
from summ_core.check.support import Sign
from summ_core.check.unsourced import new_words, unsourced
from summ_core.text.english import word_set

_FINDERS = (
    dropped_qualifiers,
    added_negations,
    opposite_words,
    wrong_facts,
    wrong_units,
    seams,
    swapped_roles,
    unsourced,
)
_OPENS_PHRASE = word_set(
    """and but or who which that when while after before as because with in on at for from by to
    said although if where"""
)
_ENDS_PHRASE = word_set("and but that said")
_LEAST_ENTAILMENT = 0.001


def signs_in(aligned: Aligned, previous: Aligned | None) -> list[Sign]:
    signs = list(pronoun_faults(aligned, previous))
    if not aligned.is_whole_copy:
        signs += [sign for find in _FINDERS for sign in find(aligned)]
    return signs


def features(
    aligned: Aligned, signs: list[Sign], entailment: float | None = None
) -> dict[str, float]:
    """A sentence that is copied whole, with its referents, has none."""
    found = {cause: _damped(n) for cause, n in Counter(sign.cause for sign in signs).items()}
    if aligned.is_whole_copy:
        return found
    source, summary = aligned.source, aligned.summary
    claims = [i for i in aligned.content if i in aligned.links or summary.terms[i].key not in LIGHT]
    if not claims and summary.text[aligned.span[1] - 1] == ":":
        return found  # "Here is a summary:"
    keys, content, new = summary.keys(claims), max(1, len(claims)), len(new_words(aligned))
    evidence = [source.sentences[sentence] for sentence in aligned.evidence]
    main = max(aligned.shares.values(), default=0)
    offered = sum(source.terms[i].is_content for sentence in evidence[:1] for i in sentence)
    found |= {
        "new_words": _damped(new),
        "new_share": new / content,
        "outside_evidence": len(keys.difference(*map(source.keys, evidence))) / max(1, len(keys)),
        "outside_sentence": 1 - main / content,
        "stray_facts": _damped(_stray_facts(aligned)),
        "strangers": _damped(len(strangers(aligned))),
        "reused": _damped(len(reused(aligned))),
        "cut": _cut_ends(aligned),
        "left_out": aligned.copied * max(0, 1 - main / max(1, offered)),
    }
    if entailment is not None:
        found["not_entailed"] = log(max(entailment, _LEAST_ENTAILMENT), _LEAST_ENTAILMENT)
    return found


def _damped(count: int) -> float:
    return log2(1 + count)


def strangers(aligned: Aligned) -> list[tuple[int, int]]:
    """Neighbouring content words that the text has, but never in one sentence."""
    source, terms = aligned.source, aligned.summary.terms

    def sentences_with(position: int) -> set[int]:
        places = source.places[terms[position].key][:MOST_PLACES]
        linked = [aligned.links[position]] if position in aligned.links else []
        return {source.terms[place].sentence for place in places + linked}

    known = [i for i in aligned.content if terms[i].key in source.places]
    return [(a, b) for a, b in pairwise(known) if sentences_with(a).isdisjoint(sentences_with(b))]


def _stray_facts(aligned: Aligned) -> int:
    """Names, numbers and dates that the text has, but never with two more of its words."""
    source, summary = aligned.source, aligned.summary
    keys, count = summary.keys(aligned.content), 0
    for _, words in mentions(aligned):
        ours = summary.keys(words)
        places = [x for key in ours for x in source.places.get(key, [])[:MOST_PLACES]]
        sentences = (source.keys(x) for x in set(map(source.sentence_at, places)))
        count += bool(places) and all(
            len(x & keys - ours) < min(2, len(keys - ours)) for x in sentences
        )
    return count


def reused(aligned: Aligned) -> list[int]:
    """Content words that it repeats more often than any sentence of its evidence does."""
    source, terms = aligned.source, aligned.summary.terms
    allowed: Counter[str] = Counter()
    for sentence in aligned.evidence:
        allowed |= Counter(source.terms[i].key for i in source.sentences[sentence])
    used: Counter[str] = Counter()
    found = []
    for i in aligned.content:
        used[terms[i].key] += 1
        if used[terms[i].key] > max(1, allowed[terms[i].key]):
            found.append(i)
    return found


def _cut_ends(aligned: Aligned) -> int:
    """Of its two ends, how many are copied from the middle of a phrase."""
    first, last = aligned.positions[0], aligned.positions[-1]
    long = [run for run in aligned.runs if len(run) > 2]
    edges = [aligned.links[first] for run in long if run[0] == first]
    edges += [aligned.links[last] + 1 for run in long if run[-1] == last]
    return sum(not _starts_phrase(aligned.source, place) for place in edges)


def _starts_phrase(source: Passage, place: int) -> bool:
    if place == len(source.terms):
        return True
    term, before = source.terms[place], source.terms[place - 1]
    is_marked = term.after_pause or term.after_quote
    return is_marked or term.word in _OPENS_PHRASE or before.word in _ENDS_PHRASE
