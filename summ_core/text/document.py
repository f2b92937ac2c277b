"""A text as tokens grouped into sentences."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from summ_core.text import corpus_rules
from summ_core.text.lines import paragraph_ends
from summ_core.text.sentence_splitting import split_sentences
from summ_core.text.tokens import BRACKETS, QUOTES, STOPS, Token, keep_whole, split_tokens

__all__ = [
    "BRACKETS",
    "QUOTES",
    "STOPS",
    "Document",
    "is_tokenized",
    "read_as_corpus",
    "read_document",
]

_CHARACTERS_JUDGED = 10_000
_CAPITAL = re.compile(r"(?!UNK\b)\b[A-Z]")
_SPACED_MARK = re.compile(r"""[\w#)"'-] (?:[,;:]|\.(?! \.)|'s)(?:\s|\Z)""")
# Not the stop of an abbreviation, which tokenized text also leaves on its word.
_ATTACHED_MARK = re.compile(r"[a-z]{2},\s|[a-z]{6}\.(?:\s|\Z)| [a-z]{2,5}\.\s+[A-Z]")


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
        """Tell whether the text is prose, and not tokenized with spaces before punctuation.

        The spaces of tokenized text say nothing about how it was written.
        """
        marks = [(a, b) for a, b in pairwise(self.tokens) if b.word in (",", ".", "'s")]
        marks = [(a, b) for a, b in marks if a.word != "."]  # as in a spaced ellipsis
        return 2 * sum(a.end < b.start for a, b in marks) <= len(marks)

    def head(self, length: int) -> "Document":
        """Return a document of the first `length` tokens, with spans into the same text."""
        return Document(self.text, self.tokens[:length], self.sentence_of[:length], self.closers)


def read_document(text: str, breaks: Collection[int] | None = None) -> Document:
    """Split a text into tokens and sentences.

    `breaks` are the offsets where its paragraphs end. By default they are guessed from its lines.
    """
    if is_tokenized(text):
        return read_as_corpus(text)
    tokens = keep_whole(text, split_tokens(text))
    breaks = paragraph_ends(text) if breaks is None else breaks
    closers = _find_closers(text, tokens, is_prose=True)
    tokens, numbers = split_sentences(text, tokens, closers, breaks)
    closers = _find_closers(text, tokens, is_prose=True)  # implied stops have moved them
    return Document(text, tuple(tokens), tuple(numbers), closers)


def read_as_corpus(text: str) -> Document:
    """Split a text into tokens and sentences by the fixed rules for corpora.

    Stored scores, traces and training state depend on these rules.
    """
    tokens = corpus_rules.with_implied_stops(text, split_tokens(text))
    closers = _find_closers(text, tokens, is_prose=False)
    numbers = corpus_rules.number_sentences(text, tokens, closers)
    return Document(text, tuple(tokens), numbers, closers)


def is_tokenized(text: str) -> bool:
    """Tell whether a text has spaces before its punctuation, or no punctuation and no capitals."""
    opening = text[:_CHARACTERS_JUDGED]
    spaced, attached = len(_SPACED_MARK.findall(opening)), len(_ATTACHED_MARK.findall(opening))
    is_bare = not attached and opening.isascii() and not _CAPITAL.search(opening)
    return spaced > attached or is_bare


def _find_closers(text: str, tokens: list[Token], is_prose: bool) -> frozenset[int]:
    closers = set()
    is_open = dict.fromkeys(QUOTES, False)
    for position, (word, start, end) in enumerate(tokens):
        if word in QUOTES:
            piece = text[start:end]
            touches_left = start > 0 and not text[start - 1].isspace()
            touches_right = text[end : end + 1].isalnum()
            if touches_left and text[start - 1].isdigit() and piece in "'\"":
                closes = True  # feet and inches, too, open nothing
            elif is_prose and word == '"' and touches_left != touches_right:
                # Its place outweighs its shape, as in ''this'', ”this” and „this“.
                closes = touches_left and (is_open[word] or piece not in ("``", "“", "„", "«"))
            elif piece in ("``", "`", "“", "‘", "„", "«"):
                closes = False
            elif piece in ("”", "’", "»") or (piece == "''" and not is_prose):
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
