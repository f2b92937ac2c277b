"""Heads: from a step's vectors to probabilities of actions."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.protocol import IMPOSSIBLE, Signals
from summ_core.models.rnn.parts import Blueprint, Part
from summ_core.models.rnn.types import Memory
from summ_core.models.tensors import safe_log
from summ_core.text.vocabulary import PAD


class HeadInput(NamedTuple):
    """[B, K, ...] from a step, and [B, T, ...] when forcing."""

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


class Softmax(Part):
    """Eq. 6: the vocabulary alone."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        zeros = torch.zeros(blueprint.vocabulary.output_size)
        self.bias = nn.Parameter(zeros) if blueprint.config.family == "nats" else None

    def distribution(self, memory: Memory, given: HeadInput) -> HeadOutput:
        """Log-probabilities of every action."""
        return HeadOutput(self._logits(memory, given.readout).log_softmax(-1), {})

    def score(self, memory: Memory, given: HeadInput, actions: Tensor) -> HeadOutput:
        """Log-probabilities of `actions` [B, T] alone, projecting real tokens only."""
        real = actions != PAD
        losses = functional.cross_entropy(
            self._logits(memory, given.readout[real]), actions[real], reduction="none"
        )
        return HeadOutput(losses.new_zeros(actions.shape).masked_scatter(real, -losses), {})

    def _logits(self, memory: Memory, readout: Tensor) -> Tensor:
        return functional.linear(readout, memory.output_weights, self.bias)


class Pointer(Softmax, ABC):
    """A head that divides each step's probability between the vocabulary and the source."""

    def distribution(self, memory: Memory, given: HeadInput) -> HeadOutput:
        logits = self._logits(memory, given.readout)
        switch = self._switch(given, lambda: logits)[..., None]
        p_gen = switch.sigmoid()
        generated, copied = logits.softmax(-1) * p_gen, given.attention * (-switch).sigmoid()
        places = self._actions(memory)[:, None].expand_as(copied)
        mixed = functional.pad(generated, (0, copied.shape[-1])).scatter_add_(-1, places, copied)
        return HeadOutput(safe_log(mixed), {"p_gen": p_gen.squeeze(-1)}, copying=copied)

    def score(self, memory: Memory, given: HeadInput, actions: Tensor) -> HeadOutput:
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

    def _actions(self, memory: Memory) -> Tensor:
        """[B, S] the action that gets each position's share."""
        return memory.source.copy_ids

    @abstractmethod
    def _switch(self, given: HeadInput, logits: Callable[[], Tensor]) -> Tensor:
        """The logit of p_gen. The vocabulary's `logits` cost much, so they come on request."""
