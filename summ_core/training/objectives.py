"""What training minimises."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from operator import add
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from summ_core import processes
from summ_core.engine.engine import constraints_of
from summ_core.engine.word_codec import WordCodec
from summ_core.models.protocol import IMPOSSIBLE, Forced, LossInput, Trainable
from summ_core.models.source import to_word
from summ_core.text.tokens import UNKNOWN_WORD
from summ_core.text.vocabulary import END, PAD, Vocabulary
from summ_core.training.batches import Batch, make_batch
from summ_core.training.critic import Critic
from summ_core.training.matching import matched_sentences, sentences_of
from summ_core.training.minimum_risk import ExpectedRisk
from summ_core.training.pairs import Pair
from summ_core.training.policy_gradient import Episode, Estimator, GreedyBaseline
from summ_core.training.recipe import Recipe, Stage
from summ_core.training.rewards import Attempt, as_lines, load_reward, opening_reward
from summ_core.training.rollouts import Policy, Rollout, force_partly, roll_out
from summ_core.training.strategies import EndToEnd, PolicyGradient, ScheduledSampling

_UNREACHABLE = -12.0  # the log-probability of a word that hard attention has put out of reach
_ESTIMATORS: dict[str, type[Estimator]] = {
    "reinforce": Estimator,
    "mixer": Estimator,
    "self-critical": GreedyBaseline,
    "minimum-risk": ExpectedRisk,
    "learned-critic": Critic,
}
PLAIN = Stage(steps=1)


class Losses(NamedTuple):
    """These are the losses of one process's part of a batch.

    Averaging them over all processes gives the whole batch's losses.
    """

    total: Tensor
    cross_entropy: Tensor  # for each summary token, in nats
    reward: Tensor | None = None  # of the summaries that were sampled


class Share(NamedTuple):
    """A share is one process's part of a batch, with factors that turn its sums into means."""

    batch: Batch
    by_token: float
    by_word: float  # of the sources
    by_text: float


