"""A text's sentences are prepared as the parts of an extractive summary."""

from bisect import bisect_left
from collections.abc import Collection
from functools import cached_property
from itertools import pairwise

from summ_core.text.document import Document
from summ_core.text.qualifiers import caveats, frames
from summ_core.text.speakers import speakers_of

_LOOKAHEAD = 6  # sentences, which is past the reach of any denial


class Extracts:
    """This class gives each sentence's length, and the context that an extract must keep with it.

    That context is a speaker's label, and any sentences that deny or qualify it. Sentences are
    numbered from 0, and positions are those of the document's tokens.
    """

    def __init__(self, document: Document) -> None:
        numbers = document.sentence_of
        starts = [bisect_left(numbers, n) for n in range(numbers[-1] + 2)]
        self.document = document
        self.sentences = [range(start, end) for start, end in pairwise(starts)]
        self.words = [tuple(document.words[x.start : x.stop]) for x in self.sentences]
        self.speakers = speakers_of(document)

    def positions(self, chosen: Collection[int]) -> list[tuple[int, int]]:
        """List (token position, sentence number) for each token of the `chosen` sentences.

        A speaker's label comes once, before the first chosen sentence of that speaker's turn.
        """
        found: dict[int, int] = {}
        for number in sorted(chosen):
            label = self.speakers.get(number, range(0))
            # A label that is there already has had no other speaker since.
            for position in (*label, *self.sentences[number]):
                found.setdefault(position, number)
        return list(found.items())

    def token_count(self, number: int) -> int:
        return len(self.sentences[number]) + len(self.speakers.get(number, ()))

    def word_count(self, number: int) -> int:
        """Count the space-separated words of sentence `number`, with its speaker's label."""
        tokens, count = self.document.tokens, 0
        for run in filter(None, (self.sentences[number], self.speakers.get(number))):
            count += len(self.document.text[tokens[run[0]].start : tokens[run[-1]].end].split())
        return count

    @cached_property
    def companions(self) -> list[tuple[int, ...]]:
        """For each sentence, list the sentences that deny it, limit it or call it a mere claim."""
        found = []
        for number in range(len(self.words)):
            following = self.words[number + 1 : number + 1 + _LOOKAHEAD]
            before = [number - 1] if number and frames(self.words[number - 1]) else []
            found.append((*before, *(number + 1 + place for place in caveats(following))))
        return found
