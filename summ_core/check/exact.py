"""The findings that need no model: what the text lacks, or has with another sign or order."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from summ_core.check.evidence import MOST_PLACES, Source
from summ_core.check.result import Finding, Span
from summ_core.check.values import Value
from summ_core.check.wording import Term, Wording, stem
from summ_core.text.english import common_words, word_set

_MONTHS = "january february march april may june july august september october november december"
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_CALENDAR = {
    form: word for word in f"{_MONTHS} {_DAYS}".split() for form in (word, word[:3], word[:4])
}
_NEVER_NAMES = word_set("i mr mrs ms dr tv ceo am pm unk")
_SELDOM_NUMBERS = word_set("one first second")
_PLAIN_ENDINGS = ("s", "ly", "ing", "ed", "al", "ion")
_OPENING = re.compile(r"""(?:\A|[:.!?"“‘(—|]|--)\W*\Z""")
_BETWEEN_SCORES = re.compile(r" ?[-–] ?|:|[ -]to[ -]")
_NEAR = 3  # terms


class Exact(NamedTuple):
    finding: Finding
    is_decisive: bool = False  # the sentence is doubtful whatever a model says
    wording: Wording | None = None  # the statement of the text that it quotes


def exact_findings(source: Source, claim: Wording, evidence: Sequence[int]) -> list[Exact]:
    near = [source.wordings[number] for number in evidence]
    found = [*_orders(source, claim), *_values(source, claim, near), *_names(source, claim, near)]
    return sorted(found, key=lambda x: (not x.is_decisive, x.finding.spans))


def _values(source: Source, claim: Wording, near: list[Wording]) -> Iterator[Exact]:
    for place, term in enumerate(claim.terms):
        if not term.value or _word(claim, term) in _SELDOM_NUMBERS:
            continue
        same = list(_same_amount(source, term.value))
        if not same:
            yield _lacking(
                claim, "date" if _is_date(claim, place) else "number", place, place, near
            )
        elif term.key not in source.holders and all(
            (value.sign == "-") != (term.value.sign == "-") for _, _, value in same
        ):
            wording, other, value = same[0]
            # "Fell 6%" is "-6%", so a sign that is only absent decides nothing among other words.
            if term.value.sign and value.sign:
                is_decisive = True
            elif value.sign:
                is_decisive = _is_worded_alike(claim, place, place + 2, wording)
            else:
                is_decisive = _is_worded_alike(wording, other, other, claim)
            yield Exact(
                _instead(claim, term.value, term.value, wording, value, value), is_decisive, wording
            )


def _orders(source: Source, claim: Wording) -> Iterator[Exact]:
    for place, term in enumerate(claim.terms):
        first, second = term.value, _rest_of_score(claim, place)
        if not (first and second):
            continue
        swapped = _scores(source, second, first)
        if swapped and not _scores(source, first, second):
            wording, *theirs = swapped[0]
            # One side's "won 2-1" is the other's "lost 1-2", so other words leave it to the model.
            is_decisive = _is_worded_alike(claim, place, place, wording)
            yield Exact(_instead(claim, first, second, wording, *theirs), is_decisive, wording)


def _names(source: Source, claim: Wording, near: list[Wording]) -> Iterator[Exact]:
    words = [claim.prose[x.start : x.end] for x in claim.terms if x.is_content and not x.value]
    if len(words) > 1 and not any(word[0].islower() for word in words):
        return  # a title's capitals tell nothing
    places = range(len(claim.terms))
    for kind, group in groupby(places, lambda i: _lacked_kind(source, claim, claim.terms[i])):
        if kind:
            own = list(group)
            yield _lacking(claim, kind, own[0], own[-1], near)


def _lacked_kind(source: Source, claim: Wording, term: Term) -> str | None:
    word = _word(claim, term)
    if term.value or term.key in source.holders or not word.isalpha():
        return None
    is_capital = claim.prose[term.start].isupper()
    opens = _OPENING.search(claim.prose, max(0, term.start - 4), term.start) is not None
    if full := _CALENDAR.get(word):
        is_date = (is_capital and not opens) or (word == full and word not in ("march", "may"))
        forms = (stem(form) for form in (full, full[:3], full[:4]))
        return "date" if is_date and not any(form in source.holders for form in forms) else None
    if not (is_capital and term.is_content) or word in _NEVER_NAMES:
        return None
    is_plain = word in common_words() or word.endswith(_PLAIN_ENDINGS)
    return None if opens and is_plain else "name"


def _same_amount(source: Source, value: Value) -> Iterator[tuple[Wording, int, Value]]:
    for amount in value.amounts:
        for wording, place in source.amounts.get(amount, [])[:MOST_PLACES]:
            other = wording.terms[place].value
            if other and (other.unit == value.unit or not (other.unit and value.unit)):
                yield wording, place, other


def _scores(source: Source, first: Value, second: Value) -> list[tuple[Wording, Value, Value]]:
    """Find where the text has `first` and then `second` as a score or a vote, such as "7-4"."""
    return [
        (wording, value, following)
        for wording, place, value in _same_amount(source, first)
        if (following := _rest_of_score(wording, place)) and following.amounts == second.amounts
    ]


def _rest_of_score(wording: Wording, place: int) -> Value | None:
    """Return the second number of a score that starts at term `place`: the 4 of "7-4".

    "Seven to four" is a score too. The result is None if no score starts there.
    """
    end = wording.terms[place].end
    for term in wording.terms[place + 1 : place + 3]:
        if term.value and _BETWEEN_SCORES.fullmatch(wording.prose, end, term.start):
            return term.value
    return None


def _is_worded_alike(wording: Wording, place: int, end: int, other: Wording) -> bool:
    """Tell whether `other` has all the words, numbers aside, in a stretch of `wording`.

    The stretch runs from a few terms before index `place` up to, but without, index `end`.
    """
    near = wording.terms[max(0, place - _NEAR) : end]
    return all(term.value or term.key in other.keys for term in near)


def _is_date(claim: Wording, place: int) -> bool:
    word = _word(claim, claim.terms[place])
    beside = (_word(claim, term) for term in claim.terms[max(0, place - 1) : place + 2])
    is_day = re.fullmatch(r"[0-3]?\d(?:st|nd|rd|th)?", word) and any(x in _CALENDAR for x in beside)
    return bool(is_day or re.fullmatch(r"(?:1[6-9]|20)\d\d", word))


def _word(wording: Wording, term: Term) -> str:
    return wording.prose[term.start : term.end].lower().replace(".", "")


def _lacking(claim: Wording, kind: str, first: int, last: int, near: list[Wording]) -> Exact:
    start, end = claim.terms[first].start, claim.terms[last].end
    message = f"The text does not have {claim.quote(start, end)}."
    instead = islice(_in_its_place(claim, first, last, near), 1)
    return Exact(Finding(kind, message, (claim.place(start, end),), tuple(instead)))


def _in_its_place(claim: Wording, first: int, last: int, near: list[Wording]) -> Iterator[Span]:
    """Yield the spans of what the text has in place of the claim's terms `first` to `last`.

    Each is a value or name in the evidence sentences, `near`, that stands beside the same content
    word as those terms do in the claim.
    """
    for step, beside in ((1, last + 1), (-1, first - 1)):
        if not (0 <= beside < len(claim.terms) and claim.terms[beside].is_content):
            continue
        for wording in near:
            for place in wording.keys.get(claim.terms[beside].key, [])[:MOST_PLACES]:
                if not 0 <= place - step < len(wording.terms):
                    continue
                term = wording.terms[place - step]
                is_name = term.is_content and not term.value and wording.prose[term.start].isupper()
                if term.key not in claim.keys and (
                    term.value if claim.terms[first].value else is_name
                ):
                    yield wording.place(term.start, term.end)


def _instead(
    claim: Wording, first: Value, last: Value, wording: Wording, opening: Value, closing: Value
) -> Finding:
    ours, theirs = (first.start, last.end), (opening.start, closing.end)
    message = f"Says {claim.quote(*ours)} where the text says {wording.quote(*theirs)}."
    return Finding("number", message, (claim.place(*ours),), (wording.place(*theirs),))
