"""Draws attention to the words after the one just copied, and away from those used already."""

import torch
from torch import Tensor
from torch.nn import functional

from summ_core.models.protocol import Signals
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.parts import AttentionRule, Blueprint, RuleInput
from summ_core.models.sentence_tensors import sentence_sums
from summ_core.models.tensors import step_weights

mechanism = mechanisms()["copy_bias"]


@mechanism.part
class CopyBias(AttentionRule):
    order = 40

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.strength = step_weights(blueprint.config.decoder_size, [3.0, 1.0, 0.5, 1.0, -1.0, 0.0])

    def start(self, blank: Tensor) -> Tensor:
        return torch.stack([blank, blank], 2)  # [B, K, 2, S]

    def forward(self, scores: Tensor, given: RuleInput) -> tuple[Tensor, Tensor, Signals]:
        copied, sentences = given.step.copied, given.step.memory.source.sentences[:, None]
        cursor, used = given.history.unbind(2)
        # A word that is not in the source leaves the cursor where it was.
        cursor = torch.addcmul(copied, cursor, 1 - copied.sum(-1, keepdim=True))
        used = used + copied
        length = scores.shape[-1]
        passed = functional.pad(cursor.cumsum(-1), (5, 0))
        later, far = passed[..., 4:-1], passed[..., :length]
        cues = [
            functional.pad(cursor, (1, -1)),  # the next word
            later - far,  # the next four
            later,
            sentence_sums(cursor, sentences),
            used,
            sentence_sums(used, sentences).mul(0.25).tanh(),
        ]
        bias = self.strength(given.hidden)[:, :, None] @ torch.stack(cues, 2)  # [B, K, 1, S]
        return scores + bias.squeeze(2), torch.stack([cursor, used], 2), {}
