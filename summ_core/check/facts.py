"""Names, numbers and dates that the evidence lacks.

A rival is another of the kind, that stands in the text where this one stands in the summary.
"""

from collections import Counter
from collections.abc import Iterator

from summ_core.check.alignment import Aligned
from summ_core.check.lexicon import (
    DAYS,
    LIGHT,
    MONTHS,
    ROLES,
    alike,
    is_verb_like,
    root,
    stem_set,
)
from summ_core.check.mentions import is_in_text, kind_of, mentions
from summ_core.check.passage import MOST_PLACES, Passage
from summ_core.check.referents import PERSONAL, STANDS_FOR, is_verb, person_in, subject_of
from summ_core.check.support import Sign
from summ_core.text.english import word_set

_ABOVE = word_set("over than least above")
_ROUGHLY = _ABOVE | word_set("about around nearly almost roughly approximately some under to")
_UNITS = (  # on which side of a number they stand, and those that can't replace one another
    (-1, stem_set("$ £ €")),
    (1, stem_set("dollar pound euro percent")),
    (1, stem_set("second minute hour day week month year decade")),
    (1, stem_set("inch foot yard mile metre kilometre")),
)
_ROUNDING = 0.12
_NEAR = 4  # words


def wrong_facts(aligned: Aligned) -> Iterator[Sign]:
    source, summary = aligned.source, aligned.summary
    for kind, words in mentions(aligned):
        missing = [i for i in words if not is_in_text(aligned, i)]
        if _is_rounded(aligned, words[0]) or summary.keys(missing or words) <= LIGHT | ROLES:
            continue
        if kind == "name":
            cause, rival = _judge_name(aligned, words, missing)
        else:
            cause, rival = _judge_number(aligned, words[0], bool(missing))
        if cause is None:
            continue
        first, last = (missing or words)[0], (missing or words)[-1]
        ours = summary.quote(first, last)
        message = (
            f"The text does not have {ours}." if missing else f"The text has {ours}, but not here."
        )
        if rival:
            message += f" The evidence says {source.quote(rival[0], rival[-1])}."
        theirs = [source.span(rival[0], rival[-1])] if rival else []
        yield Sign.of(cause, kind, message, [summary.span(first, last)], theirs)


def wrong_units(aligned: Aligned) -> Iterator[Sign]:
    """The text's own number, in another currency or of another unit."""
    source, summary = aligned.source, aligned.summary
    for position, place in aligned.links.items():
        for step, units in _UNITS if summary.terms[position].value is not None else ():
            ours, theirs = position + step, place + step
            if ours not in aligned.positions or theirs not in source.sentence_at(place):
                continue
            pair = {summary.terms[ours].key, source.terms[theirs].key}
            said = tuple(summary.terms[i].key for i in sorted((position, ours)))
            if len(pair) == 2 and pair <= units and said not in source.pairs:
                mine, other = sorted((position, ours)), sorted((place, theirs))
                message = f"Says {summary.quote(*mine)} where the text says {source.quote(*other)}."
                yield Sign.of(
                    "new_number", "number", message, [summary.span(*mine)], [source.span(*other)]
                )


def _judge_number(aligned: Aligned, position: int, is_new: bool) -> tuple[str | None, range | None]:
    source, summary = aligned.source, aligned.summary
    key, shape = summary.terms[position].key, _shape(summary, position)
    # The alignment may have gone elsewhere for this very number, so all candidates are searched.
    sentences = dict.fromkeys([*aligned.evidence, *aligned.candidates])
    others = (i for x in sentences for i in source.sentences[x] if source.terms[i].key != key)
    rivals = (i for i in others if kind_of(source, i) and _shape(source, i) == shape)
    place = next((i for i in rivals if _counts_the_same(aligned, position, i)), None)
    rival = None if place is None else range(place, place + 1)
    if is_new:
        return "new_number", rival
    return (
        "moved_number" if rival and not _number_belongs(aligned, position, rival[0]) else None
    ), rival


def _shape(passage: Passage, position: int) -> tuple[object, ...]:
    term = passage.terms[position]
    is_ordinal = term.word.endswith(("st", "nd", "rd", "th"))
    return (
        kind_of(passage, position),
        term.key in DAYS,
        term.key in MONTHS,
        term.value and is_ordinal,
    )


