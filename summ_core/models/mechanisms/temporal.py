"""Temporal attention (Eq. 14), in log space, where the paper's exponentials cannot overflow."""

import torch
from torch import Tensor

from summ_core.models.protocol import Signals
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.parts import AttentionRule, RuleInput

mechanism = mechanisms()["temporal"]


@mechanism.part
class Temporal(AttentionRule):
    order = 50

    def forward(self, scores: Tensor, given: RuleInput) -> tuple[Tensor, Tensor, Signals]:
        earlier = given.history  # [B, K, S] the log-sum-exp of earlier scores; empty at first
        if earlier.numel() == 0:
            return scores, scores, {}
        return scores - earlier, torch.logaddexp(earlier, scores), {}
