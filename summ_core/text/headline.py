"""A headline may be made only by dropping harmless words from a story's claim and any denial."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from summ_core.text.document import Document
from summ_core.text.phrases import harmless, is_left_out
from summ_core.text.qualifiers import caveats

START = -1


class Headlines(NamedTuple):
    """This graph holds the headlines allowed for a story, as paths over its token positions.

    A path lists the positions of a headline's words. It runs from `START`, which is before the
    first token, to an end position that equals the story's number of tokens.
    """

    moves: dict[int, set[int]]  # the positions that may be written after each
    fewest: dict[int, int]  # how many words must still follow each


def sentences_of(words: Sequence[str], sentence_of: Sequence[int]) -> list[list[str]]:
    groups = groupby(zip(sentence_of, words, strict=True), key=lambda x: x[0])
    return [[word for _, word in group] for _, group in groups]


def capitals_of(document: Document) -> list[bool]:
    return [document.text[token.start : token.end][:1].isupper() for token in document.tokens]


def headlines_of(sentences: Sequence[Sequence[str]], capitals: Sequence[bool]) -> Headlines:
    """Build the graph of headlines that can be made by dropping words from the first sentence.

    Any following sentences that deny or limit the first are kept too. `capitals` is true for each
    word that has a capital.
    """
    kept = [0, *(1 + place for place in caveats(sentences[1:]))]
    written, skips, start = set[int](), list[range](), 0
    for number, words in enumerate(sentences):
        if number in kept:
            stop = _stop(words) if number == kept[-1] else None
            places = (i for i in range(len(words)) if i != stop and not is_left_out(words, i))
            written.update(start + place for place in places)
            stretches = harmless(words, capitals[start : start + len(words)])
            skips += (range(start + x.start, start + x.stop) for x in stretches)
        start += len(words)

    onward = {start: {start}}  # what may be written next, once all before a position is settled
    moves, fewest = dict[int, set[int]](), {start: -1}
    for position in reversed(range(START, start)):
        if position in written or position == START:
            moves[position] = onward[position + 1]
            fewest[position] = 1 + min(fewest[x] for x in moves[position])
        ahead = {position} if position in written else onward[position + 1]
        onward[position] = ahead.union(*(onward[x.stop] for x in skips if x.start == position))
    return Headlines(moves, fewest)


def _stop(words: Sequence[str]) -> int | None:
    """Return the index of the sentence's final full stop, which a quote may follow, or None."""
    places = (i for i in range(1, len(words)) if words[i] == "." and i >= len(words) - 2)
    return next(places, None)
