"""Heads: from a step's vectors to probabilities of actions."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.rnn.types import IMPOSSIBLE, Memory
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
    p_gen: Tensor | None = None
    copy_share: Tensor | None = None
    copying: Tensor | None = None


class Softmax(nn.Module):
    """Eq. 6: the vocabulary alone."""

    signals: frozenset[str] = frozenset()

    def __init__(self, output_size: int, bias: bool) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(output_size)) if bias else None

    def distribution(self, memory: Memory, given: HeadInput) -> HeadOutput:
        """Log-probabilities of every action."""
        return HeadOutput(self._logits(memory, given.readout).log_softmax(-1))

    def score(self, memory: Memory, given: HeadInput, actions: Tensor) -> HeadOutput:
        """Log-probabilities of `actions` [B, T] alone, projecting real tokens only."""
        real = actions != PAD
        losses = functional.cross_entropy(
            self._logits(memory, given.readout[real]), actions[real], reduction="none"
        )
        return HeadOutput(losses.new_zeros(actions.shape).masked_scatter(real, -losses))

    def _logits(self, memory: Memory, readout: Tensor) -> Tensor:
        return functional.linear(readout, memory.output_weights, self.bias)


class PointerGenerator(Softmax):
    """See et al. 2017; Eq. 9, 12 and 13. P = p_gen P_vocab + (1 - p_gen) attention"""

    signals = frozenset({"p_gen"})

    def __init__(self, output_size: int, bias: bool, switch_size: int) -> None:
        super().__init__(output_size, bias)
        self.switch = nn.Linear(switch_size, 1)

    def distribution(self, memory: Memory, given: HeadInput) -> HeadOutput:
        switch = self._switch(given)[..., None]
        p_gen = switch.sigmoid()
        generated = self._logits(memory, given.readout).softmax(-1) * p_gen
        copied = given.attention * (-switch).sigmoid()
        places = memory.source.copy_ids[:, None].expand_as(copied)
        mixed = functional.pad(generated, (0, copied.shape[-1])).scatter_add_(-1, places, copied)
        return HeadOutput(mixed.log_(), p_gen.squeeze(-1), copying=copied)

    def score(self, memory: Memory, given: HeadInput, actions: Tensor) -> HeadOutput:
        # In log space throughout, so that a saturated switch leaves the loss finite.
        switch = self._switch(given)
        in_vocabulary = actions < len(memory.output_weights)
        generated = super().score(memory, given, actions.where(in_vocabulary, PAD)).log_probs
        generated = generated.where(in_vocabulary, IMPOSSIBLE) + functional.logsigmoid(switch)
        holds = memory.source.copy_ids[:, None] == actions[..., None]  # [B, T, S]
        copied = given.scores.log_softmax(-1).where(holds, IMPOSSIBLE).logsumexp(-1)
        copied = copied + functional.logsigmoid(-switch)
        log_probs = torch.logaddexp(generated, copied).where(actions != PAD, 0.0)
        return HeadOutput(log_probs, switch.sigmoid(), (copied - generated).sigmoid())

    def _switch(self, given: HeadInput) -> Tensor:
        return self.switch(torch.cat([given.features, given.embedded], -1)).squeeze(-1)