def _counts_the_same(aligned: Aligned, position: int, place: int) -> bool:
    """Whether two numbers have a content word beside them in common, with no pause between."""
    source, summary, links = aligned.source, aligned.summary, aligned.links
    if place in aligned.taken and links.get(position) not in aligned.slots(
        aligned.taken[place], reach=2
    ):
        return False  # the summary has the other too, and has not swapped them
    for step in (1, -1):
        ours, theirs = _next_content(summary, position, step), _next_content(source, place, step)
        if ours is None or theirs is None:
            continue
        is_unit = ours - position == theirs - place == 1 and summary.terms[ours].key not in LIGHT
        if links.get(ours) == theirs or (
            is_unit and summary.terms[ours].key == source.terms[theirs].key
        ):
            return True
    return all(links.get(position - n) == place - n for n in (1, 2))


def _next_content(passage: Passage, position: int, step: int) -> int | None:
    for i in range(position + step, position + step * _NEAR, step):
        if i not in passage.sentence_at(position) or passage.terms[max(i, i - step)].after_pause:
            return None
        if passage.terms[i].is_content:
            return i
    return None


def _number_belongs(aligned: Aligned, position: int, rival: int) -> bool:
    """Whether the text too puts it with the words around it."""
    source, summary = aligned.source, aligned.summary
    places = source.places.get(summary.terms[position].key, [])[:MOST_PLACES]
    main = source.sentences[aligned.evidence[0]] if aligned.evidence else range(0)
    if not places or (rival not in main and any(place in main for place in places)):
        return True
    if _is_better_placed(aligned, places, rival):
        return True
    if any(position in run and len(summary.keys(run)) > 1 for run in aligned.runs):
        return True
    before, after = _neighbours(aligned, [position])
    wanted = summary.keys(after if after == [position + 1] else before + after)
    return any(_has_all(source, _around(source, x, _NEAR - 1), wanted) for x in places)


def _is_rounded(aligned: Aligned, position: int) -> bool:
    """As "nearly 500" is for 487."""
    source, terms = aligned.source, aligned.summary.terms
    value = terms[position].value
    before = {terms[i].word for i in (position - 1, position - 2) if i in aligned.positions}
    if not value or before.isdisjoint(_ROUGHLY) or kind_of(aligned.summary, position) == "date":
        return False
    is_floor = not before.isdisjoint(_ABOVE) and before.isdisjoint({"less", "fewer"})
    values = (source.terms[i].value for x in aligned.evidence for i in source.sentences[x])
    is_round = len(f"{value:.0f}".rstrip("0")) <= 2
    return is_round and any(
        x and (value <= x <= 1.5 * value if is_floor else abs(x - value) <= _ROUNDING * value)
        for x in values
    )


def _judge_name(
    aligned: Aligned, words: list[int], missing: list[int]
) -> tuple[str | None, range | None]:
    source, ours = aligned.source, missing or words
    names = (
        source.name_at(x) for x in aligned.slots(ours[0], ours[-1]) if kind_of(source, x) == "name"
    )
    keys = aligned.summary.keys(ours)
    fits = {name: _fit(aligned, ours, name) for name in names if keys.isdisjoint(source.keys(name))}
    rival = max(fits, key=fits.__getitem__, default=None)
    is_close = rival is not None and fits[rival] >= _NEAR
    if missing:
        # With no rival, a longer name may only be filled in: Tom Hanks for Hanks.
        cause = "new_name" if is_close or len(missing) == len(words) else "longer_name"
        return cause, rival if is_close else None
    if rival is None or fits[rival] < 2:
        rival = _other_person(aligned, words)
    if rival is None or _name_belongs(aligned, words, rival):
        return None, None
    return "moved_name" if is_close else "absent_name", rival


def _fit(aligned: Aligned, words: list[int], rival: range) -> int:
    """How much of what surrounds a name surrounds its rival: 1 a word, and 2 a content word."""
    source, terms = aligned.source, aligned.summary.terms
    if any(aligned.links.get(i) in rival for i in (words[0] - 1, words[-1] + 1)):
        return _NEAR  # the rest of the name is the same
    if _changes_role(aligned, words, rival):
        return _NEAR
    weight = content = 0
    for ours, theirs, step in ((words[0], rival[0], -1), (words[-1], rival[-1], 1)):
        for distance in range(step, step * (_NEAR + 1), step):
            if aligned.links.get(ours + distance) != theirs + distance:
                break
            gap = max(distance, distance - step)
            if source.terms[theirs + gap].after_pause > terms[ours + gap].after_pause:
                break  # the rival only ends an aside
            weight, content = weight + 1, content + terms[ours + distance].is_content
    # "The Arizona Democrat" may be anyone.
    is_described = (source.terms[rival[0] - 1].word == "the") != (terms[words[0] - 1].word == "the")
    is_beside = source.terms[rival[-1]].key in aligned.keys
    return 0 if is_described or is_beside or not content else weight + content


