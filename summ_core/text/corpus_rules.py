"""These fixed rules split text into sentences as the training corpora do.

Tokenized text and all training data are read by these rules, so they never change: stored scores
repeat, and a stopped run finds the data that it was started on.
"""

import re
from itertools import pairwise

from summ_core.text.tokens import QUOTES, STOPS, Token

_LINE_ENDS = STOPS | QUOTES | {")", "..."}
_WIDEST_WRAP = 130
_OPENS_SENTENCE = re.compile(
    r"""\s+["“‘']?(?:The|This|That|These|There|He|She|It|They|We|His|Her|Their|But|However|"""
    r"""In|On|At|As|If|When|After|An|A)\b(?![.-])"""
)
# Abbreviations whose stop is a token of its own: Ft. Worth, Mar. 3, D-W.Va.
INNER_STOP = re.compile(r"(?<=\bFt)\.|(?<=\b(?:Mar|Jun|Jul))\.\s\d|(?<=\b[A-Z])\.[A-Z][a-z]+\.")
_TITLES = frozenset({"mr.", "mrs.", "ms.", "dr.", "prof.", "vs.", "v.", "e.g.", "i.e."})


def with_implied_stops(text: str, tokens: list[Token]) -> list[Token]:
    """Return the tokens with a "." added after each heading or sentence-final abbreviation.

    The training corpora have a full stop in those places.
    """
    if "\n" not in text and "\r" not in text and text.islower():
        return tokens
    breaks = _hard_breaks(text)
    completed = []
    for token in tokens:
        completed.append(token)
        if token.word in _LINE_ENDS:
            continue
        if ends_on_abbreviation(text, token) or token.end in breaks:
            completed.append(Token(".", token.end, token.end))
    return completed


def ends_on_abbreviation(text: str, token: Token) -> bool:
    is_abbreviation = token.word.endswith(".") and token.word not in _TITLES
    return is_abbreviation and bool(_OPENS_SENTENCE.match(text, token.end))


def _hard_breaks(text: str) -> set[int]:
    """Return the end offsets of the lines that the author ended, and that do not merely wrap."""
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


def number_sentences(text: str, tokens: list[Token], closers: frozenset[int]) -> tuple[int, ...]:
    is_cased = not text.islower()
    numbers = []
    sentence, ended = 0, False
    for position, (word, start, _) in enumerate(tokens):
        if ended and word not in STOPS and position not in closers:
            # In `"Why?" she asked` and `Node.js`, the small letter shows that the sentence goes on.
            last = tokens[position - 1]
            goes_on = is_cased and (
                ((last.word != "." or last.end == start) and text[start].islower())
                or INNER_STOP.match(text, last.start)
            )
            if not goes_on and word != ",":
                sentence += 1
            ended = False
        ended = ended or word in STOPS
        numbers.append(sentence)
    return tuple(numbers)
