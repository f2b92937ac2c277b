"""What every summarizer offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, get_args

from summ_core.errors import SummscopeError
from summ_core.explain.trace import Attribution, Method, Trace, WhatIf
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

    def explain(
        self,
        text: str,
        *,
        close_gate: Iterable[int] = (),
        hide: Iterable[int] = (),
        prefix: str | Sequence[int] = (),
        summary: str | Sequence[int] | None = None,
        **settings: Any,
    ) -> Trace:
        """Summarize, and trace how. `settings` are those of `summarize`.

        `close_gate` and `hide` take positions in a trace's `source_tokens`. The model goes on
        from `prefix`, or scores `summary` without searching; each is text or a candidate's actions.
        """
        document = _read(text)
        if isinstance(document, str):
            raise SummscopeError(document)
        search = self._search.changed(**settings)
        search = search.changed(n_best=settings.get("n_best") or search.beam_size)
        changes = {"close_gate": close_gate, "hide": hide, "prefix": prefix, "summary": summary}
        what_if = WhatIf.parse(changes, "Impossible what-if")
        if what_if.prefix and what_if.summary is not None:
            raise SummscopeError("Give a prefix to go on from, or a summary to score; not both.")
        return self._explain(document, search, what_if)

    def replay(self, trace: Trace, candidate: int) -> Trace:
        """The same trace for another of its candidates, without searching again."""
        self._check_trace(trace)
        if not 0 <= candidate < len(trace.candidates):
            raise SummscopeError(f"The trace has candidates 0 to {len(trace.candidates) - 1}.")
        return trace if candidate == trace.candidate else self._replay(trace, candidate)

    def attribute(self, trace: Trace, method: Method, word: int | None = None) -> Attribution:
        """How much each source token matters to the summary, or to its token number `word`.

        `method` is "gate", "integrated-gradients" or "occlusion".
        """
        self._check_trace(trace)
        if method not in get_args(Method):
            raise SummscopeError(f"{method!r} is not one of {', '.join(get_args(Method))}.")
        if word is not None and not 0 <= word < len(trace.summary_tokens):
            raise SummscopeError(f"The summary has tokens 0 to {len(trace.summary_tokens) - 1}.")
        return self._attribute(trace, method, word)

    def _check_trace(self, trace: Trace) -> None:
        if trace.model != self.name:
            raise SummscopeError(f"This trace is from {trace.model}, not from {self.name}.")

    @abstractmethod
    def _summarize(self, documents: Sequence[Document], search: SearchSettings) -> list[Summary]:
        """Each document has at least one word."""

    @abstractmethod
    def _explain(self, document: Document, search: SearchSettings, what_if: WhatIf) -> Trace: ...

    def _replay(self, trace: Trace, candidate: int) -> Trace:
        raise self._has_no_network()

    def _attribute(self, trace: Trace, method: Method, word: int | None) -> Attribution:
        raise self._has_no_network()

    def _has_no_network(self) -> SummscopeError:
        return SummscopeError(f"{self.name} has no network to look into or change; try article.")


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
