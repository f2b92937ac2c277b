"""An extractive model as a Summarizer. A prefix or summary given as text goes to `WRITER`."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from summ_core.api.neural import NeuralSummarizer
from summ_core.api.summarizer import Summarizer
from summ_core.checkpoint.finding import WRITER
from summ_core.engine.selector_engine import SelectorEngine
from summ_core.explain.trace import Attribution, Method, Progress, Trace, WhatIf
from summ_core.search.settings import SearchSettings
from summ_core.text.document import Document

_HANDED_ON = "{name} only chooses sentences, so the model " + WRITER + " took your words."
_OWN_SETTINGS = ("sentences", "words")


class SelectingSummarizer(NeuralSummarizer):
    _engine: SelectorEngine

    def __init__(
        self,
        name: str,
        engine: SelectorEngine,
        search: SearchSettings,
        load: Callable[[str], Summarizer],
    ) -> None:
        super().__init__(name, engine, search)
        self._load = load

    @cached_property
    def _writer(self) -> Summarizer:
        return self._load(WRITER)

    def explain(
        self,
        text: str,
        *,
        prefix: str | Sequence[int] = (),
        summary: str | Sequence[int] | None = None,
        **others: Any,
    ) -> Trace:
        if not (isinstance(summary, str) or (isinstance(prefix, str) and prefix)):
            return super().explain(text, prefix=prefix, summary=summary, **others)
        shared = {name: value for name, value in others.items() if name not in _OWN_SETTINGS}
        trace = self._writer.explain(text, prefix=prefix, summary=summary, **shared)
        return trace.model_copy(update={"notes": (_HANDED_ON.format(name=self.name), *trace.notes)})

    def replay(self, trace: Trace, candidate: int) -> Trace:
        if _is_handed_on(trace):
            return self._writer.replay(trace, candidate)
        return super().replay(trace, candidate)

    def attribute(
        self, trace: Trace, method: Method, word: int | None = None, **others: Any
    ) -> Attribution:
        if _is_handed_on(trace):
            return self._writer.attribute(trace, method, word, **others)
        return super().attribute(trace, method, word, **others)

    def _can_follow(self, trace: Trace) -> bool:
        return trace.decisions is not None

    def _explain(
        self, document: Document, search: SearchSettings, what_if: WhatIf, progress: Progress
    ) -> Trace:
        from summ_core.explain import selector_tracing

        _, search = self._engine.set_up_for(search)
        return selector_tracing.explain(
            self._engine, self.name, document, search, what_if, progress
        )

    def _replay(self, document: Document, trace: Trace, candidate: int) -> Trace:
        from summ_core.explain import selector_tracing

        return selector_tracing.replay(self._engine, document, trace, candidate)


def _is_handed_on(trace: Trace) -> bool:
    return trace.model == WRITER and trace.decisions is None
