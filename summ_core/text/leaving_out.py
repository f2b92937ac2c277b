"""A document without some of its sentences."""

from collections.abc import Sequence
from itertools import groupby

from summ_core.text.document import Document
from summ_core.text.tokens import Token


def places_kept(document: Document, kept: Sequence[bool]) -> list[int]:
    """List the positions of the kept sentences' tokens."""
    return [place for place, number in enumerate(document.sentence_of) if kept[number]]


def keeping(document: Document, kept: Sequence[bool]) -> Document:
    """Return a document of only the `kept` sentences, with their tokens and line breaks."""
    places, old = places_kept(document, kept), document.tokens
    text, gap, end = "", "", old[0].start
    tokens: list[Token] = []
    numbers: list[int] = []
    for number, group in groupby(range(len(old)), document.sentence_of.__getitem__):
        own = [old[place] for place in group]
        before, end = document.text[end : own[0].start], own[-1].end
        gap = max(gap, before, key=lambda x: (x.count("\n"), len(x)))
        if not kept[number]:
            continue
        text += gap if text else ""
        shift, gap = len(text) - own[0].start, ""
        tokens += [Token(word, first + shift, last + shift) for word, first, last in own]
        numbers += [numbers[-1] + 1 if numbers else 0] * len(own)
        text += document.text[own[0].start : end]
    closers = frozenset(new for new, place in enumerate(places) if place in document.closers)
    return Document(text, tuple(tokens), tuple(numbers), closers)
