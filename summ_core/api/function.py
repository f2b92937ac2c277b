"""Summarizers that have no network: lead-3, and a plugin's function."""

import time
from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Sequence

from summ_core.api.summarizer import Summarizer
from summ_core.check.verifying import verifier
from summ_core.errors import SummscopeError
from summ_core.explain.fields import source_fields, summary_fields, traced
from summ_core.explain.trace import Progress, Trace, WhatIf
from summ_core.search.settings import SearchSettings
from summ_core.summary.prose import Choice, write_prose
from summ_core.summary.repair import with_quotations, without_gaps
from summ_core.summary.result import Candidate, Summary
from summ_core.summary.verbatim import words_as_written
from summ_core.text.document import Document

LEAD_NAME = "lead-3"
_SENTENCES = 3


class _WithoutNetwork(Summarizer):
    """This is the base class of summarizers with no neural network, such as lead-3.

    They do not search, so `verify` is the only setting that changes anything. If `explain` is given
    a summary, the trace holds it unchanged.
    """

    def __init__(self, name: str) -> None:
        super().__init__(name, SearchSettings())

    @abstractmethod
    def _write(self, document: Document, search: SearchSettings) -> tuple[Candidate, Document]:
        """Return the summary, and the part of the document that it was made from."""

    def _summarize(self, documents: Sequence[Document], search: SearchSettings) -> list[Summary]:
        return [self._summary(document, search) for document in documents]

    def _summary(self, document: Document, search: SearchSettings) -> Summary:
        count, length = len(document.tokens), len(document.text)
        try:
            candidate, _ = self._write(document, search)
        except SummscopeError as error:
            return Summary(self.name, (), count, count, length, error=str(error))
        return Summary(self.name, (candidate,), count, count, length)

    def _explain(
        self, document: Document, search: SearchSettings, what_if: WhatIf, progress: Progress
    ) -> Trace:
        if what_if != WhatIf(summary=what_if.given_text or None):
            raise self._has_no_network()
        started = time.perf_counter()
        given = what_if.given_text
        if given:
            candidate, part = Candidate(words_as_written(given)), document
        else:
            candidate, part = self._write(document, search)
        as_written = {"summary": given.strip() or candidate.text}  # a list's lines end sentences
        return Trace(
            model=self.name,
            search=search,
            what_if=what_if,
            seconds=time.perf_counter() - started,
            candidates=[traced(candidate).model_copy(update=as_written)],
            repairs=candidate.repairs,
            **source_fields(part),
            **summary_fields(candidate, document) | as_written,
        )


class Lead(_WithoutNetwork):
    """This baseline takes the first three sentences as the summary, as is standard for news."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.made_from = LEAD_NAME

    def _write(self, document: Document, search: SearchSettings) -> tuple[Candidate, Document]:
        part = document.head(bisect_left(document.sentence_of, _SENTENCES))
        choices = [Choice(word, position, "copied") for position, word in enumerate(part.words)]
        return Candidate(write_prose(choices, document, {})), part


class FunctionSummarizer(_WithoutNetwork):
    def __init__(self, name: str, function: Callable[[str], str]) -> None:
        super().__init__(name)
        self._function = function

    def _write(self, document: Document, search: SearchSettings) -> tuple[Candidate, Document]:
        doubts = verifier(document.text) if search.verify else None  # it may refuse, so it is first
        try:
            text = self._function(document.text)
        except (Exception, SystemExit) as error:  # the user's code may raise anything
            raise SummscopeError(f"The summarizer {self.name} failed: {error!r}.") from error
        if not isinstance(text, str):
            raise SummscopeError(f"The summarizer {self.name} gave {type(text).__name__}, not str.")
        if not doubts:
            return Candidate(words_as_written(text)), document
        text, repairs = without_gaps(*with_quotations(text, doubts(text)), doubts)
        return Candidate(words_as_written(text), repairs=repairs), document
