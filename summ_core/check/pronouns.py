"""Pronouns whose referent the summary lacks, or has changed."""

from collections.abc import Iterator

from summ_core.check.alignment import Aligned
from summ_core.check.lexicon import ANYONE
from summ_core.check.referents import (
    PERSONAL,
    STANDS_FOR,
    antecedents,
    people_among,
    person_in,
    subject_of,
)
from summ_core.check.support import Sign
from summ_core.text.english import word_set

_EMPTY_IT = word_set("that to whether if how why when who")
_REMEMBERED = 200  # words of the summary


def pronoun_faults(aligned: Aligned, previous: Aligned | None) -> Iterator[Sign]:
    summary = aligned.summary
    seen = set()
    for i in aligned.positions:
        group = STANDS_FOR.get(summary.terms[i].word)
        if group is None or group in seen or summary.terms[i].is_name:
            continue
        seen.add(group)
        if sign := _other_pronoun(aligned, i) or _lost_referent(aligned, previous, i):
            yield sign


def _other_pronoun(aligned: Aligned, position: int) -> Sign | None:
    """Where the summary has "she" for "he", or the reverse."""
    source, summary = aligned.source, aligned.summary
    group = STANDS_FOR[summary.terms[position].word]
    if group not in PERSONAL or aligned.is_anchored(position):
        return None
    other = PERSONAL[group == "he"]
    evidence = [i for sentence in aligned.evidence for i in source.sentences[sentence]]
    groups = {i: STANDS_FOR.get(source.terms[i].word) for i in evidence}
    rivals = [i for i in aligned.slots(position) if groups.get(i) == other]
    if not rivals and not any(STANDS_FOR[x] == group for x in STANDS_FOR.keys() & source.words):
        rivals = [i for i in evidence if groups[i] == other] or source.places.get(other, [])[1:]
    if not rivals:
        return None
    message = f"Says {summary.quote(position)} where the text says {source.quote(rivals[0])}."
    spans = [summary.span(position)]
    return Sign.of("other_pronoun", "pronoun", message, spans, [source.span(rivals[0])])


def _lost_referent(aligned: Aligned, previous: Aligned | None, position: int) -> Sign | None:
    source, summary = aligned.source, aligned.summary
    group, place = STANDS_FOR[summary.terms[position].word], aligned.links.get(position)
    opening = summary.keys(range(aligned.positions[0], position))
    is_subject = summary.terms[position].word in PERSONAL and summary.terms[position].after_pause
    if opening and (not is_subject or opening & source.names):
        return None
    if people_among(source, opening) or _is_empty_it(aligned, position):
        return None
    referents = [] if place is None else antecedents(source, place)
    if place is not None and not source.keys(referents):
        return None  # the text itself opens so
    named = person_in(source, referents) if group in PERSONAL else None
    if previous is None:
        if _is_named_next(aligned, position):
            return None
        cause, fault = "no_referent", "has nothing to refer to in the summary."
    elif (
        place is None
        or not aligned.is_anchored(position)
        or _follows_on(previous, place, referents, group)
    ):
        return None
    elif group not in PERSONAL:
        if not previous.keys.isdisjoint(source.keys(referents)):
            return None
        cause, fault = (
            "unclear_referent",
            "follows another sentence in the text, so its sense may change.",
        )
    elif found := _other_person(aligned, previous, referents):
        cause, fault = found
    else:
        return None
    message = f"{summary.quote(position)} {fault}"
    if named:
        message += f" In the text it follows {source.quote(named[0], named[-1])}."
    theirs = [source.span(named[0], named[-1])] if named else []
    return Sign.of(cause, "pronoun", message, [summary.span(position)], theirs)


def _other_person(
    aligned: Aligned, previous: Aligned, referents: list[int]
) -> tuple[str, str] | None:
    """Whether a reader would take "he" or "she" for someone whom the text does not mean."""
    source, summary, first = aligned.source, aligned.summary, aligned.positions[0]
    meant = people_among(source, source.keys(referents))
    meant = meant.union(*map(source.other_names, meant))
    before = summary.keys(range(max(0, first - _REMEMBERED), first))
    if not people_among(source, before) and not before & source.names:
        return ("no_referent", "has no person to refer to in the summary.") if meant else None
    subject = subject_of(summary, previous.positions)
    taken = people_among(source, summary.keys(subject)) - ANYONE
    if not taken or not meant - ANYONE or not meant.isdisjoint(taken):
        return None
    # A name and a description may be of one person.
    if bool(taken & source.people) != bool(meant & source.people) and meant & before:
        return None
    is_plain = bool(taken & source.people) == bool(meant & source.people)
    # Someone whom the text names far more often may well be meant, whoever stands between.
    counts = [max(len(source.places.get(key, ())) for key in keys) for keys in (taken, meant)]
    is_plain = is_plain and counts[0] <= 2 * counts[1] + 2
    words = [i for i in subject if summary.terms[i].key in taken]
    words = [i for n, i in enumerate(words) if i == words[0] + n]
    fault = f"seems to mean {summary.quote(words[0], words[-1])} here."
    return "other_referent" if is_plain else "unclear_referent", fault


def _follows_on(previous: Aligned, place: int, referents: list[int], group: str) -> bool:
    """Whether the summary's last sentence leads up to the pronoun as the text does."""
    source, summary = previous.source, previous.summary
    if STANDS_FOR.get(summary.terms[previous.positions[0]].word) == group:
        return True  # that pronoun was judged in its turn
    first = source.terms[referents[0]].sentence
    return any(first <= x <= source.terms[place].sentence for x in previous.evidence[:1])


def _is_empty_it(aligned: Aligned, position: int) -> bool:
    """As in "It is unclear whether"."""
    terms = aligned.summary.terms
    following = range(position + 1, min(position + 8, aligned.positions.stop))
    return terms[position].word == "it" and any(terms[i].word in _EMPTY_IT for i in following)


def _is_named_next(aligned: Aligned, position: int) -> bool:
    """As in "In her speech, Lee said", and "He was kind, a friend said of Lee"."""
    summary, source = aligned.summary, aligned.source
    is_inner = position > aligned.positions[0] or summary.terms[position].after_quote
    later = summary.keys(range(position, aligned.positions.stop))
    return is_inner and bool(people_among(source, later) or later & source.names)
