"""Names, numbers and dates that the evidence lacks, and other words with no source."""

from collections.abc import Iterator
from itertools import groupby

from summ_core.check.alignment import Aligned
from summ_core.check.lexicon import LIGHT, alike, is_verb_like, stem, stem_set, word_set
from summ_core.check.passage import Passage, Term
from summ_core.check.support import Sign
from summ_core.text.english import common_words
from summ_core.text.tokens import UNKNOWN_WORD

_MONTHS = stem_set(
    "january february march april may june july august september october november december"
)
_DAYS = stem_set("monday tuesday wednesday thursday friday saturday sunday")
_ALSO_VERBS = word_set("march marched marches marching may")
_ABOVE = word_set("over than least above")
_ROUGHLY = _ABOVE | word_set("about around nearly almost roughly approximately some under to")
_ROUNDING = 0.12
_MOST_PLACES = 50
_NEAR = 4  # words


def wrong_facts(aligned: Aligned) -> Iterator[Sign]:
    source, summary = aligned.source, aligned.summary
    for kind, words in _facts(aligned):
        missing = [i for i in words if not _is_in_text(aligned, i)]
        rival = _rival(aligned, kind, words)
        if missing and not _is_rounded(aligned, words[0]):
            if kind == "name" and len(missing) < len(words) and _is_filled_in(aligned, missing):
                continue
            cause = "new_name" if kind == "name" else "new_number"
            message = f"The text does not have {summary.quote(missing[0], missing[-1])}."
            words = missing
        elif not missing and rival and not _belongs(aligned, kind, words, rival):
            cause = "moved_name" if kind == "name" else "moved_number"
            message = f"The text has {summary.quote(words[0], words[-1])}, but not here."
        else:
            continue
        theirs = [source.span(rival[0], rival[-1])] if rival else []
        if rival:
            message += f" The evidence says {source.quote(rival[0], rival[-1])}."
        yield Sign.of(cause, kind, message, [summary.span(words[0], words[-1])], theirs)


def new_words(aligned: Aligned) -> list[int]:
    """The words that need a source and have none, names and numbers aside."""
    facts = {i for _, words in _facts(aligned) for i in words}
    terms = aligned.summary.terms
    return [
        i
        for i in aligned.content
        if i not in facts and terms[i].key not in LIGHT and not _is_in_text(aligned, i)
    ]


def unsourced(aligned: Aligned) -> Iterator[Sign]:
    """One plain word in a reworded sentence is a writer's choice, and is let pass."""
    summary, new = aligned.summary, new_words(aligned)
    is_odd = any(
        summary.terms[i].word not in common_words() or _replaces_a_word(aligned, i) for i in new
    )
    if is_odd or len(new) > 1 or 3 * len(new) >= max(1, len(aligned.content)):
        yield unsourced_sign(summary, new)


def unsourced_sign(summary: Passage, positions: list[int]) -> Sign:
    groups = groupby(enumerate(positions), lambda pair: pair[1] - pair[0])
    runs = [[i for _, i in group] for _, group in groups]
    quotes = list(dict.fromkeys(summary.quote(run[0], run[-1]) for run in runs))
    listed = ", ".join(quotes[:5]) + f" and {len(quotes) - 5} more" * (len(quotes) > 5)
    spans = [summary.span(run[0], run[-1]) for run in runs]
    return Sign.of("new_words", "unsourced", f"No source in the text for {listed}.", spans)


def _kind(passage: Passage, position: int, names: frozenset[str] = frozenset()) -> str | None:
    term = passage.terms[position]
    if _is_calendar_word(term):
        return "date"
    if term.value is not None:
        beside = passage.terms[max(0, position - 1) : position + 2]
        is_day = term.value <= 31 and any(t.key in _MONTHS for t in beside if _is_calendar_word(t))
        is_year = 1500 < term.value < 2100 and term.word.isdigit()
        return "date" if is_day or is_year else "number"
    if term.word[0].isdigit():
        return "number"
    return "name" if term.is_name or (term.key in names and term.is_content) else None


def _is_calendar_word(term: Term) -> bool:
    return term.key in _DAYS or (
        term.key in _MONTHS and (term.is_name or term.word not in _ALSO_VERBS)
    )


def _facts(aligned: Aligned) -> Iterator[tuple[str, list[int]]]:
    """Each name, number and date. A summary in lower case gets its names from the text."""
    summary, name = aligned.summary, list[int]()
    for i in aligned.positions:
        kind = _kind(summary, i, aligned.source.names)
        if i == aligned.positions[0] and not kind and _opens_with_new_name(aligned):
            kind = "name"
        if name and (kind != "name" or summary.terms[i].after_pause):
            yield "name", name
            name = []
        if kind == "name":
            name.append(i)
        elif kind:
            yield kind, [i]
    if name:
        yield "name", name


def _opens_with_new_name(aligned: Aligned) -> bool:
    first, source = aligned.positions[0], aligned.source
    term = aligned.summary.terms[first]
    if not (aligned.summary.text[term.start].isupper() and term.is_content):
        return False
    if term.word == UNKNOWN_WORD or term.key in source.places or term.word.endswith(("s", "ly")):
        return False
    return any(source.terms[i].is_name for i in aligned.slots(first))


