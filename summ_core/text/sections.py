"""Dividing a long text into parts that a model can read whole."""

import re
from math import ceil

from summ_core.text.document import Document
from summ_core.text.front_matter import story_start

WHOLE_TOKENS = 400  # what the article models read
SECTION_TOKENS = 390  # less, since a part alone may gain a stop or two

_PARAGRAPH_WORTH = 40  # how many tokens off the even share a cut may move, to fall at one of these
_HEADING_WORTH = 120
_HEADING = re.compile(r"[^\r\n]{0,80}[^\s.!?\"”’',;:)] *\r?\n *\r?\n")


def section_spans(document: Document) -> list[tuple[int, int]]:
    """Of like lengths, and cut at a heading, a paragraph or a sentence where there is one."""
    tokens, cuts = document.tokens, [0]
    while (left := len(tokens) - cuts[-1]) > (SECTION_TOKENS if cuts[1:] else WHOLE_TOKENS):
        first = cuts[-1]
        even = first + left / max(2, ceil(left / (0.9 * SECTION_TOKENS)))
        places = range(first + SECTION_TOKENS // 4, first + SECTION_TOKENS + 1)
        cuts.append(
            max((_worth(document, place) - abs(place - even), place) for place in places)[1]
        )
    starts = [0, *(tokens[cut].start for cut in cuts[1:])]
    return list(zip(starts, [*starts[1:], len(document.text)], strict=True))


def _worth(document: Document, place: int) -> float:
    text, numbers, (before, token) = (
        document.text,
        document.sentence_of,
        document.tokens[place - 1 : place + 1],
    )
    if numbers[place] == numbers[place - 1]:
        return -SECTION_TOKENS
    if before.start == before.end:  # an implied stop: a heading belongs to what follows it
        return -_HEADING_WORTH
    if not re.search(r"[\r\n]", text[before.end : token.start]):
        return 0
    opening = text[token.start : token.start + 5000]
    if len(opening[: story_start(opening)].strip().splitlines()) > 1:
        return -SECTION_TOKENS  # the section would lose those lines, as if they were its title
    return _HEADING_WORTH if _HEADING.match(text, token.start) else _PARAGRAPH_WORTH
