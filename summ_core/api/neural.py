"""A trained model as a Summarizer."""

from collections.abc import Sequence

import torch

from summ_core.api.summarizer import Summarizer
from summ_core.check.verifying import SEARCH_BARS, verifier
from summ_core.engine.engine import Engine, notes_on
from summ_core.engine.verifying import VerifiedSearch
from summ_core.errors import SummscopeError
from summ_core.explain.ablation import logit_scorer
from summ_core.explain.attention_heads import Heads, heads_of
from summ_core.explain.contextcite import Scorer
from summ_core.explain.trace import Attribution, Method, Progress, Trace, WhatIf
from summ_core.search.settings import SearchSettings
from summ_core.summary.result import Candidate, Summary
from summ_core.text.document import Document
from summ_core.text.part_to_read import characters_read, characters_skipped

_HYPOTHESES_AT_ONCE = 64


class NeuralSummarizer(Summarizer):
    def __init__(self, name: str, engine: Engine, search: SearchSettings) -> None:
        super().__init__(name, search)
        self._engine = engine

    def _summarize(self, documents: Sequence[Document], search: SearchSettings) -> list[Summary]:
        engine, search = self._engine.set_up_for(search)
        parts = [engine.codec.part_of(document) for document in documents]
        if _verifies(search):
            return [
                self._verified(engine, *pair, search) for pair in zip(documents, parts, strict=True)
            ]
        size = 1 if engine.codec.is_heavy else max(1, _HYPOTHESES_AT_ONCE // search.beam_size)
        by_length = sorted(range(len(parts)), key=lambda index: len(parts[index].tokens))
        found: dict[int, tuple[Candidate, ...]] = {}
        for start in range(0, len(parts), size):
            batch = by_length[start : start + size]
            found |= zip(batch, _candidates(engine, [parts[i] for i in batch], search), strict=True)
        return [
            self._summary(engine, whole, part, search, found[index])
            for index, (whole, part) in enumerate(zip(documents, parts, strict=True))
        ]

    def _verified(
        self, engine: Engine, whole: Document, part: Document, search: SearchSettings
    ) -> Summary:
        try:
            doubts = verifier(whole.text, SEARCH_BARS)
        except SummscopeError as error:
            return Summary(self.name, tokens_total=len(whole.tokens), error=str(error))
        with torch.inference_mode():
            encoded = engine.encode([part], engine.source([part], search))
        candidate, _ = VerifiedSearch(engine, encoded, search, doubts).run()
        return self._summary(engine, whole, part, search, (candidate,))

    def _summary(
        self,
        engine: Engine,
        whole: Document,
        part: Document,
        search: SearchSettings,
        candidates: tuple[Candidate, ...],
    ) -> Summary:
        return Summary(
            model=self.name,
            candidates=candidates,
            tokens_read=len(part.tokens),
            tokens_total=len(whole.tokens),
            characters_read=characters_read(part, whole),
            characters_skipped=characters_skipped(part, whole),
            notes=notes_on(engine.codec, whole, part, search, candidates[0]),
        )

    def _explain(
        self, document: Document, search: SearchSettings, what_if: WhatIf, progress: Progress
    ) -> Trace:
        from summ_core.explain import tracing

        engine, search = self._engine.set_up_for(search)
        verifies = _verifies(search) and what_if.summary is None
        doubts = verifier(document.text, SEARCH_BARS) if verifies else None
        return tracing.explain(engine, self.name, document, search, what_if, progress, doubts)

    def _replay(self, document: Document, trace: Trace, candidate: int) -> Trace:
        from summ_core.explain import tracing

        return tracing.replay(self._engine_of(trace), document, trace, candidate)

    def _attribute(
        self,
        document: Document,
        trace: Trace,
        method: Method,
        word: int | None,
        instead: str | int | None,
        progress: Progress,
    ) -> Attribution:
        from summ_core.explain import saliency  # late, since captum takes a second to load

        engine = self._engine_of(trace)
        return saliency.attribute(engine, document, trace, method, word, instead, progress)

    def _scorer(self, part: Document, trace: Trace) -> Scorer:
        return logit_scorer(self._engine_of(trace), part, trace)

    def _heads(self, document: Document, trace: Trace) -> Heads:
        return heads_of(self._engine_of(trace), document, trace)

    def _engine_of(self, trace: Trace) -> Engine:
        return self._engine.set_up_for(trace.search)[0]


def _verifies(search: SearchSettings) -> bool:
    """Say whether the search should fact-check the summary's sentences as it writes them.

    Under the copy constraint there is no need, since it allows only whole sentences of the text,
    which the check never doubts.
    """
    return search.verify and not search.copy_constraint


@torch.inference_mode()
def _candidates(
    engine: Engine, parts: Sequence[Document], search: SearchSettings
) -> list[tuple[Candidate, ...]]:
    encoded = engine.encode(parts, engine.source(parts, search))
    return [
        tuple(decoded.candidate for decoded in engine.write(encoded, row, found, search))
        for row, found in enumerate(engine.search(encoded, search))
    ]
