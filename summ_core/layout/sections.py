"""Dividing a long text into parts that a model can read whole."""

from math import ceil

from summ_core.layout.tidying import Tidied
from summ_core.text.document import Document
from summ_core.text.tokens import Token

WHOLE_TOKENS = 400  # what the article models read
SECTION_TOKENS = 390  # less, since a part alone may gain a stop or two

_PARAGRAPH_WORTH = 40  # how many tokens off the even share a cut may move, to fall at one of these
_HEADING_WORTH = 120
_LONGEST_TITLE = 25  # tokens


def section_starts(document: Document, tidied: Tidied) -> list[int]:
    """Return the character offset in the original text at which each section starts.

    `document` holds the tokens of `tidied.text`. The starts are evenly spaced, but move to a
    heading, a paragraph or a sentence if one is near.
    """
    tokens, cuts = document.tokens, [0]
    while (left := len(tokens) - cuts[-1]) > (SECTION_TOKENS if cuts[1:] else WHOLE_TOKENS):
        first = cuts[-1]
        even = first + left / max(2, ceil(left / (0.9 * SECTION_TOKENS)))
        places = range(first + SECTION_TOKENS // 4, first + SECTION_TOKENS + 1)
        cuts.append(max((_worth(document, tidied, x) - abs(x - even), x) for x in places)[1])
    starts = [0]
    for _, start, end in (tokens[cut] for cut in cuts[1:]):
        opening = tidied.openings.get(start)
        starts.append(opening.start if opening else tidied.span(start, end)[0])
    return starts


def _worth(document: Document, tidied: Tidied, place: int) -> float:
    numbers, tokens = document.sentence_of, document.tokens
    if numbers[place] == numbers[place - 1]:
        return -SECTION_TOKENS
    opening = tidied.openings.get(tokens[place].start)
    if opening and opening.has_heading:
        return _HEADING_WORTH
    if _is_implied(tokens[place - 1]):  # a line with no stop leads to what follows it
        return -_HEADING_WORTH
    if not opening:
        return 0
    ahead = range(place, min(place + _LONGEST_TITLE, len(tokens)))
    if any(_is_implied(tokens[i]) and numbers[i] == numbers[place] for i in ahead):
        return -SECTION_TOKENS  # a section would lose a line with no stop, as if it were its title
    return _PARAGRAPH_WORTH


def _is_implied(token: Token) -> bool:
    return token.start == token.end
