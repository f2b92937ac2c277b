"""A text's sentences, and which of them a summary may quote."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from summ_core.models.source import Tokenized
from summ_core.search.copying import grammar
from summ_core.text.document import QUOTES, STOPS, Document
from summ_core.text.english import word_set
from summ_core.text.tokens import is_word

_FEWEST_WORDS = 5
_LONGEST_HEADING = 12
_LONGEST_CAPTION = 24
_NEVER_LAST = word_set("the a an and or of , their its")
_NOT_IN_CAPTIONS = word_set("i we you it but said")
_LONGEST_LABEL = 4  # "Pictured above:", "Read more:", or a speaker's name in a transcript
_DATELINE = re.compile(r"(?:\S+ ){0,8}?\( (?:cnn|ap|reuters|afp)[^()]{0,20}\) (?:-- |- )?")
_DEBRIS = re.compile(
    r"editor 's note|click here|scroll down|read more|contributed to this|all rights reserved|"
    r"follow (?:us|@)|https?:|www\b|\||»|\bpictured\b|\b(?:seen|shown) (?:here|above|below)|"
    r"\b(?:this|file|undated|in an?) (?:\S+ )?(?:photo|photograph|picture|image|illustration)\b|"
    r", (?:far )?(?:left|right|center|centre) ,|^(?:watch|see|read|listen|share|learn|check) |"
    r"opinions expressed|^by (?:\S+ ){1,4}\.$"
)
_BRACKETED = re.compile(r"\( [^()]* \) ")


@dataclass(frozen=True)
class Sentence:
    """Lists run over its words. Places count from its start, positions from the text's."""

    start: int
    words: list[str]
    names: list[bool]
    quoted: list[bool]  # with the marks themselves
    is_debris: bool  # a caption, a heading or link text
    is_quotable: bool

    @cached_property
    def finite(self) -> list[bool]:
        verbs = grammar.finite_verbs(self.words)
        return [is_verb and not is_name for is_verb, is_name in zip(verbs, self.names, strict=True)]

    @cached_property
    def last_word(self) -> int:
        return max((i for i, word in enumerate(self.words) if is_word(word)), default=0)


def read_sentences(
    part: Tokenized, spellings: Mapping[str, str], guesses_caption: bool = True
) -> list[Sentence]:
    """`spellings` say how words are usually written, which finds the names in lower-case text."""
    found, carried = [], None
    names = _names(part, spellings)
    for number, (start, end) in enumerate(_spans(part)):
        words = part.words[start:end]
        quoted, is_balanced, carried = _quotations(words, carried)
        is_unsure = _breaks_off(words) or _breaks_off(part.words[max(0, start - 2) : start])
        is_debris = _has_label(words) or bool(_DEBRIS.search(_BRACKETED.sub("", " ".join(words))))
        if isinstance(part, Document):
            is_debris |= _is_heading(part, start, end)
            if guesses_caption and number == 1 and _is_caption(part, names, start, end):
                # With a new name it may be the story after all, which later sentences lean on.
                named = {word for word, name in zip(words, names[start:end], strict=True) if name}
                is_debris, is_unsure = is_debris or named <= set(part.words[:start]), True
            is_unsure |= _is_unsure_end(part, start) or _is_unsure_end(part, end)
        is_quotable = is_balanced and not (is_unsure or is_debris) and _is_statement(words, quoted)
        found.append(Sentence(start, words, names[start:end], quoted, is_debris, is_quotable))
    return found


def _spans(part: Tokenized) -> Iterator[tuple[int, int]]:
    start = 0
    for _, group in groupby(part.sentence_of):
        end = start + len(list(group))
        dateline = _DATELINE.match(" ".join(part.words[start:end])) if start < 100 else None
        yield start + (dateline[0].count(" ") if dateline else 0), end
        start = end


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


def _quotations(words: Sequence[str], carried: str | None) -> tuple[list[bool], bool, str | None]:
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
        if mark is None and place == len(words) - 1:
            is_balanced = False
            continue
        mark, quoted[-1] = None if mark else word, True
    # A lone apostrophe inside a sentence more often marks a year or feet than a long quotation.
    goes_on = mark == '"' or words[0] == mark or carried == mark or ":" in words
    return quoted, is_balanced and mark is None, mark if goes_on else None


def _is_statement(words: Sequence[str], quoted: Sequence[bool]) -> bool:
    """Whether it is whole, asks nothing, and has somebody to say any quotation."""
    ending = next((word for word in reversed(words) if word not in QUOTES), "")
    spoken = [word for word, is_quoted in zip(words, quoted, strict=True) if not is_quoted]
    return (
        ending in (".", "!")
        and (is_word(words[0]) or words[0] in QUOTES or words[0] in "$£€")
        and sum(map(is_word, words)) >= _FEWEST_WORDS
        and sum(map(is_word, spoken)) >= 2
        and all(words.count(a) == words.count(b) for a, b in ("()", "[]"))
        and {":", "..."}.isdisjoint(words[-3:])
    )


def _has_label(words: Sequence[str]) -> bool:
    if ":" not in words[: _LONGEST_LABEL + 1]:
        return False
    return words[words.index(":") - 1] not in grammar.REPORTING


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


def _is_caption(part: Document, names: Sequence[bool], start: int, end: int) -> bool:
    """Pages put the picture under the lead, on a short line that the story takes no notice of.

    It is in the present tense, or gives in full a name that the story gives in full too.
    """
    words, tokens = part.words[start:end], part.tokens
    if not 0 < start < end < len(tokens) or end - start > _LONGEST_CAPTION:
        return False
    gaps = (part.text[tokens[edge - 1].end : tokens[edge].start] for edge in (start, end))
    if not all("\n" in gap for gap in gaps) or not _NOT_IN_CAPTIONS.isdisjoint(words):
        return False
    finite = grammar.finite_verbs(words)
    verbs = [word for i, word in enumerate(words) if finite[i] and words[i - 1] != ","]
    if not verbs or verbs[0] in ("is", "are", "says") or "( left )" in " ".join(words):
        return True
    opens_on_name = names[start] and names[start + 1]
    return opens_on_name and list(pairwise(part.words)).count((words[0], words[1])) > 1


def _is_heading(part: Document, start: int, end: int) -> bool:
    """A short line whose stop the tokenizer supplied."""
    if not 1 < end - start <= _LONGEST_HEADING:
        return False
    stop = part.tokens[end - 1]
    return stop.start == stop.end and not part.words[end - 2].endswith(".")
