"""What search, training and explanation know about a model."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self, TypeVar, runtime_checkable

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.mechanism import LossTerm
from summ_core.models.signals import Signal
from summ_core.models.source import Source, Tokenized
from summ_core.models.tensors import map_tensors


class State(Protocol):
    """This is a decoder's state, which holds whatever differs between beam hypotheses."""

    def select(self, parents: Tensor) -> Self:
        """Return the state of the hypotheses that `parents` [B, K] indexes, to reorder a beam.

        An index may repeat. The old state may be changed in place, so do not use it again.
        """
        ...


MemoryT = TypeVar("MemoryT")
StateT = TypeVar("StateT", bound=State)


Signals = dict[str, Tensor]  # by name; [B, K, ...] from a step and [B, T, ...] from forcing

# Stands for log 0. Unlike -inf it keeps the gradient of a wholly masked row finite.
IMPOSSIBLE = -1e9
STOP = 0  # where a step picks a sentence, this pick ends the summary, and n + 1 is sentence n


def join_steps(steps: Sequence[Signals]) -> Signals:
    """Join the signals of T steps, each [B, K, ...], into tensors [B, K T, ...]."""
    joined = {}
    for name, first in steps[0].items():
        rows = [step[name] for step in steps]
        if first.numel() == 0:  # it is over the earlier steps, so its rows grow
            rows = [functional.pad(row, (0, len(steps) - row.shape[-1])) for row in rows]
        joined[name] = torch.stack(rows, 2).flatten(1, 2)
    return joined


@dataclass(frozen=True)
class Step:
    log_probs: Tensor  # [B, K, actions]
    state: Any
    signals: Signals
    copying: Tensor | None = None  # [B, K, S] the probability of copying each position
    fallback: Tensor | None = None  # [B, K, actions] a search takes these only if it has no other
    logits: Tensor | None = None  # [B, K, actions] before the softmax, for a model's own penalties
    generating: Tensor | None = None  # [B, K, V] beside `copying`, that of generating each word


@dataclass(frozen=True)
class Forced:
    """This is the result of teacher forcing: scoring a given summary, step by step.

    With K summaries for each text, each field's [B, T] is [B, K, T].
    """

    log_probs: Tensor  # [B, T] of the forced actions; meaningless on padding
    signals: Signals
    copy_share: Tensor | None = None  # [B, T] the part of that probability which came from copying
    distributions: Tensor | None = None  # [B, T, actions] log-probabilities, on request
    scores: Tensor | None = None  # [B, T] of a model whose search adds up scores of its own
    generating: Tensor | None = None  # [B, T, V] as in a Step, with the `distributions`

    @property
    def explained(self) -> Tensor:
        """Return the step scores that saliency explains: `scores` if set, else `log_probs`."""
        return self.log_probs if self.scores is None else self.scores

    def shaped_as(self, actions: Tensor) -> Self:
        """Reshape every tensor from [B, K T, ...] to begin with the shape of `actions`."""
        return map_tensors(lambda tensor: tensor.unflatten(1, actions.shape[1:]), self)


class Seq2Seq(Protocol[MemoryT, StateT]):
    """This is the interface of a model that writes a summary one action at a time.

    An action writes a word or picks a sentence. No method changes the model. The memory that
    `encode` returns holds all that is constant while decoding, once for each document.
    """

    @property
    def signals(self) -> Sequence[Signal]:
        """Describe the inner values, such as attention, that `force` and `source_signals` give."""
        ...

    @property
    def can_copy(self) -> bool: ...

    def embed(self, source: Source) -> Tensor:
        """Look up the source's word embeddings. [B, S, E]"""
        ...

    def encode(
        self, source: Source, embeddings: Tensor | None = None, gate: Tensor | None = None
    ) -> MemoryT:
        """Encode `source`, and return the memory that decoding reads.

        `embeddings` and `gate` [B, S, D], if given, replace the values that the model would
        compute.
        """
        ...

    def gate(self, memory: MemoryT) -> Tensor | None:
        """Return the selective gate's values [B, S, D], or None if the model has no gate."""
        ...

    def source_signals(self, memory: MemoryT) -> Signals:
        """Return the encoder's inner values by name, for each token [B, S] or sentence [B, N]."""
        ...

    def start(self, memory: MemoryT) -> StateT:
        """Return the first decoder state, with one empty hypothesis for each document."""
        ...

    def step(
        self, memory: MemoryT, state: StateT, previous: Tensor, fed: Tensor | None = None
    ) -> Step:
        """Run one decoder step after the actions `previous` [B, K], and score the next action.

        `fed` [B, K, E], if given, replaces the embeddings of `previous`.
        """
        ...

    def narrow(self, memory: MemoryT, state: StateT, rows: Tensor) -> tuple[MemoryT, StateT]:
        """Keep only these `rows` of the batch's documents, in the memory and in the state."""
        ...

    def force(self, memory: MemoryT, actions: Tensor, distributions: bool = False) -> Forced:
        """Score the padded summaries `actions` by teacher forcing.

        They are [B, T], or [B, K, T] with K for each text. With `distributions`, the result also
        holds the log-probability of every possible action at each step.
        """
        ...


@runtime_checkable
class WithHeads(Protocol):
    """This kind of Seq2Seq attends to the source in several layers, or with several heads.

    In `step` and `force` alike, a head in the source's `heads_off` has all its weights set to 0
    after the softmax (Michel et al. 2019).
    """

    @property
    def heads(self) -> tuple[int, int]:
        """Count the layers that attend to the source, and the heads that each has."""
        ...

    def attention_by_head(self, memory: Any, actions: Tensor) -> Tensor:
        """Teacher-force `actions` [B, T], and return each head's attention to the source.

        The result is [B, layers, heads, T, S]. A row may sum to less than 1 in a model that attends
        to the source and the summary at once: the rest went to the summary so far.
        """
        ...


@runtime_checkable
class WithGateOfOnes(Protocol):
    """This marks a model with no learned gate: its `gate` is 1, or 0 where a user closed it."""

    gate_of_ones: bool


class LossInput(NamedTuple):
    """This holds a teacher-forced batch and its results, for a mechanism's loss to read."""

    signals: Signals  # [B, T, ...]
    log_probs: Tensor  # [B, T]
    actions: Tensor  # [B, T]
    source: Source
    memory: Any
    oracle_sentences: Callable[[], list[list[int]]]  # those that each reference was made from
    model: Any = None


class WordWeights(NamedTuple):
    """These are a model's per-word weights: the embeddings, the output matrix and its bias."""

    embeddings: Tensor
    output: Tensor | None
    bias: Tensor | None


class Trainable(nn.Module, Seq2Seq[Any, Any]):
    """This is the base of models that Summscope trains itself and saves as checkpoints."""

    loss_terms: Sequence[LossTerm] = ()

    @abstractmethod
    def embed_actions(self, source: Source, actions: Tensor) -> Tensor:
        """Embed `actions`, in the form that `step` accepts as `fed`. [B, K] -> [B, K, E]"""

    @abstractmethod
    def word_weights(self) -> WordWeights: ...

    @classmethod
    def fits(cls, config: Any) -> bool:
        """Return True, since a part that is a whole model suits any config that names it."""
        return True

    def read_corpus(self, texts: Sequence[Tokenized]) -> None:
        """Gather any statistics that the model needs from the training texts, before training."""

    def pretrained_parameters(self) -> Iterator[nn.Parameter]:
        """List the weights that began in a pretrained encoder, which learn more slowly."""
        return iter(())

    def frozen(self) -> Self:
        """Switch off dropout and gradients for inference, and return the model."""
        return self.eval().requires_grad_(False)
