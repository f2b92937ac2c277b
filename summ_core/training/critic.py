"""A learned critic (Li et al. 2018): the reward is how much a summary passes for a person's.

The paper updates actor and critic in turn, and its critic reads the actor's encoder. Here one step
updates both, and the critic reads the actor's embeddings, which every kind of model has.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.text.vocabulary import PAD, UNKNOWN
from summ_core.training.policy_gradient import (
    Episode,
    Estimate,
    Estimator,
    mean_of_others,
    reinforced,
)
from summ_core.training.strategies import LearnedCritic

_SIZE = 48


class Critic(Estimator):
    """This loss rewards samples with a classifier, and trains it to tell references from samples.

    The reward is the classifier's probability that a person wrote the summary: V = σ(v · tanh(W
    [h_text; h_summary] + b)). Each h is a GRU's encoding; v, W and b are learned.
    """

    def __init__(self, embedding_size: int) -> None:
        super().__init__(embedding_size)
        self.text, self.summary = _Reader(embedding_size), _Reader(embedding_size)
        self.judge = nn.Sequential(nn.Linear(4 * _SIZE, _SIZE), nn.Tanh(), nn.Linear(_SIZE, 1))

    def forward(self, episode: Episode, strategy: LearnedCritic) -> Estimate:
        actions, log_probs = episode.sample(False)
        with torch.autocast(actions.device.type, enabled=False):  # as for every RNN here
            human, sampled = self.logits(episode, episode.references.actions, actions)
        values = sampled.detach().sigmoid()
        actor = reinforced(log_probs, values, mean_of_others(values, 1))
        # The samples together weigh as much as the reference, so that chance is one half.
        critic = functional.softplus(-human).mean(1) + functional.softplus(sampled).mean(1)
        return Estimate(actor.loss + critic, episode.rewards_of(actions).mean(1))

    def logits(self, episode: Episode, *summaries: Tensor) -> list[Tensor]:
        """Return the classifier's logit that a person wrote each summary.

        Each of `summaries` holds K summaries of each of the episode's B texts, as T actions, and
        gives one tensor. [B, K, T] -> [B, K]
        """
        model, source, found = episode.model, episode.source, []
        text = self.text(model.embed(source).detach(), source.mask)[:, None]
        for actions in summaries:
            words = model.embed_actions(source, actions.flatten(1)).detach()
            # References hold more unknown words than samples do, and the actor must not learn so.
            is_read = ((actions != PAD) & (actions != UNKNOWN)).flatten(0, 1)
            read = self.summary(words.reshape(*is_read.shape, -1), is_read)
            read = read.unflatten(0, actions.shape[:2])
            found.append(self.judge(torch.cat([text.expand_as(read), read], 2))[..., 0])
        return found


class _Reader(nn.Module):
    """This module encodes a sequence with a GRU in each direction, skipping words not in `mask`."""

    def __init__(self, embedding_size: int) -> None:
        super().__init__()
        self.rnns = nn.ModuleList(nn.GRU(embedding_size, _SIZE, batch_first=True) for _ in range(2))

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        """Return the last states of both directions. [N, T, E] and [N, T] -> [N, 2 H]"""
        last, states = (mask.sum(1) - 1).clamp(min=0)[:, None, None], []
        ways = (words.float(), mask), (words.float().flip(1), mask.flip(1))
        for rnn, (row, is_read) in zip(self.rnns, ways, strict=True):
            order = (~is_read).byte().argsort(dim=1, stable=True)  # the marked words first
            states.append(rnn(row.take_along_dim(order[..., None], 1))[0].take_along_dim(last, 1))
        return torch.cat(states, 2)[:, 0]
