"""A served model as a Summarizer."""

import time
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Self

from summ_core.api.identity import digest
from summ_core.api.served.address import name_on_server, named_server
from summ_core.api.served.asking_again import verified
from summ_core.api.served.chat import Chat, Listener, Message
from summ_core.api.served.failures import NoReply
from summ_core.api.summarizer import Summarizer
from summ_core.check.verifying import verifier
from summ_core.checkpoint.pretrained import CHAT_PROMPT
from summ_core.errors import SummscopeError
from summ_core.explain.fields import source_fields, summary_fields, traced
from summ_core.explain.trace import ABLATIONS, Progress, Trace, WhatIf
from summ_core.search.settings import MAX_LENGTH, TEXT_MARK, SearchSettings
from summ_core.summary.result import Candidate, Summary
from summ_core.summary.verbatim import words_as_written
from summ_core.text.document import Document

if TYPE_CHECKING:  # it loads numpy
    from summ_core.explain.contextcite import Scorer

SEARCH = SearchSettings(beam_size=1, max_length=MAX_LENGTH, prompt=CHAT_PROMPT)

_HONOURED = ("prompt", "max_length", "top_p", "seed", "verify")


class ServedSummarizer(Summarizer):
    def __init__(self, name: str) -> None:
        super().__init__(name, SEARCH)
        model, server = name_on_server(name), named_server()
        self.server, self.made_from = server.place, digest(server.url, model)
        self._chat = Chat(server, model)
        self._hear: Listener = lambda text: None

    def streaming_to(self, listener: Listener) -> Self:
        other = copy(self)
        other._hear = listener
        return other

    def count_calls(self, trace: Trace, *, ablations: int = ABLATIONS) -> int:
        """Count ContextCite's calls: one per ablation, and one to test for log-probabilities."""
        return super().count_calls(trace, ablations=ablations) + 1

    def _scorer(self, part: Document, trace: Trace) -> "Scorer":
        """Make ContextCite's scorer, which uses the server's log-probabilities if it gives any.

        Otherwise the scorer summarizes `part` again with sentences left out. It does so without
        `verify`, whose extra calls could not be counted beforehand.
        """
        from summ_core.api.served.rating import rating_scorer

        rating = rating_scorer(self._chat, partial(_asking, trace.search), part, trace)
        unverified = trace.model_copy(update={"search": trace.search.changed(verify=False)})
        return rating or super()._scorer(part, unverified)

    def _summarize(self, documents: Sequence[Document], search: SearchSettings) -> list[Summary]:
        return [self._summary(document, search) for document in documents]

    def _summary(self, document: Document, search: SearchSettings) -> Summary:
        count = len(document.tokens)
        summary = Summary(self.name, (), count, count, len(document.text))
        try:
            candidate, notes = self._write(document, search)
        except NoReply as error:
            return replace(summary, error=str(error), failure=error.failure)
        except SummscopeError as error:
            return replace(summary, error=str(error))
        return replace(summary, candidates=(candidate,), notes=notes)

    def _explain(
        self, document: Document, search: SearchSettings, what_if: WhatIf, progress: Progress
    ) -> Trace:
        if what_if != WhatIf():
            raise self._has_no_network()
        started = time.perf_counter()
        candidate, notes = self._write(document, search)
        return Trace(
            model=self.name,
            search=search,
            notes=notes,
            seconds=time.perf_counter() - started,
            candidates=[traced(candidate)],
            repairs=candidate.repairs,
            **source_fields(document),
            **summary_fields(candidate, document),
        )

    def _write(
        self, document: Document, search: SearchSettings
    ) -> tuple[Candidate, tuple[str, ...]]:
        def ask_again(messages: Sequence[Message]) -> str:
            return self._chat.ask(messages, search, lambda text: None).text

        doubts = verifier(document.text) if search.verify else None  # it may refuse, so it is first
        asked = _asking(search, document.text)
        text, is_cut = self._chat.ask([asked], search, self._hear)
        notes = self._notes(search, is_cut)
        if not doubts:
            return Candidate(words_as_written(text), cut=is_cut, written=text), notes
        text, repairs, more = verified(asked, text, doubts, ask_again, self._hear)
        candidate = Candidate(words_as_written(text), cut=is_cut, repairs=repairs, written=text)
        return candidate, notes + more

    def _notes(self, search: SearchSettings, is_cut: bool) -> tuple[str, ...]:
        own, notes = SEARCH.model_dump(), []
        if is_cut:
            notes.append(
                f"The reply was cut off at the maximum length, {search.max_length} tokens."
            )
        if unused := [x for x, value in search if value != own[x] and x not in _HONOURED]:
            notes.append(f"A server does its own search, so it was not given {', '.join(unused)}.")
        if refused := sorted(self._chat.refused - {"stream_options"}):
            notes.append(f"This model takes no {' or '.join(refused)}, so its replies may vary.")
        return tuple(notes)

    def _has_no_network(self) -> SummscopeError:
        return SummscopeError(
            f"{self.name} is behind a server, so its network cannot be looked into or changed. "
            "The method contextcite needs no network."
        )


def _asking(search: SearchSettings, text: str) -> Message:
    """Build the user message that asks for a summary, by putting `text` into the prompt.

    Unpaired surrogates, which cannot be sent, are replaced.
    """
    prompt = search.prompt or ""
    if TEXT_MARK not in prompt:
        prompt = f"{prompt.rstrip()}\n\n{TEXT_MARK}".lstrip()
    content = prompt.replace(TEXT_MARK, text).encode(errors="replace").decode()
    return {"role": "user", "content": content}
