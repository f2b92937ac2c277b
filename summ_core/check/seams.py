"""Sentences joined from parts that the text keeps apart."""

from collections.abc import Iterator
from itertools import pairwise

from summ_core.check.alignment import Aligned
from summ_core.check.lexicon import ANYONE, AUXILIARIES, stem_set
from summ_core.check.passage import Passage
from summ_core.check.referents import (
    PERSONAL,
    STANDS_FOR,
    antecedents,
    is_verb,
    person_in,
    subject_of,
)
from summ_core.check.support import Sign
from summ_core.text.english import word_set

_RELATIVES = word_set("who which that")
_CONJUNCTIONS = word_set("and but or then")
_CLAUSE_WORDS = _RELATIVES | word_set(
    "whose where when while after before because although though if until since as but said says"
)
_ADVERBS = word_set("also then later now still already been being")
_POINTERS = word_set("the this his her their its")
_MUTUAL = stem_set("meet marry join face play fight say tell")
_QUOTED = 4  # words on each side of a seam


def seams(aligned: Aligned) -> Iterator[Sign]:
    source, summary, links = aligned.source, aligned.summary, aligned.links
    runs = [run for run in aligned.runs if summary.keys(run) or len(run) > 1]
    for left, right in pairwise(runs):
        end, start = links[left[-1]], links[right[0]]
        is_far = start not in source.sentence_at(end)
        cause, subject = _judge(aligned, left, right)
        if cause and not aligned.is_spliced:
            cause = "vague_subject" if cause == "other_subject" and len(right) > 2 else None
        if cause is None:
            continue
        before, after = left[-_QUOTED:], right[:_QUOTED]
        parts = "separate sentences" if is_far else "separate parts of a sentence"
        ours = summary.quote(after[0], after[-1])
        message = f"Joined from {parts}, between {summary.quote(before[0], before[-1])} and {ours}."
        theirs = [source.span(links[before[0]], end), source.span(start, links[after[-1]])]
        if subject:
            message += f" The text says this of {source.quote(subject[0], subject[-1])}."
            theirs.insert(0, source.span(subject[0], subject[-1]))
        spans = summary.span(after[0], after[-1]), summary.span(before[0], before[-1])
        yield Sign.of(cause, "joined", message, spans, theirs)


def swapped_roles(aligned: Aligned) -> Iterator[Sign]:
    """The text's subject and object, each in the other's place."""
    source, summary, links = aligned.source, aligned.summary, aligned.links
    for doer, verb, done_to in zip(*(aligned.content[n:] for n in range(3)), strict=False):
        if verb not in links or not is_verb(summary, verb) or summary.terms[verb].key in _MUTUAL:
            continue
        around = [i for i in source.sentence_at(links[verb]) if source.terms[i].is_content]
        before, after = (
            [i for i in around if i < links[verb]],
            [i for i in around if i > links[verb]],
        )
        if not (before and after):
            continue
        ours, theirs = summary.terms[doer : done_to + 1], source.terms[before[-1] : after[0] + 1]
        is_plain = not any(t.after_pause or t.key in ("by", "be") for t in (*ours[1:], *theirs[1:]))
        if (
            is_plain
            and (ours[0].key, ours[-1].key) == (theirs[-1].key, theirs[0].key)
            and ours[0].key != ours[-1].key
        ):
            message = f"Turns round {source.quote(before[-1], after[0])}."
            spans = [summary.span(doer, done_to)]
            yield Sign.of(
                "other_subject", "joined", message, spans, [source.span(before[-1], after[0])]
            )


