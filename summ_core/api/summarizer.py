"""What every summarizer offers."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self, get_args
from uuid import uuid4

from summ_core.api.identity import digest, own_code
from summ_core.check.checker import check
from summ_core.check.judges import NeedsChecker
from summ_core.checkpoint.finding import DEFAULT_MODEL, WRITER, find_checkpoint
from summ_core.checkpoint.records import read_config
from summ_core.errors import SummscopeError
from summ_core.explain.recorded import recorded_part
from summ_core.explain.trace import ABLATIONS, Attribution, Method, Progress, Trace, WhatIf
from summ_core.locations import REVERSE_MODEL
from summ_core.models.part_info import PartInfo
from summ_core.search.settings import SearchSettings
from summ_core.summary.by_section import joined
from summ_core.summary.intake import Intake, document_at, split_sections, take_in
from summ_core.summary.result import Summary
from summ_core.text.document import Document

if TYPE_CHECKING:  # these load torch and numpy
    from summ_core.explain.attention_heads import Heads
    from summ_core.explain.contextcite import Scorer
    from summ_core.explain.profile import Profile, ProfileMethod

_CALLS = "This explanation makes up to %d calls to %s."


class Summarizer(ABC):
    """A summarizer is a loaded model. Get one from `summ_core.load`. Threads may share it."""

    def __init__(self, name: str, search: SearchSettings) -> None:
        self.name = name
        self._search = search
        # A digest of its weights or code. Until its loader gives one, it is like no other.
        self.made_from = uuid4().hex
        self.parts: tuple[PartInfo, ...] = ()
        self.server: str | None = None  # where it sends a text, if it is behind a server

    def streaming_to(self, listener: Callable[[str], None]) -> Self:
        """Return this model, set to call `listener` with the summary so far as a server sends it.

        A model that is not behind a server never calls `listener`.
        """
        return self

    def identity(self, *, by_section: bool = False, **settings: Any) -> str:
        """Return a hash of everything that decides what `summarize` writes with these settings.

        That is the weights, the settings, any plugin's code and Summscope's own.
        """
        search, reverse = self._search_with(settings), None
        if search.mmi_weight:
            folder = find_checkpoint(search.reverse_model or REVERSE_MODEL)
            reverse = read_config(folder).model_dump_json()
        return digest(own_code(), self.made_from, search.model_dump_json(), by_section, reverse)

    def summarize(self, text: str, *, by_section: bool = False, **settings: Any) -> Summary:
        """Summarize raw or tokenized text. `by_section` covers a long text, a section at a time.

        `settings` change the model's own search settings, which docs/summarize.md lists.
        """
        (summary,) = self.summarize_many([text], by_section=by_section, **settings)
        if summary.error:
            raise SummscopeError(summary.error)
        return summary

    def summarize_many(
        self, texts: Iterable[str], *, by_section: bool = False, **settings: Any
    ) -> list[Summary]:
        """Return a `Summary` for each text, in order.

        If a text cannot be summarized, its result has an `error`, and nothing is raised.
        """
        if isinstance(texts, str):
            raise SummscopeError("summarize_many takes a list of texts; use summarize for one.")
        search = self._search_with(settings)
        if by_section:
            return [self._by_section(text, settings) for text in texts]
        intakes = [_intake_or_error(text) for text in texts]
        documents = [intake.document for intake in intakes if isinstance(intake, Intake)]
        found = iter(self._summarize(documents, search))
        return [
            intake.summary(next(found))
            if isinstance(intake, Intake)
            else Summary(self.name, error=intake)
            for intake in intakes
        ]

    def _by_section(self, text: str, settings: dict[str, Any]) -> Summary:
        try:
            spans = split_sections(text)
        except SummscopeError as error:
            return Summary(self.name, error=str(error))
        sections = self.summarize_many([text[a:b] for a, b in spans], **settings)
        for section in sections:
            if section.error and section.tokens_total:  # one without words is no loss
                return Summary(self.name, error=section.error, failure=section.failure)
        return joined(sections, spans)

    def explain(
        self,
        text: str,
        *,
        close_gate: Iterable[int] = (),
        hide: Iterable[int] = (),
        heads_off: Iterable[tuple[int, int]] = (),
        prefix: str | Sequence[int] = (),
        summary: str | Sequence[int] | None = None,
        progress: Progress | None = None,
        **settings: Any,
    ) -> Trace:
        """Summarize `text`, and return a `Trace` that records how the model wrote the summary.

        `settings` are those of `summarize`. `close_gate` shuts the selective gate on source tokens,
        and `hide` hides them from the model; both take positions in a trace's `source_tokens`.
        `heads_off` takes the (layer, head) pairs of attention heads to switch off.

        The model goes on from `prefix`, or scores `summary` without searching; each is text or a
        candidate's actions (the ids of the decoder's choices). `progress` is called with the
        fraction of the maximum length that has been written.
        """
        intake = take_in(text)
        search = self._search_with(settings)
        search = search.changed(n_best=settings.get("n_best") or search.beam_size)
        changes = {"close_gate": close_gate, "hide": hide, "prefix": prefix, "summary": summary}
        what_if = WhatIf.parse(changes | {"heads_off": heads_off}, "Impossible what-if")
        if what_if.prefix and what_if.summary is not None:
            raise SummscopeError("Give a prefix to go on from, or a summary to score; not both.")
        trace = self._explain(intake.document, search, what_if, progress or _unheard)
        in_original = {
            "text": intake.tidied.original,
            "source_spans": [intake.tidied.span(*span) for span in trace.source_spans],
            "notes": intake.notes + trace.notes,
            "parts": self.parts,
        }
        return _checked(trace.model_copy(update=in_original))

    def replay(self, trace: Trace, candidate: int) -> Trace:
        """Rebuild `trace` for its candidate summary number `candidate`, without searching again."""
        self._check_trace(trace)
        if not 0 <= candidate < len(trace.candidates):
            raise SummscopeError(f"The trace has candidates 0 to {len(trace.candidates) - 1}.")
        if candidate == trace.candidate:
            return trace
        return _checked(self._replay(document_at(trace.text, trace.source_spans), trace, candidate))

    def attribute(
        self,
        trace: Trace,
        method: Method,
        word: int | None = None,
        *,
        instead: str | int | None = None,
        ablations: int = ABLATIONS,
        progress: Progress | None = None,
    ) -> Attribution:
        """Measure how much each source token matters to the summary, or to its token number `word`.

        `method` is "gradient", "gate", "integrated-gradients", "occlusion" or "contextcite". With
        `instead`, which is another word or the `action` of an `Alternative`, the result says why
        the model wrote `word` rather than `instead`.

        "contextcite" needs no access to a neural network. It leaves out sets of the text's
        sentences, at most `ablations` times, and explains the summary sentence that `word` is in.
        The result's `causes` explain every sentence of the summary.
        """
        self._check_trace(trace)
        if method not in get_args(Method):
            raise SummscopeError(f"{method!r} is not one of {', '.join(get_args(Method))}.")
        if word is not None and not 0 <= word < len(trace.summary_tokens):
            raise SummscopeError(f"The summary has tokens 0 to {len(trace.summary_tokens) - 1}.")
        if instead is not None and (word is None or not isinstance(instead, str | int)):
            raise SummscopeError("`instead` is a word or an action, and needs a `word` to replace.")
        document = document_at(trace.text, trace.source_spans)
        if method != "contextcite":
            return self._attribute(document, trace, method, word, instead, progress or _unheard)
        if instead is not None:
            raise SummscopeError("contextcite explains whole sentences, so it takes no `instead`.")
        if not trace.summary_tokens:
            raise SummscopeError("The summary is empty: there is nothing to explain.")
        from summ_core.explain.contextcite import ablations_of, contextcite

        drawn = ablations_of(trace, ablations)
        if self.server:
            calls = self.count_calls(trace, ablations=ablations)
            logging.getLogger(__name__).warning(_CALLS, calls, self.server)
        scorer = self._scorer(recorded_part(document, trace), trace)
        return contextcite(trace, word, drawn, scorer, progress or _unheard)

    def count_calls(self, trace: Trace, *, ablations: int = ABLATIONS) -> int:
        """Count the model calls that `attribute` would make with the method "contextcite"."""
        from summ_core.explain.contextcite import ablations_of

        return len(ablations_of(trace, ablations))

    def heads(self, trace: Trace) -> "Heads":
        """Return the trace's attention by layer and head, for a model with several heads.

        `trace.heads` says whether the model has several.
        """
        self._check_trace(trace)
        return self._heads(document_at(trace.text, trace.source_spans), trace)

    def profile(
        self,
        texts: Iterable[str],
        method: "ProfileMethod" = "gradient",
        *,
        progress: Progress | None = None,
        **settings: Any,
    ) -> "Profile":
        """Measure which parts of `texts` the model relies on, by position and by sentence.

        `method` is an attribution method of `attribute`, or "attention".
        """
        from summ_core.explain.profile import profile_of, shares_of

        if isinstance(texts, str):
            raise SummscopeError("profile takes a list of texts.")
        if self.server and method != "contextcite":  # before a call is paid for
            raise self._has_no_network()
        texts, shares, problem = list(texts), [], "There are no texts."
        if self.server:  # a summary, a test for log-probabilities, and the ablations
            logging.getLogger(__name__).warning(_CALLS, len(texts) * (ABLATIONS + 2), self.server)
        for done, text in enumerate(texts):
            (progress or _unheard)(done / len(texts))
            try:
                trace = self.explain(text, **settings)
                if method == "contextcite":  # it needs no network, and may refuse one text
                    shares.append(shares_of(trace, self.attribute(trace, method).values))
                    continue
            except NeedsChecker:
                raise
            except SummscopeError as error:
                problem = str(error)
                continue
            if trace.attention is None:
                raise self._has_no_network()
            if method == "attention":
                values = [sum(column) for column in zip(*trace.attention, strict=True)]
            else:
                values = self.attribute(trace, method).values
            shares.append(shares_of(trace, values))
        if not shares:
            raise SummscopeError(problem)
        return profile_of(self.name, method, shares, len(texts) - len(shares))

    def _search_with(self, settings: dict[str, Any]) -> SearchSettings:
        search = self._search.changed(**settings)
        if search.target_length and not self._search.target_length:
            raise SummscopeError("target_length needs a model trained for it: try length-control.")
        return search

    def _check_trace(self, trace: Trace) -> None:
        # Opening a trace of format 1 renames `article`, but a user's folder keeps that name.
        was_renamed = (trace.format_version, trace.model, self.name) == (1, WRITER, DEFAULT_MODEL)
        if trace.model != self.name and not was_renamed:
            raise SummscopeError(f"This trace is from {trace.model}, not from {self.name}.")
        if not self._can_follow(trace):
            raise SummscopeError(f"This trace is from another model that is named {self.name}.")

    def _can_follow(self, trace: Trace) -> bool:
        """Say whether the trace was decoded in this model's unit: words, or whole sentences."""
        return trace.decisions is None

    @abstractmethod
    def _summarize(self, documents: Sequence[Document], search: SearchSettings) -> list[Summary]:
        """Summarize documents, each of which has at least one word."""

    @abstractmethod
    def _explain(
        self, document: Document, search: SearchSettings, what_if: WhatIf, progress: Progress
    ) -> Trace: ...

    def _replay(self, document: Document, trace: Trace, candidate: int) -> Trace:
        raise self._has_no_network()

    def _attribute(
        self,
        document: Document,
        trace: Trace,
        method: Method,
        word: int | None,
        instead: str | int | None,
        progress: Progress,
    ) -> Attribution:
        raise self._has_no_network()

    def _scorer(self, part: Document, trace: Trace) -> "Scorer":
        """Make ContextCite's scorer, which summarizes the text again with sentences left out.

        It rates how well each new summary supports the traced one. A model that has
        log-probabilities overrides this to use them.
        """
        from summ_core.api.still_said import support_scorer

        return support_scorer(lambda rest: self._summarize([rest], trace.search)[0], part, trace)

    def _heads(self, document: Document, trace: Trace) -> "Heads":
        raise self._has_no_network()

    def _has_no_network(self) -> SummscopeError:
        return SummscopeError(f"{self.name} has no network to look into or change; try article.")


def _unheard(share: float) -> None:
    pass


def _checked(trace: Trace) -> Trace:
    try:
        found = check(trace.text, trace.summary, model=False).to_dict()
    except SummscopeError:  # the trace's notes say that it is not English
        found = None
    return trace.model_copy(update={"check": found})


def _intake_or_error(text: object) -> Intake | str:
    try:
        return take_in(text)
    except SummscopeError as error:
        return str(error)