class Objective(nn.Module, ABC):
    """An objective computes a batch's losses.

    It is a module so that DistributedDataParallel can wrap it.
    """

    def __init__(self, recipe: Recipe, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.recipe = recipe
        self.codec = WordCodec(vocabulary, recipe.reading)
        self.estimators = nn.ModuleDict()  # by strategy

    @abstractmethod
    def forward(self, pairs: Sequence[Pair], stage: Stage = PLAIN, step: int = 0) -> Losses:
        """Compute the losses of these pairs. `step` counts from the stage's start."""

    def share_of(self, pairs: Sequence[Pair]) -> Share:
        local = processes.own_share(list(pairs))
        # A process with no pair must still join the backward pass, so it runs one for nothing.
        weight = processes.count() if local else 0
        device = next(self.parameters()).device
        tokens = sum(min(len(pair.summary) + 1, self.recipe.data.summary_tokens) for pair in pairs)
        words = sum(len(pair.words) for pair in pairs)
        batch = make_batch(local or pairs[:1], self.recipe, self.codec.vocabulary, device)
        return Share(batch, weight / tokens, weight / words, weight / len(pairs))

    def policy_for(self, batch: Batch, strategy: PolicyGradient) -> Policy:
        """Make the sampling policy from the recipe's search settings and `strategy`'s changes."""
        search = self.recipe.search.changed(
            min_length=strategy.min_length,
            max_length=strategy.max_length,
            copy_constraint=strategy.copy_constraint,
            whole_phrases=False,
        )
        constraints = constraints_of(self.codec, batch.pairs, batch.source, search)
        return Policy(constraints, search.max_length, strategy.temperature)

    def words_of(self, actions: Sequence[int], pair: Pair) -> list[str]:
        return [to_word(a, pair, self.codec.vocabulary) for a in actions if a not in (PAD, END)]


class Seq2SeqObjective(Objective):
    """This objective trains a sequence-to-sequence model.

    It adds up cross-entropy, the mechanisms' loss terms and any policy-gradient loss. See Eqs. 29
    and 41 of the NATS survey (Shi et al.).
    """

    def __init__(self, model: Trainable, recipe: Recipe, vocabulary: Vocabulary) -> None:
        super().__init__(recipe, vocabulary)
        self.model = model
        width = model.word_weights().embeddings.shape[1]
        used = {stage.strategy.name for stage in recipe.stages if stage.strategy}
        self.estimators.update({x: kind(width) for x, kind in _ESTIMATORS.items() if x in used})

    def forward(self, pairs: Sequence[Pair], stage: Stage = PLAIN, step: int = 0) -> Losses:
        share, strategy = self.share_of(pairs), stage.strategy
        actions, memory = share.batch.actions, self.model.encode(share.batch.source)
        if not isinstance(strategy, PolicyGradient):
            if isinstance(strategy, ScheduledSampling | EndToEnd):
                rate = strategy.truth_rate(step)
                forced = force_partly(
                    self.model, share.batch.source, memory, actions, strategy, rate
                )
            else:
                forced = self.model.force(memory, actions)
            return likelihood_losses(self.model, share, memory, forced, stage)

        is_real, forced = actions != PAD, self.model.force(memory, actions)
        likelihood = likelihood_losses(self.model, share, memory, forced, stage)
        is_opening = is_real.flip(1).cumsum(1).flip(1) > strategy.sampled_tokens(step)
        policy, openings = self.policy_for(share.batch, strategy), actions * is_opening
        log_probs = _reachable(forced.log_probs).where(is_real, 0.0)
        episode = Episode(
            self.model,
            share.batch.source,
            Rollout(actions[:, None], log_probs.sum(1, keepdim=True)),
            partial(roll_out, self.model, memory, openings, policy, strategy.samples),
            partial(self._rewards, share.batch.pairs, strategy, step),
        )
        estimate = self.estimators[strategy.name](episode, strategy)
        policy_loss = share.by_token * (estimate.loss.sum() - log_probs[is_opening].sum())
        # γ moves weight from cross-entropy alone: the mechanisms' terms keep theirs.
        total = likelihood.total + strategy.gamma * (policy_loss - likelihood.cross_entropy)
        return Losses(total, likelihood.cross_entropy, share.by_text * estimate.reward.sum())

    def _rewards(
        self, pairs: Sequence[Pair], strategy: PolicyGradient, step: int, actions: Tensor
    ) -> Tensor:
        """Reward each sampled summary in `actions`, K for each of the B pairs. [B, K, T] -> [B, K]

        If the strategy alternates between rewards, the training `step` picks one.
        """
        attempts, bonuses, weight = [], [], strategy.opening_weight
        for pair, rows in zip(pairs, actions.tolist(), strict=True):
            # ROUGE would pay for writing a corpus's mark for an unknown word.
            reference = as_lines(word for word in pair.summary if word != UNKNOWN_WORD)
            text, opening = as_lines(pair.words), as_lines(sentences_of(pair)[0])
            for summary in (as_lines(self.words_of(row, pair)) for row in rows):
                attempts.append(Attempt(summary, reference, text))
                bonuses.append(weight * opening_reward(summary, opening) if weight else 0.0)
        rewards = load_reward(strategy.rewards[step % len(strategy.rewards)])(attempts)
        totals = list(map(add, rewards, bonuses))
        return torch.tensor(totals, device=actions.device).view(actions.shape[:2])


def likelihood_losses(
    model: Trainable, share: Share, memory: Any, forced: Forced, stage: Stage
) -> Losses:
    """Add up cross-entropy and each of the model's loss terms that the stage gives a weight.

    `memory` is the encoded batch, and `forced` is the decoder's pass over its references.
    """
    source, actions, pairs = share.batch
    real = actions != PAD  # [B, T]
    log_probs = _reachable(forced.log_probs)
    total = cross_entropy = -share.by_token * log_probs.where(real, 0.0).sum()

    def oracle_sentences() -> list[list[int]]:
        return [list(matched_sentences(pair)) for pair in pairs]

    given = LossInput(forced.signals, log_probs, actions, source, memory, oracle_sentences, model)
    means = {
        "token": (share.by_token, real),
        "word": (share.by_word, source.mask),
        "text": (share.by_text, real[:, 0]),
    }
    for term in model.loss_terms:
        if (weight := stage.weight_of(term)) and (term.in_warm_start or not stage.warm_start):
            scale, counted = means[term.per]
            total = total + weight * scale * term.compute(given).where(counted, 0.0).sum()
    return Losses(total, cross_entropy)


def _reachable(log_probs: Tensor) -> Tensor:
    return log_probs.where(log_probs > IMPOSSIBLE / 2, _UNREACHABLE)
