"""Training pairs that have labels on their sentences."""

import json
from collections.abc import Iterable
from pathlib import Path

from summ_core.errors import SummscopeError
from summ_core.io.cleaning import strip_page_furniture
from summ_core.io.corpus import Example
from summ_core.io.files import read_text
from summ_core.text.document import STOPS, read_as_corpus
from summ_core.training.pairs import Pair, tokenize_pair
from summ_core.training.sentence_labels import SentenceLabels


def read_labels(files: Iterable[Path]) -> dict[str, SentenceLabels]:
    """Read files of sentence labels, and return the labels by their texts' ids."""
    found = (
        _parsed(line, f"The labels in {file}, line {number}, are impossible")
        for file in files
        for number, line in enumerate(read_text(file).splitlines(), 1)
        if line.strip()
    )
    return {labels.id: labels for labels in found}


def _parsed(line: str, failure: str) -> SentenceLabels:
    try:
        values = json.loads(line)
    except (ValueError, RecursionError):
        raise SummscopeError(f"{failure}: the line is not JSON.") from None
    return SentenceLabels.parse(values, failure)


def labelled_pair(example: Example, labels: SentenceLabels, max_tokens: int) -> Pair:
    """Make a training pair whose source is the example's sentences at `labels.spans`."""
    page = strip_page_furniture(example.text)
    words: list[str] = []
    numbers: list[int] = []
    for number, (start, end) in enumerate(labels.spans):
        if end > len(page) or not page[start:end].strip():
            raise SummscopeError(f"The labels of text {labels.id} name a sentence that it lacks.")
        words += read_as_corpus(page[start:end]).words
        if STOPS.isdisjoint(words[-3:]) and end < len(page.rstrip()):
            words.append(".")  # as a model reads a line that has no stop of its own
        numbers += [number] * (len(words) - len(numbers))
    pair = tokenize_pair(page, example.references[0], "article", 1)
    return pair._replace(words=words, sentence_of=numbers, labels=labels).head(max_tokens)
