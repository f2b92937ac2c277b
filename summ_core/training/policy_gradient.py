"""Losses whose gradient estimates that of an expected reward (survey §3.2)."""

from collections.abc import Callable
from typing import Any, NamedTuple

from torch import Tensor

from summ_core.models.protocol import Seq2Seq
from summ_core.models.tensors import discounted
from summ_core.training.rollouts import Policy, roll_out
from summ_core.training.strategies import PolicyGradient, SelfCritical


class Estimate(NamedTuple):
    """[B] each, as a mean over a text's samples."""

    loss: Tensor
    reward: Tensor


def sequence_loss(
    model: Seq2Seq[Any, Any],
    memory: Any,
    openings: Tensor,
    policy: Policy,
    strategy: PolicyGradient,
    rewards_of: Callable[[Tensor], Tensor],
) -> Estimate:
    """Eq. 39 and 41: -(R - b) log P. `rewards_of` maps actions [B, K, T] to [B, K]."""
    count, is_self_critical = strategy.samples, isinstance(strategy, SelfCritical)
    actions, log_probs = roll_out(model, memory, openings, policy, count, is_self_critical)
    every = rewards_of(actions)
    rewards = every[:, :count]
    baseline = every[:, count:] if is_self_critical else mean_of_others(rewards, 1)
    return Estimate(-((rewards - baseline) * log_probs[:, :count]).mean(1), rewards.mean(1))


def actor_critic_losses(
    log_probs: Tensor, values: Tensor, rewards: Tensor, real: Tensor, discount: float
) -> Tensor:
    """The actor follows the advantage, and the critic learns the return. All are [B, steps]."""
    advantage = discounted(rewards * real, discount) - values
    return (advantage.square() - advantage.detach() * log_probs) * real


def mean_of_others(values: Tensor, dim: int) -> Tensor:
    """A baseline that does not depend on its own sample, and so adds no bias."""
    return (values.sum(dim, keepdim=True) - values) / (values.shape[dim] - 1)
