"""A trace: plain lists and strings that say how a summary came about.

S counts the source tokens that were read, N their sentences, and T the summary's tokens.
"""

import json
from collections.abc import Callable
from html import escape
from itertools import accumulate, pairwise
from typing import Any, Literal, Self

from pydantic import ConfigDict, model_validator

from summ_core.checkpoint.finding import DEFAULT_MODEL, WRITER
from summ_core.errors import SummscopeError
from summ_core.explain.decisions import Decision
from summ_core.metrics.statistics import Statistics
from summ_core.models.part_info import PartInfo
from summ_core.models.signals import Signal
from summ_core.render.trace_page import offline_page
from summ_core.schema import Schema, refuse_newer
from summ_core.search.settings import SearchSettings
from summ_core.summary.repair import Repair
from summ_core.summary.result import Origin

# In version 1, `article` named the weights that are now `writer`, and a score under the copy
# constraint left out the forced words.
TRACE_VERSION = 2

Method = Literal["gate", "gradient", "integrated-gradients", "occlusion", "contextcite"]
# What ContextCite fits: a sentence's log-odds, or the check's support for it in a new summary.
Measure = Literal["logit", "support"]
ABLATIONS = 32
Matrix = list[list[float]]
Progress = Callable[[float], None]  # hears the share of the work that is done


class WhatIf(Schema):
    """This holds a user's interventions in one run, such as hidden words or a forced prefix.

    Positions index `source_tokens`, and a prefix or a summary is text or actions.
    """

    close_gate: tuple[int, ...] = ()
    hide: tuple[int, ...] = ()
    heads_off: tuple[tuple[int, int], ...] = ()  # each a layer and a head
    prefix: str | tuple[int, ...] = ()
    summary: str | tuple[int, ...] | None = None

    @property
    def given_text(self) -> str:
        given = self.prefix if self.summary is None else self.summary
        return given if isinstance(given, str) else ""


class Causes(Schema):
    """This holds how much each of the text's sentences contributed to one summary sentence."""

    weights: list[float]  # [N]
    fit: float | None  # their predictions' correlation with the scores of held-out ablations

    @property
    def ranking(self) -> list[int]:
        """List the indices of the text's sentences with a positive weight, the strongest first."""
        order = sorted(range(len(self.weights)), key=lambda number: -self.weights[number])
        return [number for number in order if self.weights[number] > 0]


class Attribution(Schema):
    """An attribution says how much each source token matters to a log-probability or log-odds."""

    method: Method
    word: int | None  # the summary token explained, or None for the whole summary
    values: list[float]  # [S]
    convergence_error: float | None = None  # integrated gradients: their sum less the true change
    by_sentence: bool = False  # each token has its sentence's value
    instead: str | int | None = None  # the word or action that `word` is set against, as given
    rival: str | None = None  # that, for a reader
    log_odds: float | None = None  # of `word` against it
    causes: list[Causes] | None = None  # ContextCite: one for each sentence of the summary
    fit: float | None = None  # of `values`, as in `Causes`
    measure: Measure | None = None
    ablations: int | None = None  # how many were fitted


class Alternative(Schema):
    word: str
    probability: float
    action: int
    ends: bool = False  # it is the end of the summary
    generated: float | None = None  # with a pointer, the part of `probability` that is not copied


class TracedCandidate(Schema):
    summary: str
    tokens: list[str]
    spaces: list[bool]  # whether a space precedes each token
    log_prob: float | None
    score: float | None
    cut: bool
    actions: list[int]
    group: int = 0
    reverse_log_prob: float | None = None  # log P(text | summary), under MMI reranking
    first_rank: int | None = None  # its place before any reranking, from 0


class Node(Schema):
    """A node of the search tree is an action that beam search considered adding to a hypothesis."""

    parent: int | None  # an index into the tree; None for a first word
    step: int
    rank: int  # among its group's extensions at that step
    word: str
    action: int
    log_prob: float  # of the hypothesis so far
    # Under `verify`, a rejected sentence is a branch of its own, whose rank only sets it apart.
    fate: Literal["kept", "dropped", "ended", "rejected", "quoted"]
    group: int = 0