def _judge(aligned: Aligned, left: list[int], right: list[int]) -> tuple[str | None, range]:
    """How a seam may mislead, if it may, and the subject that it has put aside."""
    source, summary = aligned.source, aligned.summary
    end, start = aligned.links[left[-1]], aligned.links[right[0]]
    between = range(left[-1] + 1, right[0])
    is_far = start not in source.sentence_at(end)
    if len(between) > 1 or summary.keys(between) or len(right) < 2:
        return None, range(0)  # reworded, so the words themselves show no seam
    if is_far and summary.keys(right) <= source.keys(source.sentence_at(end)):
        return None, range(0)  # the first sentence says it all, and the other only words it
    subject = _subject_before(source, start) if is_verb(source, start) else range(0)
    if subject and not is_far and (between or _skips_no_subject(source, end, start, subject)):
        return None, range(0)
    if subject:
        cause = _change_of_subject(aligned, subject, range(aligned.positions[0], right[0]))
        return (cause if is_far or cause == "other_subject" else None), subject
    if not is_far or not summary.keys(right) or len(left) + len(right) < 6:
        return None, range(0)
    if source.terms[start].key in source.other_names(source.terms[end].key):
        return None, range(0)  # within a name
    leading = source.keys(range(source.sentence_at(start)[0], start))
    if len(summary.keys(left) & leading) * 2 > len(summary.keys(left)):
        return None, range(0)  # the second sentence has the first part too
    is_new_clause = summary.terms[right[0]].after_pause or bool(between)
    return ("clause_seam" if is_new_clause else "seam"), range(0)


def _skips_no_subject(source: Passage, end: int, verb: int, subject: range) -> bool:
    """Whether a cut within a sentence leaves the verb to the subject that it had."""
    if any(is_verb(source, i) for i in subject):
        return True  # that is a whole clause, so the verb's subject is further back
    if verb < end:
        return False
    skipped = source.terms[end + 1]
    is_aside = skipped.after_pause and (
        source.terms[verb].after_pause or skipped.word in ("a", "an")
    )
    return subject[0] <= end or is_aside


def _subject_before(source: Passage, verb: int) -> range:
    """Roughly: the words of its clause that lead up to it."""
    terms, first = source.terms, source.sentence_at(verb)[0]
    end = verb
    while end > first and (terms[end - 1].word in AUXILIARIES or terms[end - 1].word in _ADVERBS):
        end -= 1
    if end == first:
        return range(0)
    if terms[end - 1].word in _CONJUNCTIONS:  # a second deed of the first subject
        return subject_of(source, source.sentence_at(verb))
    start = end
    if terms[end - 1].word in _RELATIVES:
        start = end = end - 1
    elif terms[end].after_pause:  # after an aside: Ai, a famous artist, was detained
        start = next((i for i in range(end - 1, first, -1) if terms[i].after_pause), end)
        if not terms[start].is_name and start > first:
            end = start
    while start > first and terms[start - 1].word not in _CLAUSE_WORDS:
        start -= 1
        if terms[start].after_pause:
            break
    return range(start, end)


def _change_of_subject(aligned: Aligned, subject: range, lead: range) -> str | None:
    """Whether the words that lead up to a verb are surely about another subject, or only may be."""
    source, summary = aligned.source, aligned.summary
    said = summary.keys(lead)
    said = said.union(*map(source.other_names, said & source.people))
    if group := STANDS_FOR.get(source.terms[subject[-1]].word):
        referents = antecedents(source, subject[-1])
        keys, person = source.keys(referents), person_in(source, referents)
        is_repeated = summary.terms[lead[-1]].word == source.terms[subject[-1]].word
        if is_repeated or said & (source.keys(person) if person and group in PERSONAL else keys):
            return None
        is_other = person and said & source.people and not said & keys and not keys & ANYONE
        return "other_subject" if is_other and group in PERSONAL else "vague_subject"
    person = person_in(source, subject)
    keys = source.keys(person if person and said & source.people else subject)
    if not keys or said & keys:
        return None
    # "The senator" and "Lee" may be one person.
    is_described = not person and any(source.terms[i].word in _POINTERS for i in subject)
    describes = summary.terms[lead[0]].word in _POINTERS and not said & source.people
    has_name = any(source.terms[i].is_name for i in subject)
    is_named = bool(said & source.names) and not describes
    is_vague = is_named if is_described else has_name and not is_named
    is_vague = is_vague or (describes and (has_name or "old" in said | keys))  # the 23-year-old
    return "vague_subject" if is_vague else "other_subject"
