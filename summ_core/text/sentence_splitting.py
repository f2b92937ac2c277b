"""The sentences of prose: sentencex finds them, and a few rules settle what it leaves in doubt."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

import sentencex

from summ_core.text.corpus_rules import INNER_STOP, ends_on_abbreviation
from summ_core.text.english import common_words
from summ_core.text.lines import MARKER, comes_next
from summ_core.text.tokens import BEFORE_NUMBERS, QUOTES, STOPS, Token

_ENDS = STOPS | {"...", "。"}
_NEVER_OPEN = STOPS | {",", ";", ":", "..."}
_TITLES = frozenset(
    "mr. mrs. ms. dr. prof. sen. sens. rep. reps. gov. gen. lt. col. sgt. capt. rev. vs. v. "
    "cpl. pvt. spc. pfc. maj. adm. cmdr. brig. det. supt. insp.".split()
)
_OFTEN_LAST = frozenset(
    "u.s. u.s.a. u.k. u.n. e.u. u.a.e. u.s.s.r. d.c. n.y. n.j. a.m. p.m. "
    "inc. corp. co. ltd. etc. jr. sr. ph.d. calif. fla.".split()
)
# Capitals that go on from those, as in "U.S. Senate" and "5 p.m. Monday".
_GOES_ON = frozenset(
    """
    administration agency airways ambassador amateur armed army attorney bancorp bank capitol
    census chairman chapter charter code commission congress congressman constitution consul
    consulate convention council court customs department director embassy envoy government gulf
    house judge marine marines marshal marshals masters midwest military mint mission navy northeast
    northwest olympic olympics open parliament pentagon president representative republicans
    democrats secretary senate senator soccer south southeast southwest steel team treasury west
    monday tuesday wednesday thursday friday saturday sunday today eastern central pacific local
    et ct pt est edt cst cdt pst pdt gmt bst utc cet
    """.split()
)
# The library takes these for abbreviations wherever they stand; they are so only before a number.
_ORDINARY = frozenset(
    "arc ark art bart con fed id ill ken may me min miss mm no ok ore sec".split()
)
_FEWEST_WORDS = 3  # "The U.S." is no sentence
_PLAIN_WORD = re.compile(r"\s+([A-Z][a-z]+)(?:(?<=ly),|\s+(?!(?:of|for|and)\s+[A-Z])[a-z])")
_NUMBER = re.compile(r"\.\s?\d")
_BEFORE_NUMBER = re.compile(rf"(?i:{BEFORE_NUMBERS})\.\s+\(?(?:[A-Z]?\d|[IVX]+\b(?!\s+[a-z]))")
_SPACE = re.compile(r"\s")
_APOSTROPHES = str.maketrans("'’", "xx")


def split_sentences(
    text: str, tokens: list[Token], closers: Collection[int], breaks: Collection[int]
) -> tuple[list[Token], list[int]]:
    """Split `tokens` into sentences, and return the tokens with each token's sentence number.

    A "." token is added where a heading or an abbreviation ends a sentence. `closers` are the token
    positions of closing quotes and brackets, and `breaks` the offsets where paragraphs end.
    """
    completed: list[Token] = []
    numbers: list[int] = []
    starts = list(_starts(text, tokens, closers, breaks))
    for number, (start, end) in enumerate(pairwise([0, *starts, len(tokens)])):
        sentence = tokens[start:end]
        last = next((tokens[i] for i in reversed(range(start, end)) if i not in closers), None)
        if last and last.word not in _ENDS and end < len(tokens):
            place = sentence[-1].end
            if place in breaks or last.word.endswith("."):
                sentence.append(Token(".", place, place))
        completed += sentence
        numbers += [number] * len(sentence)
    return completed, numbers


def _starts(
    text: str, tokens: list[Token], closers: Collection[int], breaks: Collection[int]
) -> Iterator[int]:
    """Yield the position of each sentence's first token, from the second sentence on.

    `closers` are the token positions of closing quotes and brackets, and `breaks` the offsets where
    paragraphs end.
    """
    proposed = _proposed(text, tokens, breaks)
    first, last, item = 0, 0, MARKER.match(text, tokens[0].start) if tokens else None
    is_due, is_cased = False, not text.islower()
    for position in range(1, len(tokens)):
        before, token = tokens[position - 1], tokens[position]
        last = last if position - 1 in closers else position - 1
        is_due = is_due or position in proposed
        marker = MARKER.match(text, token.start) if before.end < token.start else None
        if before.end in breaks or _is_next_item(item, marker):
            is_start = True
        elif position in closers or token.word in _NEVER_OPEN:
            is_due = is_due and token.word not in ",;:"
            continue  # they belong to the sentence that has just ended
        elif item and token.start <= item.end():
            is_start = False
        elif not is_cased:  # the library goes by capitals
            is_start = tokens[last].word in STOPS and before.end < token.start
        else:
            is_start = _opens_sentence(text, tokens, first, last, position, is_due)
        is_due = False
        if is_start:
            first, item = position, marker
            yield position
        elif marker and before.word in (":", ";"):
            item = marker


def _proposed(text: str, tokens: list[Token], breaks: Collection[int]) -> set[int]:
    """Return the token positions at which the sentencex library would start a sentence.

    sentencex never ends a sentence within a quotation, so it is shown no quotes. `breaks` are the
    offsets where paragraphs end.
    """
    pieces: list[str] = []
    position_at, length, end, first = {}, 0, 0, None
    for position, token in enumerate(tokens):
        first = position if first is None else first
        if token.word not in QUOTES:
            gap = " " if pieces and _SPACE.search(text, end, token.start) else ""
            piece = gap + text[token.start : token.end].translate(_APOSTROPHES)
            if token.word in _ORDINARY and not _NUMBER.match(text, token.end):
                piece += "xx"
            position_at[length + len(gap)] = first
            pieces.append(piece)
            length, end, first = length + len(piece), token.end, None
        if token.end in breaks:
            pieces.append("\n\n")
            length += 2
    shown = re.sub("[\ud800-\udfff]", "\ufffd", "".join(pieces))  # it refuses half an emoji
    found = sentencex.get_sentence_boundaries("en", shown)
    return {position_at.get(sentence["start_index"], 0) for sentence in found}


def _is_next_item(item: re.Match[str] | None, marker: re.Match[str] | None) -> bool:
    """Tell whether `marker` is the list number after `item`, as in "1. Mend it 2. Raise it"."""
    if not (item and marker and item["number"] and marker["number"]):
        return False
    opens_on_capital = marker.string[marker.end()].isupper()
    is_initial = marker["number"].isupper()
    return opens_on_capital and not is_initial and comes_next(item["number"], marker["number"])


def _opens_sentence(
    text: str, tokens: list[Token], first: int, last: int, position: int, is_proposed: bool
) -> bool:
    """Decide whether the token at `position` starts a new sentence.

    The sentence so far began at position `first`, and `last` is its last token apart from closing
    quotes and brackets. `is_proposed` says that the sentencex library would start a sentence here.
    """
    stop, token = tokens[last], tokens[position]
    written = text[token.start : token.end]
    if written.islower() and (stop.word != "." or last < position - 1):
        return False  # "Why?" she asked
    before = tokens[max(first, last - 1)]
    if tokens[position - 1].end == token.start:  # its space is missing
        is_between_words = stop.word in STOPS and len(before.word) > 2 and written.istitle()
        return is_proposed and (is_between_words or stop.word == "。")
    if stop.word == "...":
        return is_proposed and before.word not in QUOTES and not written.startswith("[")
    if stop.word in STOPS:
        is_small = written.islower() and (
            text[before.start].isupper() or before.word not in common_words()
        )
        if is_small or _BEFORE_NUMBER.match(text, before.start):
            return False  # an abbreviation that the library lacks
        is_after_brackets = tokens[position - 1].word == ")" and written[0] not in "(0123456789-–—"
        return (is_proposed or is_after_brackets) and not INNER_STOP.match(text, stop.start)
    if not stop.word.endswith("."):
        return is_proposed
    if stop.word in _TITLES or (token.word in _GOES_ON and stop.word in _OFTEN_LAST):
        return False
    is_last = stop.word in _OFTEN_LAST and last - first >= _FEWEST_WORDS
    is_plain = is_last and bool(_PLAIN_WORD.match(text, stop.end))
    return is_proposed or is_plain or ends_on_abbreviation(text, stop)
