"""A text's sentences, and which of them a summary may quote."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from summ_core.models.source import Tokenized
from summ_core.search.copying import grammar
from summ_core.text.document import QUOTES, STOPS, Document
from summ_core.text.english import is_content_word, word_set
from summ_core.text.tokens import is_word

_FEWEST_WORDS = 5
_QUESTIONS_WITHIN = 2  # sentences
_NEVER_LAST = word_set("the a an and or of , their its")
# "Pictured above:", "Read more:", or a speaker's name in a transcript; longer if it has no verb.
_LONGEST_LABEL, _LONGEST_VERBLESS_LABEL = 4, 7
_DATELINE = re.compile(
    r"(?:\S+ ){0,8}?\( (?:cnn|ap\b|reuters|afp)[^()]{0,20}\) (?:-- |- )?(?![.,] |\.$)"
)
_IN_PICTURE = r"(?:left|right|cent(?:re|er)|middle|above|below|top|bottom|front|inset|circled)"
_DEBRIS = re.compile(
    rf"""
      editor\ 's\ note | click\ (?:here|through) | scroll\ down | read\ more | opinions\ expressed
    | contributed\ to\ this | all\ rights\ reserved | follow\ (?:us|@) | https?: | www\b | \|
    | ^(?:watch|see|read|listen|share|learn|check)\ (?![,'-]|price) | ^by\ (?:\S+\ ){{1,4}}\.$
    | \bpictured\b | \b(?:seen|shown)\ (?:here|above|below) | posed\ by\ (?:a\ )?models?\b
    | \b(?:file|stock|library|undated)\ (?:photo|photograph|picture|pic|image)\b
    | (?:^|,\ )(?:far\ )?{_IN_PICTURE}\ (?:,|\.$) | \b(?:shown|illustrated)\ \)
    | \(\ (?:(?:\S+\ ){{0,2}}{_IN_PICTURE}|seen|[lr])\ (?:[^()]*\ )?\)
    """,
    re.VERBOSE,
)
_OPENERS = word_set("The A An He She It They His Her But This These In On After When")
_BEFORE_TITLES = grammar.PREPOSITIONS | grammar.DETERMINERS | {"and", "or", "called", "titled"}
_TAKES_A_LETTER = word_set("vitamin hepatitis influenza type grade class group plan an straight")


@dataclass(frozen=True)
class Sentence:
    """Lists run over its words. Places count from its start, positions from the text's."""

    start: int
    words: list[str]
    names: list[bool]
    quoted: list[bool]  # with the marks themselves
    is_debris: bool  # a caption, a heading or link text
    is_quotable: bool
    doubt: float = 0  # the chance that it is a caption all the same

    @property
    def positions(self) -> range:
        return range(self.start, self.start + len(self.words))

    @cached_property
    def finite(self) -> list[bool]:
        verbs = grammar.finite_verbs(self.words)
        return [is_verb and not is_name for is_verb, is_name in zip(verbs, self.names, strict=True)]

    @cached_property
    def content(self) -> frozenset[str]:
        return frozenset(filter(is_content_word, self.words))


def read_sentences(part: Tokenized, spellings: Mapping[str, str]) -> list[Sentence]:
    """`spellings` say how words are usually written, which finds the names in lower-case text."""
    found: list[Sentence] = []
    names, carried = _names(part, spellings), None
    for start, end in _spans(part):
        words = part.words[start:end]
        quoted, is_balanced, left_open = _quotations(words, carried, _closers(part, start, end))
        is_unsure = _breaks_off(words) or _breaks_off(part.words[max(0, start - 2) : start])
        is_unsure |= bool(found) and _attributes(words, found[-1].words)
        is_debris = _has_label(words) or bool(_DEBRIS.search(" ".join(words)))
        if isinstance(part, Document):
            is_unsure |= _is_unsure_end(part, start) or _is_unsure_end(part, end)
        carried = left_open or (carried if is_debris and QUOTES.isdisjoint(words) else None)
        may_ask = len(found) < _QUESTIONS_WITHIN  # a teaser's, on which the news may lean
        is_whole = is_balanced and not is_unsure and _is_statement(words, quoted, may_ask)
        found.append(
            Sentence(start, words, names[start:end], quoted, is_debris, is_whole and not is_debris)
        )
    return found


def _spans(part: Tokenized) -> Iterator[tuple[int, int]]:
    start = 0
    for _, group in groupby(part.sentence_of):
        end = start + len(list(group))
        dateline = _DATELINE.match(" ".join(part.words[start:end])) if start < 100 else None
        start += dateline[0].count(" ") if dateline else 0
        seams = (i for i in range(start + _FEWEST_WORDS, end - _FEWEST_WORDS) if _runs_on(part, i))
        yield from pairwise([start, *seams, end])
        start = end


def _runs_on(part: Tokenized, position: int) -> bool:
    """Whether a sentence starts here with no stop before it, as when a page loses its lines."""
    if not isinstance(part, Document) or part.words[position].title() not in _OPENERS:
        return False
    before, word, after = (part.text[x.start : x.end] for x in part.tokens[position - 1 :][:3])
    is_new_line = "\n" in part.text[part.tokens[position - 1].end : part.tokens[position].start]
    if word not in _OPENERS or not (after.islower() or after.isdigit() or is_new_line):
        return False
    if word == "A" and (before.istitle() or before in _TAKES_A_LETTER):
        return before.lower() in grammar.TIMES
    return position - 1 in part.closers or (before.isalnum() and before not in _BEFORE_TITLES)


def _names(part: Tokenized, spellings: Mapping[str, str]) -> list[bool]:
    names = [
        word[0].isalpha()
        and spellings.get(word, "") != word
        and (word in spellings or (grammar.is_nominal(word) and not word.endswith(("ing", "ly"))))
        for word in part.words
    ]
    if isinstance(part, Document) and not part.text.islower():
        for position, token in enumerate(part.tokens):
            is_capital = part.text[token.start : token.end][:1].isupper()
            is_inside = position > 0 and part.words[position - 1] not in STOPS | QUOTES | {":"}
            names[position] = is_capital and (is_inside or names[position])
    return [
        is_name and word not in grammar.TIMES and word != "i"
        for is_name, word in zip(names, part.words, strict=True)
    ]


def _closers(part: Tokenized, start: int, end: int) -> set[int]:
    """The places of marks that can only close. The spaces of tokenized text do not tell."""
    if not (isinstance(part, Document) and part.is_prose):
        return set()
    return {i - start for i in range(start, end) if i in part.closers and part.words[i] == '"'}


def _quotations(
    words: Sequence[str], carried: str | None, closers: set[int]
) -> tuple[list[bool], bool, str | None]:
    """Which words are quoted, whether the marks pair up, and any mark that is left open."""
    # A quotation of several paragraphs opens afresh in each.
    mark = None if words[0] in QUOTES else carried
    is_balanced, quoted = mark is None, []
    for place, word in enumerate(words):
        quoted.append(mark is not None)
        if word not in QUOTES or (mark and word != mark):
            continue
        is_odd = words[place + 1 :].count(word) % 2 == (mark is not None)
        if word == "'" and place and words[place - 1].endswith("s") and is_odd:
            continue  # a possessive
        if mark is None and (place in closers or not any(map(is_word, words[place:]))):
            is_balanced = False
            continue
        mark, quoted[-1] = None if mark else word, True
    # A lone apostrophe inside a sentence more often marks a year or feet than a long quotation.
    goes_on = mark == '"' or words[0] == mark or carried == mark or ":" in words
    return quoted, is_balanced and mark is None, mark if goes_on else None


def _is_statement(words: Sequence[str], quoted: Sequence[bool], may_ask: bool) -> bool:
    """Whether it is whole, and has somebody to say any quotation."""
    ending = next((word for word in reversed(words) if word not in QUOTES), "")
    spoken = [word for word, is_quoted in zip(words, quoted, strict=True) if not is_quoted]
    return (
        (ending in (".", "!") or (may_ask and ending == "?"))
        and (is_word(words[0]) or words[0] in QUOTES or words[0] in "$£€")
        and sum(map(is_word, words)) >= _FEWEST_WORDS
        and sum(map(is_word, spoken)) >= 2
        and all(words.count(a) == words.count(b) for a, b in ("()", "[]"))
        and {":", "..."}.isdisjoint(words[-3:])
    )


def _has_label(words: Sequence[str]) -> bool:
    if ":" not in words[: _LONGEST_VERBLESS_LABEL + 1]:
        return False
    label = words[: words.index(":")]
    is_label = len(label) <= _LONGEST_LABEL or not any(grammar.finite_verbs(label))
    return is_label and grammar.REPORTING.isdisjoint(label[-1:])


def _attributes(words: Sequence[str], before: Sequence[str]) -> bool:
    """As in '"Hello!" Ames said at the door', where the mark does not end the sentence."""
    is_after_cry = len(before) > 1 and before[-1] in QUOTES and before[-2] in ("!", "?")
    return is_after_cry and not grammar.REPORTING.isdisjoint(words[:5]) and QUOTES.isdisjoint(words)


def _breaks_off(words: Sequence[str]) -> bool:
    """Whether the last stop cannot be a sentence's end."""
    return len(words) > 1 and words[-1] == "." and words[-2] in _NEVER_LAST


def _is_unsure_end(part: Document, end: int) -> bool:
    """As in "the U.N. Office for Refugees", where a capital need not start a sentence."""
    if not 1 < end < len(part.tokens):
        return False
    before, following = part.tokens[end - 2], part.tokens[end]
    if not before.word.endswith(".") or "\n" in part.text[before.end : following.start]:
        return False
    return (
        before.word.count(".") > 1
        and part.text[following.start].isupper()
        and grammar.is_nominal(following.word)
    )
