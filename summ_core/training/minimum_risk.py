"""Minimum risk training (Shen et al. 2016; for headlines, Ayana et al. 2016)."""

from math import inf

import torch
from torch import Tensor
from torch.nn import functional

from summ_core.training.policy_gradient import Episode, Estimate, Estimator
from summ_core.training.strategies import MinimumRisk


class ExpectedRisk(Estimator):
    """This loss is the expected cost Σ Q(y) (1 - R(y)) over the reference and distinct samples y.

    R is the reward. Q is the model's probability P(y) to the power of the strategy's `sharpness`,
    scaled to sum to 1 over these summaries.
    """

    def forward(self, episode: Episode, strategy: MinimumRisk) -> Estimate:
        both = episode.references, episode.sample(False)
        length = max(each.actions.shape[2] for each in both)
        padded = [functional.pad(x.actions, (0, length - x.actions.shape[2])) for x in both]
        actions = torch.cat(padded, 1)  # [B, 1 + K, T]
        scores = strategy.sharpness * torch.cat([each.log_probs for each in both], 1)
        shares = scores.masked_fill(_is_repeat(actions), -inf).softmax(1)
        rewards = episode.rewards_of(actions)
        return Estimate((shares * (1 - rewards)).sum(1), rewards[:, 1:].mean(1))


def _is_repeat(actions: Tensor) -> Tensor:
    """Mark each summary that repeats an earlier summary of the same text. [B, K, T] -> [B, K]"""
    return (actions[:, :, None] == actions[:, None]).all(-1).tril(-1).any(-1)