def _other_person(aligned: Aligned, words: list[int]) -> range | None:
    """Whom the evidence for the words after a person's name is about, if it lacks that person."""
    source, summary = aligned.source, aligned.summary
    after = words[-1] + 1
    if summary.terms[words[-1]].key not in source.people or after not in aligned.positions:
        return None
    if not is_verb(summary, after) or words[0] not in subject_of(summary, aligned.positions):
        return None
    deed = [i for i in aligned.content if i >= after and summary.terms[i].key not in source.names]
    linked = [source.terms[aligned.links[i]].sentence for i in deed[:6] if i in aligned.links]
    for sentence, count in Counter(linked).most_common(1):
        positions = source.sentences[sentence]
        person = person_in(source, subject_of(source, positions))
        ours = set().union(*map(source.other_names, summary.keys(words)))
        has_pronoun = any(STANDS_FOR.get(source.terms[i].word) in PERSONAL for i in positions)
        if count > 2 and person and not has_pronoun and ours.isdisjoint(source.keys(positions)):
            return person if aligned.keys.isdisjoint(source.keys(person)) else None
    return None


def _name_belongs(aligned: Aligned, words: list[int], rival: range) -> bool:
    """Whether it is the rival by another name, or the text too puts it with the words around it."""
    source, summary = aligned.source, aligned.summary
    ours, theirs = summary.keys(words) - ROLES, source.keys(rival) - ROLES
    places = [x for key in ours for x in source.places.get(key, [])[:MOST_PLACES]]
    spelt = {"".join(source.terms[i].word[0] for i in rival), *map(root, theirs)}
    if (
        not (places and theirs)
        or "".join(summary.terms[i].word[0] for i in words) in theirs
        or any(
            root(key) in spelt or (source.other_names(key) | alike(key)) & theirs for key in ours
        )
    ):
        return True
    if beside := [x for x in places if x in source.sentence_at(rival[0])]:
        # With no verb between them, they may be a list, or a town and its country.
        between = (range(*sorted((x, rival[0]))) for x in beside)
        is_apart = all(any(is_verb(source, i) for i in x) for x in between)
        is_left_out = theirs.isdisjoint(aligned.keys) and _fit(aligned, words, rival) > _NEAR
        return not (_changes_role(aligned, words, rival) or (is_apart and is_left_out))
    if _is_better_placed(aligned, places, rival[0]):
        return True
    before, after = _neighbours(aligned, words)
    wanted = summary.keys(before + after)
    return any(_has_all(source, _around(source, x, 2 * _NEAR), wanted) for x in places)


def _changes_role(aligned: Aligned, words: list[int], rival: range) -> bool:
    """Whether it has the verb that the rival has, in a sentence that names them both."""
    source, terms = aligned.source, aligned.summary.terms
    verb = words[-1] + 1
    if aligned.links.get(verb) != rival.stop or not is_verb_like(terms[verb].word):
        return False
    places = [x for x in source.sentence_at(rival[0]) if source.terms[x].key == terms[verb - 1].key]
    return min(places, default=0) > rival.stop


def _is_better_placed(aligned: Aligned, places: list[int], rival: int) -> bool:
    """Whether another sentence that has it shares as much with the summary as the rival's does."""
    source, ours = aligned.source, aligned.source.keys(places)
    keys = aligned.summary.keys(aligned.content) - ours
    theirs = source.sentence_at(rival)
    shared = (len(keys & source.keys(x)) for x in set(map(source.sentence_at, places)) - {theirs})
    return max(shared, default=0) >= max(2, len(keys & source.keys(theirs)) - 1)


def _neighbours(aligned: Aligned, words: list[int]) -> tuple[list[int], list[int]]:
    """The nearest content word on each side that the text has, if there is one."""
    known = [i for i in aligned.content if aligned.summary.terms[i].key in aligned.source.places]
    return [i for i in known if i < words[0]][-1:], [i for i in known if i > words[-1]][:1]


def _has_all(source: Passage, positions: range, wanted: set[str]) -> bool:
    keys = source.keys(positions)
    return all(key in keys or alike(key) & keys for key in wanted)


def _around(passage: Passage, place: int, reach: int) -> range:
    sentence = passage.sentence_at(place)
    return range(max(sentence[0], place - reach), min(sentence.stop, place + reach + 1))
