"""Short, cheap pairs that teach a model without a pointer to reproduce words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from summ_core.text.document import STOPS
from summ_core.text.tokens import is_word
from summ_core.training.pairs import Pair

_LEAST_OVERLAP = 0.7
_LONGEST_SENTENCE = 60


def sentence_pairs(pair: Pair, with_stops: bool) -> Iterator[Pair]:
    """Each line of a summary, with the sentence of the text that holds most of its words."""
    sentences = [s for s in _split(pair.words, pair.sentence_of) if len(s) <= _LONGEST_SENTENCE]
    contents = [set(sentence) for sentence in sentences]
    for line in _split(pair.summary, pair.summary_line_of):
        words = set(filter(is_word, line))
        overlaps = [len(words & content) for content in contents]
        if words and max(overlaps, default=0) >= _LEAST_OVERLAP * len(words):
            sentence = sentences[overlaps.index(max(overlaps))]
            summary = line[:-1] if line[-1] in STOPS and not with_stops else line
            yield Pair(sentence, [0] * len(sentence), summary, [0] * len(summary))


def _split(words: Sequence[str], numbers: Sequence[int]) -> list[list[str]]:
    groups = groupby(zip(numbers, words, strict=True), key=lambda numbered: numbered[0])
    return [[word for _, word in group] for _, group in groups]
