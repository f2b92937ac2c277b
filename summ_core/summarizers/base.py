"""What every summarizer offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from summ_core.errors import SummscopeError
from summ_core.search.settings import SearchSettings
from summ_core.summary import Summary
from summ_core.text.document import Document, read_document
from summ_core.text.tokens import is_word


class Summarizer(ABC):
    """Get one from `summ_core.load`. Threads may share it."""

    def __init__(self, name: str, search: SearchSettings) -> None:
        self.name = name
        self._search = search

    def summarize(self, text: str, **settings: Any) -> Summary:
        """Summarize raw or tokenized text.

        `settings` change the model's own: beam_size, n_best, min_length, max_length,
        length_penalty, block_ngrams, unknown and whole_sentences.
        """
        (summary,) = self.summarize_many([text], **settings)
        if summary.error:
            raise SummscopeError(summary.error)
        return summary

    def summarize_many(self, texts: Iterable[str], **settings: Any) -> list[Summary]:
        """One result for each text, in order. A text with no summary has an `error` instead."""
        if isinstance(texts, str):
            raise SummscopeError("summarize_many takes a list of texts; use summarize for one.")
        search = self._search.changed(**settings)
        readings = [_read(text) for text in texts]
        documents = [reading for reading in readings if isinstance(reading, Document)]
        summaries = iter(self._summarize(documents, search))
        return [
            next(summaries) if isinstance(reading, Document) else Summary(self.name, error=reading)
            for reading in readings
        ]

    @abstractmethod
    def _summarize(self, documents: Sequence[Document], search: SearchSettings) -> list[Summary]:
        """Each document has at least one word."""


def _read(text: object) -> Document | str:
    """The document, or why there is none."""
    if not isinstance(text, str):
        return f"The text must be a string, not {type(text).__name__}."
    if not text.strip():
        return "The text is empty: there is nothing to summarize."
    document = read_document(text)
    if not any(is_word(word) and word.strip("#") for word in document.words):
        return "The text has no words: there is nothing to summarize."
    return document
