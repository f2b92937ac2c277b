"""The text-summary pairs of a recipe, and the vocabulary that they give."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from summ_core.checkpoint.records import Task
from summ_core.data.cleaning import strip_page_furniture
from summ_core.data.corpus import Example, find_files, read_corpus
from summ_core.errors import SummscopeError
from summ_core.text.document import QUOTES, STOPS, Document, read_document
from summ_core.text.vocabulary import Vocabulary, build_vocabulary
from summ_core.training.recipe import Recipe

_HAS_WORD = re.compile(r"[^\W_]")


class Pair(NamedTuple):
    """Kept as text, which is smaller than its tokens, and tokenized when a batch needs it."""

    text: str
    summary: str

    def document(self, max_tokens: int) -> Document:
        # Every piece between spaces is at least one token, so the rest need not be tokenized.
        *kept, rest = self.text.split(" ", max_tokens + 1)
        text = self.text if len(kept) <= max_tokens or "" in kept else self.text[: -len(rest) - 1]
        return read_document(text).head(max_tokens)

    def summary_words(self, task: Task) -> list[str]:
        """An article's summary ends each line with a stop; a headline has none."""
        words: list[str] = []
        for line in self.summary.splitlines():
            words += read_document(line).words
            if task == "article" and words and words[-1] not in STOPS | QUOTES:
                words.append(".")
        return words[:-1] if task == "headline" and words[-1] == "." else words


@dataclass(frozen=True)
class TrainingData:
    train: list[Pair]
    validation: list[Example]
    empty_pairs: int

    def fingerprint(self) -> str:
        digest = sha256()
        for text, summary in self.train:
            digest.update(f"{text}\0{summary}\0".encode(errors="replace"))
        return digest.hexdigest()


def load_training_data(recipe: Recipe, folder: Path) -> TrainingData:
    clean = strip_page_furniture if recipe.data.strip_page_furniture else str
    validation = [
        example
        for example in _examples(folder, recipe.data.validation)
        if _is_whole(Pair(example.text, example.references[0]))
    ]
    pairs = [
        Pair(clean(example.text), reference)
        for example in _examples(folder, recipe.data.train)
        for reference in example.references
    ]
    train = list(filter(_is_whole, pairs))
    for name, kept in (("training", train), ("validation", validation)):
        if not kept:
            raise SummscopeError(f"Every {name} pair has an empty text or an empty summary.")
    validation = validation[: recipe.training.validation_examples]
    return TrainingData(train, validation, len(pairs) - len(train))


def vocabulary_for(recipe: Recipe, pairs: Sequence[Pair], folder: Path) -> Vocabulary:
    data = recipe.data
    sample = pairs[:: max(1, len(pairs) // (data.vocabulary_pairs or len(pairs)))]
    counted = (
        (pair.document(recipe.reading.max_tokens).words, pair.summary_words(recipe.task))
        for pair in sample
    )
    texts = _examples(folder, data.spellings) if data.spellings else sample[:5000]
    cased = (read_document(each.text) for each in texts if not each.text.islower())
    return build_vocabulary(counted, data.vocabulary_size, data.output_size, cased)


def _examples(folder: Path, patterns: Sequence[str]) -> list[Example]:
    return [example for file in find_files(folder, patterns) for example in read_corpus(file)]


def _is_whole(pair: Pair) -> bool:
    return all(map(_HAS_WORD.search, pair))
