"""Sentences joined from parts that the text keeps apart."""

from collections.abc import Iterator
from itertools import pairwise

from summ_core.check.alignment import Aligned
from summ_core.check.lexicon import is_verb_like, word_set
from summ_core.check.passage import Passage
from summ_core.check.pronouns import STANDS_FOR, antecedents
from summ_core.check.support import Sign

_RELATIVES = word_set("who which that")
_CONJUNCTIONS = word_set("and but or then")
_CLAUSE_WORDS = _RELATIVES | word_set(
    "whose where when while after before because although though if until since as but said says"
)
_QUOTED = 4  # words on each side of a seam


def seams(aligned: Aligned) -> Iterator[Sign]:
    source, summary, links = aligned.source, aligned.summary, aligned.links
    runs = [run for run in aligned.runs if summary.keys(run) or len(run) > 1]
    for left, right in pairwise(runs):
        end, start = links[left[-1]], links[right[0]]
        between = range(left[-1] + 1, right[0])
        is_far = source.terms[end].sentence != source.terms[start].sentence
        if len(between) > 1 or summary.keys(between) or len(right) < 2:
            continue  # reworded, so the words themselves show no seam
        subject = _subject_before(source, start)
        said = summary.keys(range(aligned.positions[0], right[0]))
        if _is_same_subject(aligned, subject, said) or _goes_on_alike(aligned, end, right):
            continue
        words = [summary.terms[i].word for i in (*between, right[0])]
        is_deed = bool(subject) and any(is_verb_like(summary.terms[i].word) for i in right[:1])
        if not is_far and (not is_deed or (subject[0] <= end < start) or _joins(words, between)):
            continue
        before, after = left[-_QUOTED:], right[:_QUOTED]
        parts = "separate sentences" if is_far else "separate parts of a sentence"
        ours = summary.quote(after[0], after[-1])
        message = f"Joined from {parts}, between {summary.quote(before[0], before[-1])} and {ours}."
        theirs = [source.span(links[before[0]], end), source.span(start, links[after[-1]])]
        if is_deed:
            message += f" The text says this of {source.quote(subject[0], subject[-1])}."
            theirs.insert(0, source.span(subject[0], subject[-1]))
        is_new_clause = not subject and (summary.terms[right[0]].after_pause or bool(between))
        cause = "other_subject" if is_deed else "clause_seam" if is_new_clause else "seam"
        spans = summary.span(after[0], after[-1]), summary.span(before[0], before[-1])
        yield Sign.of(cause, "joined", message, spans, theirs)


def _subject_before(source: Passage, place: int) -> range:
    """The words of its clause that lead up to a word: for a verb, roughly its subject."""
    terms, first = source.terms, source.sentence_at(place)[0]
    end = place
    if end > first and terms[end - 1].word in _RELATIVES:
        end -= 1
    elif end > first and terms[end].after_pause and is_verb_like(terms[end].word):
        # Pass over an aside: Ai, a famous artist, was detained.
        end = next((i for i in range(end - 1, first, -1) if terms[i].after_pause), end)
    elif terms[end].after_pause:
        return range(0)
    start = end
    while start > first and terms[start - 1].word not in _CLAUSE_WORDS:
        start -= 1
        if terms[start].after_pause:
            break
    if start < end and terms[end - 1].word in _CONJUNCTIONS:  # a second deed of the first subject
        return range(first, end)
    return range(start, end)


def _is_same_subject(aligned: Aligned, subject: range, said: set[str]) -> bool:
    source = aligned.source
    if not said.isdisjoint(source.keys(subject)):
        return True
    pronoun = next((i for i in subject if source.terms[i].word in STANDS_FOR), None)
    return pronoun is not None and not said.isdisjoint(source.keys(antecedents(source, pronoun)))


def _goes_on_alike(aligned: Aligned, end: int, right: list[int]) -> bool:
    """Whether the first sentence says the second part too, so that the other only words it."""
    source = aligned.source
    if end in source.sentence_at(aligned.links[right[0]]):
        return False
    return aligned.summary.keys(right) <= source.keys(source.sentence_at(end))


def _joins(words: list[str], between: range) -> bool:
    return bool(between) and words[0] in _CONJUNCTIONS
