"""What search, training and explanation know about a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self, TypeVar

import torch
from torch import Tensor
from torch.nn import functional

from summ_core.models.source import Source


class State(Protocol):
    """What changes from one hypothesis to the next."""

    def select(self, parents: Tensor) -> Self:
        """Continue each document's hypotheses `parents` [B, K], which may repeat.

        The old state may be used up.
        """
        ...


MemoryT = TypeVar("MemoryT")
StateT = TypeVar("StateT", bound=State)


@dataclass(frozen=True)
class Signals:
    """Inner values, [B, K, ...] from a step and [B, T, ...] from forcing. None: no such part."""

    attention: Tensor | None = None  # [..., S]
    raw_attention: Tensor | None = None  # [..., S] the scorer's own, before any attention rule
    decoder_attention: Tensor | None = None  # [..., steps] over the earlier summary words
    p_gen: Tensor | None = None  # [...]
    chunk_attention: Tensor | None = None  # [..., N] over the source's sentences
    pagerank: Tensor | None = None  # [..., N]
    choice_log_prob: Tensor | None = None  # [...] of a sampled sentence; 0 where none was sampled
    context_likeness: Tensor | None = None  # [...] the cosine of a context and the one before it
    raw_context_likeness: Tensor | None = None  # [...] the same before distraction
    kl: Tensor | None = None  # [...] of the latent variable from a unit Gaussian
    rewritten: Tensor | None = None  # [...] the source sentence that is being rewritten


def join_steps(steps: Sequence[Signals]) -> Signals:
    """One hypothesis's signals, [B, 1, ...] from each step, as forcing gives them."""
    rows = {name: [getattr(step, name) for step in steps] for name in vars(steps[0])}
    if steps[0].decoder_attention is not None:  # its rows grow by one at each step
        padded = (
            functional.pad(x, (0, len(steps) - x.shape[-1])) for x in rows["decoder_attention"]
        )
        rows["decoder_attention"] = list(padded)
    return Signals(**{name: torch.cat(x, 1) for name, x in rows.items() if x[0] is not None})


@dataclass(frozen=True)
class Marks:
    """What a model made of its source before it wrote anything. None: no such part."""

    rereading: Tensor | None = None  # [B, S] how far the first reading moved each state
    sentence_scores: Tensor | None = None  # [B, N] an extractor's probabilities
    keywords: Tensor | None = None  # [B, S] a keyword's TextRank; 0 for other words


@dataclass(frozen=True)
class Step:
    log_probs: Tensor  # [B, K, actions]
    state: State
    signals: Signals
    copying: Tensor | None = None  # [B, K, S] the probability of copying each position
    fallback: Tensor | None = None  # [B, K, actions] a search takes these only if it has no other


@dataclass(frozen=True)
class Forced:
    log_probs: Tensor  # [B, T] of the forced actions; meaningless on padding
    signals: Signals
    copy_share: Tensor | None = None  # [B, T] the part of that probability which came from copying
    distributions: Tensor | None = None  # [B, T, actions] log-probabilities, on request


class Seq2Seq(Protocol[MemoryT, StateT]):
    """A model that writes a summary one action at a time. No method writes to the model.

    Its memory holds all that is constant while decoding, once for each document.
    """

    @property
    def signals(self) -> frozenset[str]:
        """The fields of Signals that forcing fills, and "gate" if it has a selective gate."""
        ...

    @property
    def can_copy(self) -> bool: ...

    def embed(self, source: Source) -> Tensor:
        """Word embeddings [B, S, E]."""
        ...

    def encode(
        self, source: Source, embeddings: Tensor | None = None, gate: Tensor | None = None
    ) -> MemoryT:
        """Read the source, optionally with other embeddings or another gate [B, S, D]."""
        ...

    def gate(self, memory: MemoryT) -> Tensor | None:
        """The selective gate's values [B, S, D], if there is one."""
        ...

    def marks(self, memory: MemoryT) -> Marks: ...

    def start(self, memory: MemoryT) -> StateT:
        """One empty hypothesis for each document."""
        ...

    def step(
        self, memory: MemoryT, state: StateT, previous: Tensor, fed: Tensor | None = None
    ) -> Step:
        """Follow the actions `previous` [B, K]; `fed` [B, K, E] replaces their embeddings."""
        ...

    def narrow(self, memory: MemoryT, state: StateT, rows: Tensor) -> tuple[MemoryT, StateT]:
        """The same for only some of the documents."""
        ...

    def force(self, memory: MemoryT, actions: Tensor, distributions: bool = False) -> Forced:
        """Score the padded summaries `actions` [B, T] by teacher forcing."""
        ...