class StandardSignals(Schema):
    """Every trace has a key for each of these signals, which is None where the model lacks it."""

    attention: Matrix | None = None
    raw_attention: Matrix | None = None
    decoder_attention: Matrix | None = None
    chunk_attention: Matrix | None = None
    pagerank: Matrix | None = None
    p_gen: list[float] | None = None
    gate_openness: list[float] | None = None
    context_likeness: list[float] | None = None
    raw_context_likeness: list[float] | None = None
    kl: list[float] | None = None
    rewritten: list[int] | None = None
    rereading: list[float] | None = None
    sentence_scores: list[float] | None = None
    keywords: list[float] | None = None


class Trace(StandardSignals):
    """A trace records how one summary came about. A field is None where the model lacks it."""

    model_config = ConfigDict(extra="allow")

    format_version: int = TRACE_VERSION
    model: str
    text: str
    search: SearchSettings
    what_if: WhatIf = WhatIf()
    notes: tuple[str, ...] = ()
    seconds: float  # reading the text and searching

    source_tokens: list[str]
    source_spans: list[tuple[int, int]]  # in `text`; empty for an implied full stop
    source_sentences: list[int]

    candidates: list[TracedCandidate]  # best first
    distinct_ngrams: tuple[float, float] | None = None  # of all their words, and pairs
    tree: list[Node] | None = None
    repairs: tuple[Repair, ...] = ()  # under `verify`, in the summary's order
    candidate: int = 0  # the one that everything below describes

    summary: str
    summary_tokens: list[str]
    summary_sentences: list[int]
    origins: list[Origin]
    novel: list[bool]  # the word is nowhere in the text
    repeated: list[bool]  # it is in a run of three words that the summary has had already
    statistics: Statistics
    check: dict[str, Any] | None = None  # `summ_core.check`'s JSON; None if it cannot be checked

    summary_steps: list[list[int]] | None = None  # the candidate's actions that wrote each token
    log_probs: list[float] | None = None  # [T]
    alternatives: list[list[Alternative]] | None = None  # [T] the likeliest actions at that point
    # [T] under the copy constraint: the model's first choice, where the constraint banned it
    overruled: list[Alternative | None] | None = None
    forced: list[bool] | None = None  # [T] under a constraint: it allowed no other word
    coverage: Matrix | None = None  # [T, S] as it stood before each step
    coverage_loss: list[float] | None = None  # [T]
    copy_share: list[float] | None = None  # [T] the part of a token's probability from copying
    # [T] with a pointer: the vocabulary's own likeliest words, and the one written if it has that
    vocabulary: list[list[Alternative]] | None = None
    decisions: list[Decision] | None = None  # a sentence selector's steps, in the order taken
    draft: list[str] | None = None  # a first pass's tokens, with its end
    gate_saliency: list[float] | None = None  # [S]
    gate_of_ones: bool = False  # it learned no gate, but one can be closed or attributed to
    heads: tuple[int, int] | None = None  # how many layers attend to the source, and their heads
    head: tuple[int, int] | None = None  # the one whose `attention` this is, if not the mean
    attributions: tuple[Attribution, ...] = ()
    signals: tuple[Signal, ...] = ()  # the model's own; each one's values stand under its name
    parts: tuple[PartInfo, ...] = ()  # of the model, for the diagram

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        if unknown := (self.model_extra or {}).keys() - {signal.name for signal in self.signals}:
            raise ValueError(f"{min(unknown)} is not a known signal")
        return self

    def prefix_with(self, word: int, alternative: int) -> tuple[int, ...]:
        """Make a `prefix` for `explain`: the summary's actions before token `word`, then another.

        That last action is the one at index `alternative` in `alternatives[word]`.
        """
        steps, options = self.summary_steps or [], self.alternatives or []
        if not (0 <= word < len(options) and 0 <= alternative < len(options[word])):
            raise SummscopeError(f"The trace has no alternative {alternative} for word {word}.")
        actions = self.candidates[self.candidate].actions
        return (*actions[: steps[word][0]], options[word][alternative].action)

    def rival(self, word: int) -> str | int | None:
        """Suggest a word or action to contrast with summary token number `word`, or return None.

        It is meant for the `instead` argument of `attribute`. If the trace's check found an error
        that starts at this token, the suggestion is the word that the source text has in its place.
        Otherwise it is the likeliest other action.
        """
        if not 0 <= word < len(self.alternatives or ()):
            raise SummscopeError(f"The trace has no alternatives for word {word}.")
        if self.decisions:
            taken = self.candidates[self.candidate].actions[(self.summary_steps or [])[word][0]]
            return next(
                (x.action for x in (self.alternatives or [])[word] if x.action != taken), None
            )
        end = 0
        for token in self.summary_tokens[: word + 1]:
            end = max(end, self.summary.find(token, end)) + len(token)
        sentences = self.check["sentences"] if self.check else ()
        for finding in (x for sentence in sentences for x in sentence["findings"]):
            if not any(end - len(token) <= start < end for start, _ in finding["spans"][:1]):
                continue
            written = self.summary[slice(*finding["spans"][0])].casefold().split()
            for start, stop in finding["source_spans"][:1]:
                for other in self.text[start:stop].split():
                    if other.casefold() not in written:
                        return other
        taken = self.candidates[self.candidate].actions[(self.summary_steps or [])[word][0]]
        others = (x for x in (self.alternatives or [])[word] if x.action != taken)
        return next((x.action for x in others if x.word.casefold() != token.casefold()), None)

    def sentences_read(self) -> list[str]:
        """List the text's sentences as `source_sentences` numbers them."""
        starts: dict[int, int] = {}
        ends: dict[int, int] = {}
        for number, (start, end) in zip(self.source_sentences, self.source_spans, strict=True):
            starts.setdefault(number, start)
            ends[number] = end
        return [self.text[start : ends[number]] for number, start in starts.items()]

    def sentences_written(self) -> list[str]:
        """List the summary's sentences as `summary_sentences` numbers them.

        Concatenated, they give back the summary.
        """
        ends, end = [0] * (max(self.summary_sentences, default=-1) + 1), 0
        for number, token in zip(self.summary_sentences, self.summary_tokens, strict=True):
            end = ends[number] = max(end, self.summary.find(token, end)) + len(token)
        return [self.summary[a:b] for a, b in pairwise(accumulate([0, *ends], max))]

    def including(self, *attributions: Attribution) -> Self:
        """Return a copy whose exports also hold these attributions."""
        return self.model_copy(update={"attributions": (*self.attributions, *attributions)})

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> Self:
        refuse_newer(values, TRACE_VERSION, "This trace")
        trace = cls.parse(values, "This is not a trace")
        if trace.format_version == 1 and trace.model == DEFAULT_MODEL:
            return trace.model_copy(update={"model": WRITER})
        return trace

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False)

    def to_html(self, pinned: int | None = None, method: str | None = None) -> str:
        """Make an offline HTML page that opens on summary token `pinned` and saliency `method`."""
        # A selector's viewer draws its decisions, and these two would be most of a long page.
        lighter = dict.fromkeys(("attention", "coverage") if self.decisions else ())
        return offline_page(self.model, self.model_copy(update=lighter).to_dict(), pinned, method)

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts allow-downloads" style="width:100%;height:820px;border:0"'
        return f'<iframe srcdoc="{escape(self.to_html())}" {frame}></iframe>'

    def __repr__(self) -> str:
        return f"Trace(model={self.model!r}, summary={self.summary!r})"

    __str__ = __repr__
