"""What is seen in one summary sentence: its signs of error, and how closely it follows the text."""

from collections import Counter
from itertools import pairwise
from math import log1p

from summ_core.check.alignment import Aligned
from summ_core.check.facts import new_words, unsourced, wrong_facts
from summ_core.check.pronouns import pronoun_faults
from summ_core.check.qualifiers import dropped_qualifiers, reversals
from summ_core.check.seams import seams
from summ_core.check.support import Sign

_MOST_PLACES = 50
_NEAR = 12  # words


def signs_in(aligned: Aligned, previous: Aligned | None) -> list[Sign]:
    signs = list(pronoun_faults(aligned, previous))
    if aligned.is_whole_copy:
        return signs
    for find in (dropped_qualifiers, reversals, wrong_facts, seams, unsourced):
        signs += find(aligned)
    return signs


def features(aligned: Aligned, signs: list[Sign]) -> dict[str, float]:
    """All are 0 for a sentence that is copied whole, with its referents."""
    counts = Counter(sign.cause for sign in signs)
    found = {cause: log1p(count) / log1p(1) for cause, count in counts.items()}
    if aligned.is_whole_copy:
        return found
    source, terms = aligned.source, aligned.summary.terms
    content = max(1, len(aligned.content))
    pairs = [(terms[a].key, terms[b].key) for a, b in pairwise(aligned.positions)]
    new = len(new_words(aligned))
    return found | {
        "changed": 1.0,
        "new_words": log1p(new),
        "new_share": new / content,
        "new_pairs": sum(pair not in source.pairs for pair in pairs) / max(1, len(pairs)),
        "scattered": 1 - max(aligned.shares.values(), default=0) / content,
        "strangers": log1p(len(strangers(aligned))),
        "reused": log1p(len(reused(aligned))),
        "jumps": log1p(max(0, len(aligned.runs) - 1)),
    }


def strangers(aligned: Aligned) -> list[tuple[int, int]]:
    """Neighbouring content words that the text has, but never near one another."""
    source, terms = aligned.source, aligned.summary.terms
    known = [i for i in aligned.content if terms[i].key in source.places]
    found = []
    for first, second in pairwise(known):
        linked = [
            source.terms[aligned.links[i]].sentence for i in (first, second) if i in aligned.links
        ]
        if len(linked) == 2 and linked[0] == linked[1]:
            continue
        ours, theirs = (source.places[terms[i].key][:_MOST_PLACES] for i in (first, second))
        sentences = {source.terms[place].sentence for place in ours}
        if all(source.terms[place].sentence not in sentences for place in theirs):
            found.append((first, second))
    return found


def reused(aligned: Aligned) -> list[int]:
    """Content words that the sentence repeats more often than a sentence of its evidence does."""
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
