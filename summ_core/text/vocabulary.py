"""The words that a model has embeddings for."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import Self

from pydantic import model_validator

from summ_core.schema import Schema
from summ_core.text.document import Document
from summ_core.text.tokens import UNKNOWN_WORD, fold, is_word, surface

SPECIALS = ("<pad>", UNKNOWN_WORD, "<s>", "</s>")
PAD, UNKNOWN, START, END = range(len(SPECIALS))


class Vocabulary(Schema):
    """This holds the words that a model can read, of which it can generate the first `output_size`.

    The words are in the form that `fold` gives.
    """

    words: tuple[str, ...]
    output_size: int
    spellings: tuple[str, ...] = ()  # how words are written mid-sentence; never a model input

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.words[: len(SPECIALS)] != SPECIALS or len(set(self.words)) < len(self.words):
            raise ValueError("words must be distinct and open with the four special tokens")
        if not len(SPECIALS) < self.output_size <= len(self.words):
            raise ValueError("output_size does not fit the number of words")
        return self

    @cached_property
    def ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    @cached_property
    def spelling_of(self) -> dict[str, str]:
        usual = {spelling.lower(): spelling for spelling in self.spellings}
        # Prose in the past tense has "Falls" only in names; a headline means the verb.
        verbs = {
            word: word for word in usual if word[-1] == "s" and usual.get(word[:-1]) == word[:-1]
        }
        return usual | verbs

    def input_id(self, word: str) -> int:
        return self.ids.get(fold(word), UNKNOWN)

    def output_id(self, word: str) -> int | None:
        """Return the id that generates exactly this word, or None if the model cannot."""
        index = self.ids.get(word)
        return index if index is not None and index < self.output_size else None


def build_vocabulary(
    pairs: Iterable[tuple[list[str], list[str]]],
    size: int,
    output_size: int,
    cased: Iterable[Document] = (),
) -> Vocabulary:
    """Build a vocabulary of at most `size` words from (source, summary) pairs.

    The first `output_size` words, which a model can generate, are the special tokens and the
    commonest summary words. The commonest other words follow. `cased` are documents with their
    capitals, from which each word's usual spelling is learned.
    """
    everywhere: Counter[str] = Counter()
    in_summaries: Counter[str] = Counter()
    for source, summary in pairs:
        everywhere.update(map(fold, source + summary))
        in_summaries.update(map(fold, summary))
    words = dict.fromkeys(SPECIALS)

    def fill(counts: Counter[str], limit: int) -> int:
        for word, _ in counts.most_common():
            if len(words) >= limit:
                break
            words[word] = None
        return len(words)

    outputs = fill(in_summaries, output_size)
    fill(everywhere, size)
    usual = _usual_spellings(cased)
    spellings = tuple(usual[word] for word in words if word in usual)
    return Vocabulary(words=tuple(words), output_size=outputs, spellings=spellings)


def _usual_spellings(documents: Iterable[Document]) -> dict[str, str]:
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        if document.text.islower() or document.text.isupper():
            continue
        for before, token in pairwise(document.tokens):
            spelling = surface(document.text, token)
            if is_word(before.word) and is_word(token.word) and spelling.lower() == token.word:
                seen[token.word][spelling] += 1
    return {word: forms.most_common(1)[0][0] for word, forms in seen.items() if forms.total() > 1}
