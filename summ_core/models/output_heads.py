"""Heads: from a step's vectors to probabilities of actions."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, NamedTuple, Protocol, TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.kernels.output import word_log_probs
from summ_core.models.protocol import IMPOSSIBLE, Signals
from summ_core.models.signals import Signal
from summ_core.models.source import Source
from summ_core.models.tensors import safe_log
from summ_core.text.vocabulary import PAD

P_GEN = Signal(
    "p_gen",
    ("summary",),
    "Each word's probability, divided into the part copied and the part generated. The line is the "
    "vocabulary's share.",
    chart="Copying",
    featured=False,
)


class HeadMemory(Protocol):
    """This protocol lists what an output head needs from a model's memory."""

    @property
    def source(self) -> Source: ...

    @property
    def output_weights(self) -> Tensor: ...

    def logits(self, readout: Tensor, bias: Tensor | None) -> Tensor: ...


MemoryT = TypeVar("MemoryT", bound=HeadMemory)


class HeadInput(NamedTuple):
    """These are an output head's inputs: [B, K, ...] in a step, [B, T, ...] in teacher forcing."""

    readout: Tensor
    features: Tensor  # contexts ⊕ decoder state
    embedded: Tensor  # the last word
    attention: Tensor
    scores: Tensor  # the attention before its softmax


class HeadOutput(NamedTuple):
    log_probs: Tensor
    signals: Signals
    copy_share: Tensor | None = None
    copying: Tensor | None = None
    fallback: Tensor | None = None
    generating: Tensor | None = None


class Head(nn.Module, Generic[MemoryT]):
    """This output head is a plain softmax over the vocabulary, with no copying.

    It is the NATS survey's Eq. 6.
    """

    def __init__(self, output_size: int, has_bias: bool = True) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(output_size)) if has_bias else None

    def distribution(self, memory: MemoryT, given: HeadInput) -> HeadOutput:
        """Return the log-probabilities of every action."""
        return HeadOutput(self._logits(memory, given.readout).log_softmax(-1), {})

    def score(self, memory: MemoryT, given: HeadInput, actions: Tensor) -> HeadOutput:
        """Return the log-probabilities of `actions` [B, T] alone."""
        return HeadOutput(self.generating(memory, given.readout, actions), {})

    def generating(self, memory: MemoryT, readout: Tensor, actions: Tensor) -> Tensor:
        """Return the vocabulary's log-probabilities of `actions` [B, T], skipping the padding."""
        real = actions != PAD
        if not readout.is_cpu:  # picking the real ones would make the host wait for the GPU
            rows, words = readout.flatten(0, -2), actions.flatten()
            found = word_log_probs(rows, memory.output_weights, self.bias, words)
            return found.view_as(actions).where(real, 0.0)
        found = word_log_probs(readout[real], memory.output_weights, self.bias, actions[real])
        return found.new_zeros(actions.shape).masked_scatter(real, found)

    def _logits(self, memory: MemoryT, readout: Tensor) -> Tensor:
        return memory.logits(readout, self.bias)


class CopyingHead(Head[MemoryT], ABC):
    """This output head mixes generating from the vocabulary with copying from the source."""

    def distribution(self, memory: MemoryT, given: HeadInput) -> HeadOutput:
        logits = self._logits(memory, given.readout)
        switch = self._switch(given, lambda: logits)[..., None]
        p_gen = switch.sigmoid()
        generated, copied = logits.softmax(-1) * p_gen, given.attention * (-switch).sigmoid()
        places = self._actions(memory)[:, None].expand_as(copied)
        mixed = functional.pad(generated, (0, copied.shape[-1])).scatter_add_(-1, places, copied)
        signals = {"p_gen": p_gen.squeeze(-1)}
        return HeadOutput(safe_log(mixed), signals, copying=copied, generating=generated)

    def score(self, memory: MemoryT, given: HeadInput, actions: Tensor) -> HeadOutput:
        # In log space throughout, so that a saturated switch leaves the loss finite.
        switch = self._switch(given, lambda: self._logits(memory, given.readout))
        in_vocabulary = actions < len(memory.output_weights)
        generated = super().score(memory, given, actions.where(in_vocabulary, PAD)).log_probs
        generated = generated.where(in_vocabulary, IMPOSSIBLE) + functional.logsigmoid(switch)
        holds = self._actions(memory)[:, None] == actions[..., None]  # [B, T, S]
        copied = given.scores.log_softmax(-1).where(holds, IMPOSSIBLE).logsumexp(-1)
        copied = copied + functional.logsigmoid(-switch)
        log_probs = torch.logaddexp(generated, copied).where(actions != PAD, 0.0)
        return HeadOutput(log_probs, {"p_gen": switch.sigmoid()}, (copied - generated).sigmoid())

    def _actions(self, memory: MemoryT) -> Tensor:
        """Return the action id that copying each source position counts towards. [B, S]"""
        return memory.source.copy_ids

    @abstractmethod
    def _switch(self, given: HeadInput, logits: Callable[[], Tensor]) -> Tensor:
        """Return the logit of p_gen, the probability of generating a word instead of copying one.

        `logits()` computes the costly vocabulary logits, for a head that needs them.
        """
