"""A text as tokens grouped into sentences."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from summ_core.text.tokens import Token, split_tokens

STOPS = frozenset({".", "!", "?"})
QUOTES = frozenset({'"', "'"})
BRACKETS = {"(": ")", "[": "]", "{": "}"}

_LINE_ENDS = STOPS | QUOTES | {")", "..."}
_WIDEST_WRAP = 130
_OPENS_SENTENCE = re.compile(
    r"""\s+["“‘']?(?:The|This|That|These|There|He|She|It|They|We|His|Her|Their|But|However|"""
    r"""In|On|At|As|If|When|After|An|A)\b(?![.-])"""
)
# Abbreviations whose stop is a token of its own: Ft. Worth, Mar. 3, D-W.Va.
_INNER_STOP = re.compile(r"(?<=\bFt)\.|(?<=\b(?:Mar|Jun|Jul))\.\s\d|(?<=\b[A-Z])\.[A-Z][a-z]+\.")
_TITLES = frozenset({"mr.", "mrs.", "ms.", "dr.", "prof.", "vs.", "v.", "e.g.", "i.e."})


@dataclass(frozen=True)
class Document:
    text: str
    tokens: tuple[Token, ...]
    sentence_of: tuple[int, ...]
    closers: frozenset[int]  # positions of the quotes and brackets that close something

    @cached_property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens]

    @cached_property
    def is_prose(self) -> bool:
        """False for tokenized text, whose spaces say nothing about how it was written."""
        marks = [(a, b) for a, b in pairwise(self.tokens) if b.word in (",", ".", "'s")]
        return 2 * sum(a.end < b.start for a, b in marks) <= len(marks)

    def head(self, length: int) -> "Document":
        """The first `length` tokens, with spans into the same text."""
        return Document(self.text, self.tokens[:length], self.sentence_of[:length], self.closers)


def read_document(text: str) -> Document:
    tokens = _with_implied_stops(text, split_tokens(text))
    closers = _find_closers(text, tokens)
    return Document(text, tuple(tokens), _number_sentences(text, tokens, closers), closers)


def _with_implied_stops(text: str, tokens: list[Token]) -> list[Token]:
    """Add the full stop that the corpora have after a heading or a final abbreviation."""
    if "\n" not in text and "\r" not in text and text.islower():
        return tokens
    breaks = _hard_breaks(text)
    completed = []
    for token in tokens:
        completed.append(token)
        if token.word in _LINE_ENDS:
            continue
        ends_abbreviation = (
            token.word.endswith(".")
            and token.word not in _TITLES
            and _OPENS_SENTENCE.match(text, token.end)
        )
        if ends_abbreviation or token.end in breaks:
            completed.append(Token(".", token.end, token.end))
    return completed


def _hard_breaks(text: str) -> set[int]:
    """Where lines end because their author ended them, not because they were wrapped."""
    lines = list(re.finditer(r"\S(?:[^\r\n]*\S)?", text))
    if len(lines) < 2:
        return set()
    width = sorted(len(line[0]) for line in lines)[len(lines) * 3 // 4]
    breaks = set()
    for line, following in pairwise(lines):
        gap = text[line.end() : following.start()]
        blank_line = len(re.findall(r"\r\n|\r|\n", gap)) > 1
        filled = width <= _WIDEST_WRAP and len(line[0]) + len(following[0].split()[0]) > 0.7 * width
        goes_on = following[0][0].islower() or line[0].endswith(",")
        if not goes_on and (blank_line or not filled):
            breaks.add(line.end())
    return breaks


def _find_closers(text: str, tokens: list[Token]) -> frozenset[int]:
    closers = set()
    is_open = dict.fromkeys(QUOTES, False)
    for position, (word, start, end) in enumerate(tokens):
        if word in QUOTES:
            piece = text[start:end]
            touches_left = start > 0 and not text[start - 1].isspace()
            touches_right = text[end : end + 1].isalnum()
            if touches_left and text[start - 1].isdigit() and piece in "'\"":
                closes = True  # feet and inches, too, open nothing
            elif piece in ("``", "`", "“", "‘", "„", "«"):
                closes = False
            elif piece in ("''", "”", "’", "»"):
                closes = True
            elif touches_left or touches_right:
                closes = not touches_right
            else:
                possessive = word == "'" and position > 0 and tokens[position - 1].word[-1] == "s"
                closes = is_open[word] or possessive
            is_open[word] = not closes
        else:
            closes = word in BRACKETS.values()
        if closes:
            closers.add(position)
    return frozenset(closers)


def _number_sentences(text: str, tokens: list[Token], closers: frozenset[int]) -> tuple[int, ...]:
    is_cased = not text.islower()
    numbers = []
    sentence, ended = 0, False
    for position, (word, start, _) in enumerate(tokens):
        if ended and word not in STOPS and position not in closers:
            # In `"Why?" she asked` and `Node.js`, the small letter shows that the sentence goes on.
            last = tokens[position - 1]
            goes_on = is_cased and (
                ((last.word != "." or last.end == start) and text[start].islower())
                or _INNER_STOP.match(text, last.start)
            )
            sentence += not (goes_on or word == ",")
            ended = False
        ended = ended or word in STOPS
        numbers.append(sentence)
    return tuple(numbers)