def _is_in_text(aligned: Aligned, position: int) -> bool:
    source, terms = aligned.source, aligned.summary.terms
    term = terms[position]
    if term.word == UNKNOWN_WORD:
        return False
    if aligned.has_source(position) or term.word.replace(".", "") in source.initials:
        return True
    if term.is_name:  # the text may have only the initials
        name = aligned.summary.name_at(position)
        letters = "".join(terms[i].word[0] for i in name)
        if any(letters[i : i + n] in source.names for n in (2, 3, 4) for i in range(len(name) - 1)):
            return True
    # One writes "fire fighter" and the other "firefighter".
    beside = [terms[i].word for i in (position - 1, position + 1) if i in aligned.positions]
    compounds = stem_set(" ".join(f"{x}{term.word} {term.word}{x}" for x in beside))
    halves = ((term.word[:n], term.word[n:]) for n in range(2, min(12, len(term.word) - 1)))
    return term.value is None and (
        any(key in source.places for key in compounds)
        or any((stem(a), stem(b)) in source.pairs for a, b in halves)
    )


def _is_filled_in(aligned: Aligned, missing: list[int]) -> bool:
    """A title is no new name."""
    return all(aligned.summary.terms[i].key in LIGHT for i in missing)


def _is_rounded(aligned: Aligned, position: int) -> bool:
    """As "nearly 500" is for 487."""
    source, terms = aligned.source, aligned.summary.terms
    value = terms[position].value
    before = {terms[i].word for i in (position - 1, position - 2) if i in aligned.positions}
    if not value or before.isdisjoint(_ROUGHLY) or _kind(aligned.summary, position) == "date":
        return False
    is_floor = not before.isdisjoint(_ABOVE) and before.isdisjoint({"less", "fewer"})
    values = (source.terms[i].value for x in aligned.evidence for i in source.sentences[x])
    is_round = len(f"{value:.0f}".rstrip("0")) <= 2
    return is_round and any(
        x and (value <= x <= 1.5 * value if is_floor else abs(x - value) <= _ROUNDING * value)
        for x in values
    )


def _rival(aligned: Aligned, kind: str, words: list[int]) -> range | None:
    """Another of its kind, that stands in the evidence where this one stands in the summary."""
    source, summary = aligned.source, aligned.summary
    ours = summary.keys(words)
    for place in aligned.slots(words[0], words[-1], reach=1 if kind == "name" else 3):
        is_like = _kind(source, place) == kind and _shape(source, place) == _shape(
            summary, words[0]
        )
        if not is_like or aligned.shares[source.terms[place].sentence] < 2:
            continue
        rival = source.name_at(place) if kind == "name" else range(place, place + 1)
        if ours.isdisjoint(source.keys(rival)) and (
            kind == "name" or place not in aligned.taken or _is_swapped(aligned, words[0], place)
        ):
            return rival
    return None


def _shape(passage: Passage, position: int) -> tuple[bool, bool, bool]:
    term = passage.terms[position]
    return term.key in _DAYS, term.key in _MONTHS, term.value is None


def _is_swapped(aligned: Aligned, position: int, place: int) -> bool:
    return aligned.links.get(position) in aligned.slots(aligned.taken[place])


def _belongs(aligned: Aligned, kind: str, words: list[int], rival: range) -> bool:
    """Whether the text too puts it with the words around it, or it is the rival by another name."""
    source, summary = aligned.source, aligned.summary
    places = [x for i in words for x in source.places.get(summary.terms[i].key, [])[:_MOST_PLACES]]
    if not places:
        return True  # it is there in other words
    if kind == "name":
        theirs = source.keys(rival)
        if any(not theirs.isdisjoint(source.keys(source.name_at(x))) for x in places):
            return True
        if any(not alike(key).isdisjoint(theirs) for key in summary.keys(words)):
            return True
        if any(x in source.sentence_at(rival[0]) for x in places):
            return not _changes_role(aligned, words, rival)
    before = [i for i in aligned.content if i < words[0]][-1:]
    after = [i for i in aligned.content if i > words[-1]][:1]
    if kind == "name":
        wanted = summary.keys(before + after)
        return any(
            len(wanted & source.keys(_around(source, x, 2 * _NEAR))) == len(wanted) for x in places
        )
    wanted = summary.keys(after if after and after[0] == words[-1] + 1 else before + after)
    return any(wanted <= source.keys(_around(source, x, _NEAR - 1)) for x in places)


def _changes_role(aligned: Aligned, words: list[int], rival: range) -> bool:
    """Whether it has the verb that the rival has, in a sentence that names them both."""
    source, terms = aligned.source, aligned.summary.terms
    verb = words[-1] + 1
    if aligned.links.get(verb) != rival.stop or not is_verb_like(terms[verb].word):
        return False
    places = (x for x in source.sentence_at(rival[0]) if source.terms[x].key == terms[verb - 1].key)
    return all(x > rival.stop for x in places)


def _around(passage: Passage, place: int, reach: int) -> range:
    sentence = passage.sentence_at(place)
    return range(max(sentence[0], place - reach), min(sentence.stop, place + reach + 1))


def _replaces_a_word(aligned: Aligned, position: int) -> bool:
    """Whether all around it is copied, with another word in its place."""
    before, after = aligned.links.get(position - 1), aligned.links.get(position + 1)
    is_last = position == aligned.positions[-1]
    fits = before is not None and (is_last or after == before + 2)
    return fits and len(aligned.links) == len(aligned.positions) - 1
