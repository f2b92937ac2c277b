"""Bottom-Up: a content selector masks what the pointer may copy."""

from collections.abc import Callable
from math import log

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.mechanisms.pointer import PointerGenerator
from summ_core.models.output_heads import HeadInput, HeadOutput
from summ_core.models.protocol import IMPOSSIBLE, LossInput
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.encoders import Bidirectional
from summ_core.models.rnn.parts import Blueprint, Refiner
from summ_core.models.rnn.types import Encoding, Memory
from summ_core.models.signals import Signal

mechanism = mechanisms()["bottom_up"]

THRESHOLD = 0.15  # the paper's ε
COPY_SCALE = 2.0  # its λ, which gives back what the mask takes from copying


@mechanism.part
class ContentSelector(Refiner):
    """This tagger marks the words worth copying.

    It reads the summarizer's embeddings, and sends no gradient back to them.
    """

    signals = (
        Signal(
            "copy_mask",
            ("source",),
            "The words that the pointer may copy, by the selector's score. The rest are masked.",
            chart="Mask",
            label="the mask",
        ),
    )

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        size = max(1, blueprint.state_size // 4)
        self.rnn = Bidirectional(nn.LSTM, blueprint.config.embedding_size, size)
        self.score = nn.Linear(2 * size, 1)

    def forward(self, encoding: Encoding) -> Encoding:
        source = encoding.source
        logits = self.score(self.rnn.read(source.mask, encoding.inputs.detach())[0])[..., 0]
        scores = logits.sigmoid() * source.visible
        is_kept = (scores > THRESHOLD) | (scores == scores.amax(1, keepdim=True))
        return encoding.adding(selector_logits=logits, copy_mask=scores * is_kept)


@mechanism.part
class MaskedPointer(PointerGenerator):
    """This pointer copies only words that the content selector marks, but trains with no mask.

    After masking, the probabilities of generating and of copying must sum to 1 again. Shifting the
    logit of p_gen, the probability of generating, does that.
    """

    def distribution(self, memory: Memory, given: HeadInput) -> HeadOutput:
        return super().distribution(memory, self._masked(memory, given))

    def score(self, memory: Memory, given: HeadInput, actions: Tensor) -> HeadOutput:
        return super().score(memory, self._masked(memory, given), actions)

    def _masked(self, memory: Memory, given: HeadInput) -> HeadInput:
        if self.training:
            return given
        is_masked = memory.encoding.values["copy_mask"][:, None] == 0
        scores = given.scores.log_softmax(-1).masked_fill(is_masked, IMPOSSIBLE) + log(COPY_SCALE)
        return given._replace(attention=scores.softmax(-1), scores=scores)

    def _switch(self, given: HeadInput, logits: Callable[[], Tensor]) -> Tensor:
        switch = super()._switch(given, logits)
        return switch if self.training else switch - given.scores.logsumexp(-1)


def copied_words(words: Tensor, mask: Tensor, summary: Tensor) -> Tensor:
    """Mark the source `words` [B, S] that the `summary` [B, T] copied. -> [B, S]

    `mask` is true on the source's real tokens. From left to right, the summary is matched by the
    longest runs of words that the source also has, each at its first occurrence there.
    """
    same = (words[:, None] == summary[..., None]) & mask[:, None]  # [B, T, S]
    runs = [torch.zeros_like(words)]  # from each pair of places on, the last step first
    for matches in reversed(same.unbind(1)):
        runs.append(matches * (1 + functional.pad(runs[-1][:, 1:], (0, 1))))
    lengths, starts = torch.stack(runs[:0:-1]).max(-1, keepdim=True)  # [T, B, 1]
    places = torch.arange(words.shape[1], device=words.device)
    copied, covered = torch.zeros_like(mask), torch.zeros_like(starts[0])
    for step, (length, start) in enumerate(zip(lengths, starts, strict=True)):
        length = length * (covered <= step)
        copied |= (places >= start) & (places < start + length)
        covered = covered.maximum(step + length)
    return copied


@mechanism.loss("selector", per="word", in_warm_start=False)
def selection(given: LossInput) -> Tensor:
    logits = given.memory.encoding.values["selector_logits"]
    copied = copied_words(given.source.copy_ids, given.source.mask, given.actions)
    return functional.binary_cross_entropy_with_logits(logits, copied.to(logits), reduction="none")
