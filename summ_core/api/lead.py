"""The baseline that every news summarizer is measured against."""

import time
from bisect import bisect_left
from collections.abc import Sequence

from summ_core.api.summarizer import Summarizer
from summ_core.explain.fields import source_fields, summary_fields, traced
from summ_core.explain.trace import Trace, WhatIf
from summ_core.search.settings import SearchSettings
from summ_core.text.document import Document
from summ_core.text.prose import Choice, write_prose
from summ_core.text.summary import Candidate, Summary

LEAD_NAME = "lead-3"
_SENTENCES = 3


class Lead(Summarizer):
    """The first three sentences. It does not search, so search settings change nothing."""

    def __init__(self) -> None:
        super().__init__(LEAD_NAME, SearchSettings())

    def _summarize(self, documents: Sequence[Document], search: SearchSettings) -> list[Summary]:
        return [self._lead(document) for document in documents]

    def _explain(self, document: Document, search: SearchSettings, what_if: WhatIf) -> Trace:
        if what_if != WhatIf():
            raise self._has_no_network()
        started = time.perf_counter()
        (candidate,) = self._lead(document).candidates
        return Trace(
            model=self.name,
            search=search,
            seconds=time.perf_counter() - started,
            candidates=[traced(candidate)],
            **source_fields(document.head(len(candidate.words))),
            **summary_fields(candidate, document),
        )

    def _lead(self, document: Document) -> Summary:
        words = document.words[: bisect_left(document.sentence_of, _SENTENCES)]
        choices = [Choice(word, position, "copied") for position, word in enumerate(words)]
        candidate = Candidate(write_prose(choices, document, {}))
        total = len(document.tokens)
        return Summary(self.name, (candidate,), total, total, len(document.text))
