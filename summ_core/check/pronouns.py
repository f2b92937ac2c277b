"""Pronouns whose referent the summary lacks, or has changed."""

from collections.abc import Iterator

from summ_core.check.alignment import Aligned
from summ_core.check.lexicon import is_verb_like, stem_set, word_set
from summ_core.check.passage import Passage
from summ_core.check.support import Sign

STANDS_FOR = {
    word: forms.split()[0]
    for forms in ("he him his himself", "she her hers herself", "they them their", "it its")
    for word in forms.split()
}
_PERSONAL = ("he", "she")
_PEOPLE = stem_set(
    """man woman boy girl mother father son daughter wife husband brother sister child baby teen
    teenager toddler old driver officer suspect victim student teacher doctor nurse judge lawyer
    president mayor minister leader chief star player coach manager actor actress singer author
    spokesman spokeswoman owner worker pilot soldier captain king queen prince princess pope"""
)
_EMPTY_IT = word_set("that to whether if how why when who")
_LOOK_BACK = 6  # sentences


def antecedents(source: Passage, place: int) -> list[int]:
    """The words among which a pronoun's referent is likely to be."""
    terms, sentence = source.terms, source.terms[place].sentence
    group = STANDS_FOR[terms[place].word]
    found = list(range(source.sentences[sentence][0], place))
    if _names_someone(source, found) and group in _PERSONAL:
        return found
    for earlier in reversed(source.sentences[max(0, sentence - _LOOK_BACK) : sentence]):
        found = [*earlier, *found]
        opening = _subject(source, earlier)
        goes_on = any(STANDS_FOR.get(terms[i].word) == group for i in opening)
        is_quote = terms[earlier[0]].after_quote and not _names_someone(source, earlier)
        if not (goes_on or is_quote) and (
            group not in _PERSONAL or _names_someone(source, earlier)
        ):
            break
    return found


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
    """ "She" for "he", or the reverse."""
    source, summary = aligned.source, aligned.summary
    group = STANDS_FOR[summary.terms[position].word]
    if group not in _PERSONAL or aligned.is_anchored(position):
        return None
    other = _PERSONAL[group == "he"]
    evidence = [i for sentence in aligned.evidence for i in source.sentences[sentence]]
    groups = {i: STANDS_FOR.get(source.terms[i].word) for i in evidence}
    rivals = [i for i in aligned.slots(position) if groups.get(i) == other]
    if not rivals and not any(STANDS_FOR[x] == group for x in STANDS_FOR.keys() & source.words):
        rivals = [i for i in evidence if groups[i] == other]
    if not rivals:
        return None
    message = f"Says {summary.quote(position)} where the text says {source.quote(rivals[0])}."
    spans = [summary.span(position)]
    return Sign.of("other_pronoun", "pronoun", message, spans, [source.span(rivals[0])])


def _lost_referent(aligned: Aligned, previous: Aligned | None, position: int) -> Sign | None:
    source, summary = aligned.source, aligned.summary
    group, place = STANDS_FOR[summary.terms[position].word], aligned.links.get(position)
    opening = range(aligned.positions[0], position)
    if summary.keys(opening) and (group not in _PERSONAL or not aligned.is_copy):
        return None
    if _names_someone(summary, opening, source.names) or _is_empty_it(aligned, position):
        return None
    referents = antecedents(source, place) if place is not None else []
    if place is not None and not source.keys(referents):
        return None  # the text itself opens so
    named = _first_name(source, referents) if group in _PERSONAL else None
    theirs = [source.span(named[0], named[-1])] if named else []
    ours, spans = summary.quote(position), [summary.span(position)]
    if previous is None:
        if summary.keys(opening) or _is_named_next(aligned, position):
            return None
        message = f"{ours} has nothing to refer to in the summary."
        return Sign.of("no_referent", "pronoun", message, spans, theirs)
    if place is None or summary.keys(opening) or _follows_on(previous, source, place, referents):
        return None
    subject = summary.keys(_subject(summary, previous.positions))
    if group in _PERSONAL:
        people = {source.terms[i].key for i in referents if _names_someone(source, [i])}
        names = {key for key in subject if key in source.names or key in _PEOPLE}
        before = summary.keys(range(max(0, position - 200), position))
        if not people or not people.isdisjoint(names or before):
            return None
        if names and not people.isdisjoint(previous.keys) and not names & source.names:
            return None
        if any(not people.isdisjoint(source.other_names(key)) for key in names):
            return None
    elif not previous.keys.isdisjoint(source.keys(referents)):
        return None
    message = f"{ours} follows another sentence in the text, so it may mean someone else here."
    if group not in _PERSONAL:
        message = message.replace("someone", "something")
    elif named:
        message += f" There it follows {source.quote(named[0], named[-1])}."
    return Sign.of("other_referent", "pronoun", message, spans, theirs)


def _follows_on(previous: Aligned, source: Passage, place: int, referents: list[int]) -> bool:
    """Whether the summary's last sentence comes from those that the pronoun looks back to."""
    first = source.terms[referents[0]].sentence
    return any(first <= x <= source.terms[place].sentence for x in previous.evidence[:1])


def _subject(passage: Passage, sentence: range) -> range:
    verbs = (i for i in sentence[1:] if is_verb_like(passage.terms[i].word))
    return range(sentence[0], next(verbs, sentence.stop))


def _names_someone(
    passage: Passage, positions: range | list[int], names: frozenset[str] = frozenset()
) -> bool:
    terms = (passage.terms[i] for i in positions)
    return any(term.is_name or term.key in _PEOPLE or term.key in names for term in terms)


def _first_name(source: Passage, positions: list[int]) -> range | None:
    subject = _subject(source, source.sentence_at(positions[0])) if positions else range(0)
    return next((source.name_at(i) for i in subject if source.terms[i].is_name), None)


def _is_empty_it(aligned: Aligned, position: int) -> bool:
    """As in "It is unclear whether"."""
    terms = aligned.summary.terms
    following = range(position + 1, min(position + 8, aligned.positions.stop))
    return terms[position].word == "it" and any(terms[i].word in _EMPTY_IT for i in following)


def _is_named_next(aligned: Aligned, position: int) -> bool:
    """As in "In her speech, Lee said"."""
    summary = aligned.summary
    later = [i for i in aligned.positions if i > position and summary.terms[i].after_pause]
    return position > aligned.positions[0] and _names_someone(summary, later, aligned.source.names)
