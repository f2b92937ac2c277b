"""Coarse-to-fine attention (survey §2.7.3)."""

import torch
from torch import Tensor
from torch.nn import functional

from summ_core.models.mechanisms.hierarchical import (
    CHUNK_ATTENTION,
    HierarchicalAttention,
    HierarchicalEncoder,
)
from summ_core.models.protocol import IMPOSSIBLE, LossInput, Signals
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.parts import Blueprint, RuleInput
from summ_core.models.sentence_tensors import by_position, sentence_sums
from summ_core.models.source import Source
from summ_core.models.tensors import discounted, step_weights
from summ_core.text.vocabulary import PAD

mechanism = mechanisms()["coarse_to_fine"]

mechanism.part(HierarchicalEncoder)

_SOFT_SHARE = 0.5
_DISCOUNT = 0.5
_LOWEST_REWARD = -12.0


@mechanism.part
class CoarseToFine(HierarchicalAttention):
    """This attention rule picks one sentence at each step, and attends only to its words.

    Decoding picks the likeliest sentence, and training samples one. A random half of the decoder's
    steps in training are soft instead: they scale each word's attention by its sentence's
    probability (the NATS survey's Eq. 25), so that the choice is good enough for REINFORCE to start
    from.

    With `steered_choice`, every step normalises the words' scores within each sentence, as Ling and
    Rush do, so that those scores cannot make up for a poor choice. The choice then also depends on
    which sentences earlier steps picked.
    """

    signals = (CHUNK_ATTENTION,)

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        config = blueprint.config
        self.steer = (
            step_weights(config.decoder_size, [0.0, 2.0, 0.0]) if config.steered_choice else None
        )

    def forward(self, scores: Tensor, given: RuleInput) -> tuple[Tensor, Tensor, Signals]:
        log_weights, source = self.log_weights(given), given.step.memory.source
        coverage = last = torch.zeros_like(log_weights)
        if self.steer:
            coverage, last = given.history.unbind(2) if given.history.numel() else (coverage, last)
            cues = torch.stack([coverage.log1p(), last, functional.pad(last[..., :-1], (1, 0))], -1)
            steering = (cues * self.steer(given.hidden)[:, :, None]).sum(-1)
            log_weights = (log_weights + steering).log_softmax(-1)
            scores = _within_sentences(scores + given.step.memory.padding, source)
        weights = log_weights.exp()
        chosen = log_weights.argmax(-1, keepdim=True)
        is_soft = torch.zeros_like(chosen, dtype=torch.bool)
        if self.training:
            chosen = weights.flatten(0, 1).multinomial(1).view_as(chosen)
            is_soft = torch.rand(chosen.shape, device=chosen.device) < _SOFT_SHARE
        hard = torch.full_like(log_weights, IMPOSSIBLE).scatter(-1, chosen, 0.0)
        taken = log_weights.where(is_soft, hard)
        choice = log_weights.gather(-1, chosen).masked_fill(is_soft, 0.0).squeeze(-1)
        signals = {"chunk_attention": weights, "choice_log_prob": choice}
        history = torch.stack([coverage + taken.exp(), taken.exp()], 2)
        return scores + by_position(taken, source), history, signals


def _within_sentences(scores: Tensor, source: Source) -> Tensor:
    """Take a log-softmax over each sentence's words."""
    sentences = source.sentences[:, None].expand_as(scores)
    tops = scores.detach().scatter_reduce(
        -1, sentences, scores.detach(), "amax", include_self=False
    )
    scores = scores - tops.gather(-1, sentences)
    return scores - sentence_sums(scores.exp(), sentences).log()


@mechanism.loss("choice", weight=0.3)
def reinforce_choices(given: LossInput) -> Tensor:
    """Compute the REINFORCE loss [B, T] that trains each step's choice of sentence.

    A step's reward is the log-probability of its reference word. The baseline is the mean
    discounted return of the batch's other texts at that step.
    """
    real = given.actions != PAD  # [B, T]
    returns = discounted(given.log_probs.detach().clamp(min=_LOWEST_REWARD) * real, _DISCOUNT)
    baseline = (returns.sum(0) - returns) / (real.sum(0) - 1).clamp(min=1)
    return -(returns - baseline) * given.signals["choice_log_prob"]
