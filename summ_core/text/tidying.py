"""Undoing what layout did to a text, while remembering where each character came from."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cache

from summ_core.text.english import common_words
from summ_core.text.front_matter import story_start

_SAME_LENGTH = {
    **dict.fromkeys(map(ord, "\u00a0\u1680\u202f\u205f\u3000"), " "),
    **dict.fromkeys(range(0x2000, 0x200B), " "),
    **dict.fromkeys(map(ord, "\v\f\x85\u2028\u2029"), "\n"),
}
_SURROGATE = re.compile("[\ud800-\udfff]")
_BREAK = r"[ \t]*(?:\r\n|\r|\n)[ \t]*"
_LAYOUT = re.compile(
    rf"""
      (?P<hyphen>(?<=[\w\u0300-\u036f])[-\u2010\u2011]{_BREAK}(?=\w))
    | (?P<ligature>[\ufb00-\ufb06])
    | \u00ad{_BREAK} | [\u00ad\u200b\u200e\u200f\u2060\ufeff]+
    """,
    re.VERBOSE,
)
_LETTERS = re.compile(r"[^\W\d_]*")
_LONGEST_PART = 40


@dataclass(frozen=True)
class Tidied:
    original: str
    text: str
    skips_front_matter: bool
    # Each change: where it starts and ends in `text`, and in `original`.
    changes: list[tuple[int, int, int, int]]

    def span(self, start: int, end: int) -> tuple[int, int]:
        """From `text` to `original`."""
        last = self.end(end)
        index = bisect_right(self.changes, start, key=lambda change: change[0]) - 1
        _, stop, before, after = self.changes[index]
        return min(before if start < stop else after + start - stop, last), last

    def end(self, end: int) -> int:
        index = max(0, bisect_left(self.changes, end, key=lambda change: change[0]) - 1)
        _, stop, _, after = self.changes[index]
        return after + max(0, end - stop)


def tidy(original: str) -> Tidied:
    """Odd spaces, ligatures and words split across lines become plain. A title or byline goes."""
    original = _SURROGATE.sub("\ufffd", original)  # half a character could never be saved
    whole = original.translate(_SAME_LENGTH)
    done = story_start(whole)
    pieces, changes, length = [], [(0, 0, 0, done)], 0

    @cache
    def own_words() -> frozenset[str]:
        words = re.findall(r"\w+(?:-\w+)*", unicodedata.normalize("NFKC", whole).lower())
        return frozenset(words).union(*(word.split("-") for word in words if "-" in word))

    for match in _LAYOUT.finditer(whole, done):
        plain, start = "", match.start()
        if match.lastgroup == "ligature":
            plain = unicodedata.normalize("NFKC", match[0])
        elif match.lastgroup == "hyphen" and _is_compound(whole, match, own_words()):
            start += 1  # only the line break goes
        pieces += [whole[done:start], plain]
        length += start - done + len(plain)
        changes.append((length - len(plain), length, start, match.end()))
        done = match.end()
    return Tidied(original, "".join(pieces) + whole[done:], changes[0][3] > 0, changes)


def _is_compound(text: str, hyphen: re.Match[str], own_words: frozenset[str]) -> bool:
    """Whether a hyphen at the end of a line belongs to its word, as in well-known."""
    before = text[max(0, hyphen.start() - _LONGEST_PART) : hyphen.start()]
    left = _letters(before[::-1])[::-1]
    right = _letters(text[hyphen.end() : hyphen.end() + _LONGEST_PART])
    if not (left and right) or (right[0].isupper() and not left.isupper()):
        return True
    left, right = (unicodedata.normalize("NFKC", part).lower() for part in (left, right))
    if left + right in own_words or f"{left}-{right}" in own_words:
        return left + right not in own_words
    known = common_words()
    return left + right not in known and left in known and right in known and len(right) > 3


def _letters(text: str) -> str:
    match = _LETTERS.match(text)
    return match[0] if match else ""
