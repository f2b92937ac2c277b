"""Heads: from a step's vectors to probabilities of actions."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.rnn.types import IMPOSSIBLE, Memory, safe_log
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
    fallback: Tensor | None = None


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


class Pointer(Softmax, ABC):
    """A head that divides each step's probability between the vocabulary and the source."""

    signals = frozenset({"p_gen"})

    def distribution(self, memory: Memory, given: HeadInput) -> HeadOutput:
        logits = self._logits(memory, given.readout)
        switch = self._switch(given, lambda: logits)[..., None]
        p_gen = switch.sigmoid()
        generated, copied = logits.softmax(-1) * p_gen, given.attention * (-switch).sigmoid()
        places = self._actions(memory)[:, None].expand_as(copied)
        mixed = functional.pad(generated, (0, copied.shape[-1])).scatter_add_(-1, places, copied)
        return HeadOutput(safe_log(mixed), p_gen.squeeze(-1), copying=copied)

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
        return HeadOutput(log_probs, switch.sigmoid(), (copied - generated).sigmoid())

    def _actions(self, memory: Memory) -> Tensor:
        """[B, S] the action that gets each position's share."""
        return memory.source.copy_ids

    @abstractmethod
    def _switch(self, given: HeadInput, logits: Callable[[], Tensor]) -> Tensor:
        """The logit of p_gen. The vocabulary's `logits` cost much, so they come on request."""


class PointerGenerator(Pointer):
    """See et al. 2017; Eq. 9, 12 and 13. P = p_gen P_vocab + (1 - p_gen) attention"""

    def __init__(self, output_size: int, bias: bool, switch_size: int) -> None:
        super().__init__(output_size, bias)
        self.switch = nn.Linear(switch_size, 1)

    def _switch(self, given: HeadInput, logits: Callable[[], Tensor]) -> Tensor:
        return self.switch(torch.cat([given.features, given.embedded], -1)).squeeze(-1)


class CopyNet(Pointer):
    """Gu et al. 2016; Eq. 10 and 11. One softmax over words and positions.

    That is a pointer-generator whose p_gen is the words' share of the normaliser.
    """

    def _switch(self, given: HeadInput, logits: Callable[[], Tensor]) -> Tensor:
        return logits().logsumexp(-1) - given.scores.logsumexp(-1)


class _ByPosition(PointerGenerator):
    """Pointing at a position is an action of its own, and never adds to a word's probability.

    Training therefore tells the switch to point only at words that cannot be generated.
    """

    def distribution(self, memory: Memory, given: HeadInput) -> HeadOutput:
        return super().distribution(memory, given)._replace(copying=None)

    def _actions(self, memory: Memory) -> Tensor:
        ids = memory.source.ids
        positions = torch.arange(ids.shape[1], device=ids.device)
        return (len(memory.output_weights) + positions).expand_as(ids)


class PointerSoftmax(_ByPosition):
    """Gulcehre et al. 2016; Eq. 8. P = p_gen P_vocab ⊕ (1 - p_gen) attention"""

    def _switch(self, given: HeadInput, logits: Callable[[], Tensor]) -> Tensor:
        return self.switch(given.features).squeeze(-1)


class SwitchingPointer(_ByPosition):
    """Nallapati et al. 2016; Eq. 9. The switch is hard, and points at the most attended word."""

    def distribution(self, memory: Memory, given: HeadInput) -> HeadOutput:
        output = super().distribution(memory, given)
        assert output.p_gen is not None
        points = output.p_gen[..., None] < 0.5
        elsewhere = given.attention < given.attention.amax(-1, keepdim=True)
        words = points.expand(-1, -1, len(memory.output_weights))
        return output._replace(fallback=torch.cat([words, elsewhere | ~points], -1))
