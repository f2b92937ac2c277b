"""Losses whose gradient estimates that of an expected reward (survey §3.2)."""

from collections.abc import Callable
from typing import Any, NamedTuple

from torch import Tensor, nn

from summ_core.models.protocol import Trainable
from summ_core.models.source import Source
from summ_core.models.tensors import discounted
from summ_core.training.rollouts import Rollout


class Episode(NamedTuple):
    """An episode holds a batch for a policy-gradient loss, with functions to sample and reward."""

    model: Trainable
    source: Source
    references: Rollout  # K is 1
    sample: Callable[[bool], Rollout]  # whether the greedy summary follows the samples
    rewards_of: Callable[[Tensor], Tensor]  # actions [B, K, T] -> [B, K]


class Estimate(NamedTuple):
    """This holds each text's policy-gradient loss and reward [B], as means over its samples."""

    loss: Tensor
    reward: Tensor


class Estimator(nn.Module):
    """This module computes the REINFORCE loss, and is the base of the other reward-based losses.

    The loss is -(R - b) log P, for a sample with reward R and probability P, where b is the mean
    reward of the text's other samples. See Eq. 39 of the NATS survey (Shi et al.).

    Any weights of a subclass are trained with the model's and saved for resuming the run, but are
    left out of the model's checkpoint.
    """

    def __init__(self, embedding_size: int) -> None:
        super().__init__()

    def forward(self, episode: Episode, strategy: Any) -> Estimate:
        actions, log_probs = episode.sample(False)
        rewards = episode.rewards_of(actions)
        return reinforced(log_probs, rewards, mean_of_others(rewards, 1))


class GreedyBaseline(Estimator):
    """This is the self-critical loss: REINFORCE with the greedy summary's reward as the baseline.

    See Eq. 41 of the NATS survey (Shi et al.).
    """

    def forward(self, episode: Episode, strategy: Any) -> Estimate:
        actions, log_probs = episode.sample(True)
        rewards = episode.rewards_of(actions)
        return reinforced(log_probs[:, :-1], rewards[:, :-1], rewards[:, -1:])


def reinforced(log_probs: Tensor, rewards: Tensor, baseline: Tensor) -> Estimate:
    return Estimate(-((rewards - baseline) * log_probs).mean(1), rewards.mean(1))


def actor_critic_losses(
    log_probs: Tensor, values: Tensor, rewards: Tensor, real: Tensor, discount: float
) -> Tensor:
    """Return the sum of the actor's and the critic's losses at each step.

    The critic's `values` learn the return: the sum of the `rewards` from that step on, discounted
    by `discount`. The actor's `log_probs` are weighted by the advantage: the return less the value.
    `real` marks the steps that are not padding. All tensors are [B, steps].
    """
    advantage = discounted(rewards * real, discount) - values
    return (advantage.square() - advantage.detach() * log_probs) * real


def mean_of_others(values: Tensor, dim: int) -> Tensor:
    """Return, for each value, the mean of the others along `dim`: an unbiased baseline."""
    return (values.sum(dim, keepdim=True) - values) / (values.shape[dim] - 1)
