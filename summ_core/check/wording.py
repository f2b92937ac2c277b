"""A statement of a text or a summary as terms, and the way back to the user's characters."""

import re
from bisect import bisect_left, bisect_right
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from summ_core.check.result import Span
from summ_core.check.statements import Statement
from summ_core.check.values import Value, values_in
from summ_core.text.english import FUNCTION_WORDS
from summ_core.text.tokens import is_word, split_tokens

_STEM_LETTERS = 5
_LONGEST_QUOTE = 80
_MOST_ALIGNED = 1000  # tokens; only a table's row can have more, and aligning is not linear
_HEADING_MARK = re.compile(r"#{2,6} +|# +(?!\d)")  # "# 5" is the Treebank's £5


class Term(NamedTuple):
    """A term is a word or a whole value, with its start and end in the statement's prose."""

    key: str  # equal for terms that match
    start: int
    end: int
    is_content: bool
    value: Value | None = None


class Wording:
    def __init__(self, original: str, statement: Statement) -> None:
        start, end = statement.span
        written = _HEADING_MARK.match(original, start)
        self.original, self.span = original, (written.end() if written else start, end)
        mark = _HEADING_MARK.match(statement.prose)
        self.prose = statement.prose[mark.end() :] if mark else statement.prose
        self.tokens = split_tokens(self.prose)
        self.values = values_in(self.prose)
        taken = {place for value in self.values for place in range(value.start, value.end)}
        terms = [Term(value.key, value.start, value.end, True, value) for value in self.values]
        for word, start, end in self.tokens:
            if start not in taken and is_word(word):
                terms.append(Term(stem(word), start, end, _is_content(word)))
        self.terms = sorted(terms, key=lambda term: term.start)
        self.keys: dict[str, list[int]] = {}  # the terms that have each
        for place, term in enumerate(self.terms):
            self.keys.setdefault(term.key, []).append(place)

    def quote(self, start: int, end: int) -> str:
        words = self.prose[start:end].encode(errors="replace").decode()
        return f"“{words if len(words) <= _LONGEST_QUOTE else words[:_LONGEST_QUOTE] + '…'}”"

    def place(self, start: int, end: int) -> Span:
        """Map a span of the cleaned prose to its span in the original string, which has the markup.

        If none of its tokens is found there, the result is the whole statement's span, `self.span`.
        """
        first = bisect_right(self.tokens, start, key=lambda token: token.end)
        last = bisect_left(self.tokens, end, key=lambda token: token.start)
        spans = [span for span in self._places[first:last] if span]
        return (spans[0][0], spans[-1][1]) if spans else self.span

    def is_written(self, term: Term) -> bool:
        """Tell whether `term` is in the original string, unlike a column name added to a row."""
        first = bisect_right(self.tokens, term.start, key=lambda token: token.end)
        return self._places[first] is not None

    @cached_property
    def _places(self) -> list[Span | None]:
        """List each prose token's span in the original string, or None where it cannot be found.

        The two may differ, since the original can have markup.
        """
        offset, written = self.span[0], split_tokens(self.original[slice(*self.span)])
        spans = [(offset + token.start, offset + token.end) for token in written]
        ours, theirs = ([token.word for token in tokens] for tokens in (self.tokens, written))
        places: list[Span | None] = []
        if ours == theirs:
            return [*spans]
        if len(ours) > _MOST_ALIGNED:
            return [None] * len(ours)
        for change, a, b, c, d in SequenceMatcher(None, ours, theirs).get_opcodes():
            if change == "equal":
                places += spans[c:d]
            else:
                is_respelt = any(map(is_word, theirs[c:d]))
                places += [(spans[c][0], spans[d - 1][1]) if is_respelt else None] * (b - a)
        return places


def stem(word: str) -> str:
    return word.replace(".", "").removesuffix("s")[:_STEM_LETTERS] or word


def _is_content(word: str) -> bool:
    return word not in FUNCTION_WORDS and "'" not in word[:2]
