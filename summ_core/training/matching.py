"""Which of a text's sentences each line of its summary was made from."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from summ_core.metrics.subsequences import common_length
from summ_core.text.document import STOPS
from summ_core.text.tokens import is_word
from summ_core.training.pairs import Pair

_LEAST_OVERLAP = 0.7
_LONGEST_SENTENCE = 60


def sentence_pairs(pair: Pair, with_stops: bool) -> Iterator[Pair]:
    """Pair each summary line with the source sentence that holds most of its words, if any fits.

    These short, cheap pairs are for the warm start, an early stage of training that teaches a model
    without a pointer to reproduce words. A line keeps its final stop only if `with_stops`.
    """
    sentences = [s for s in sentences_of(pair) if len(s) <= _LONGEST_SENTENCE]
    contents = [set(sentence) for sentence in sentences]
    for line in lines_of(pair):
        words = set(filter(is_word, line))
        overlaps = [len(words & content) for content in contents]
        if words and max(overlaps, default=0) >= _LEAST_OVERLAP * len(words):
            summary = line[:-1] if line[-1] in STOPS and not with_stops else line
            yield short_pair(sentences[overlaps.index(max(overlaps))], summary)


def matched_sentences(pair: Pair) -> dict[int, list[str]]:
    """Match each summary line with a sentence, and return the lines by sentence number.

    Each line takes the unmatched sentence with the best ROUGE-L recall (Chen and Bansal 2018).
    """
    sentences, matched = dict(enumerate(sentences_of(pair))), {}
    for line in lines_of(pair)[: len(sentences)]:
        lengths = {number: common_length(line, words) for number, words in sentences.items()}
        best = max(lengths, key=lengths.__getitem__)
        matched[best] = line
        del sentences[best]
    return matched


def short_pair(sentence: list[str], summary: list[str]) -> Pair:
    return Pair(sentence, [0] * len(sentence), summary, [0] * len(summary))


def sentences_of(pair: Pair) -> list[list[str]]:
    return _split(pair.words, pair.sentence_of)


def lines_of(pair: Pair) -> list[list[str]]:
    return _split(pair.summary, pair.summary_line_of)


def _split(words: Sequence[str], numbers: Sequence[int]) -> list[list[str]]:
    groups = groupby(zip(numbers, words, strict=True), key=lambda numbered: numbered[0])
    return [[word for _, word in group] for _, group in groups]
