"""Training a sentence rewriter (Chen and Bansal 2018; survey §2.8.3)."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from summ_core.models.protocol import STOP
from summ_core.models.source import pad
from summ_core.models.two_stage import MAX_PICKS, TwoStage
from summ_core.search.selection import draw
from summ_core.text.vocabulary import PAD, Vocabulary
from summ_core.training.batches import make_batch
from summ_core.training.matching import lines_of, matched_sentences, sentences_of, short_pair
from summ_core.training.objectives import PLAIN, Losses, Objective, Seq2SeqObjective, Share
from summ_core.training.pairs import Pair
from summ_core.training.policy_gradient import actor_critic_losses
from summ_core.training.recipe import Recipe, Stage
from summ_core.training.rewards import as_lines, rouge
from summ_core.training.rollouts import Policy, roll_out
from summ_core.training.strategies import ActorCritic

_LONGEST_SENTENCE = 80
_LONGEST_REWRITE = 30


class RewriteObjective(Objective):
    """This objective trains a two-stage model, which extracts sentences and rewrites them.

    First both parts learn from sentences matched with reference lines. Then the extractor learns
    from rewards.
    """

    def __init__(self, model: TwoStage, recipe: Recipe, vocabulary: Vocabulary) -> None:
        super().__init__(recipe, vocabulary)
        self.extractor = model.extractor
        self.abstractor = Seq2SeqObjective(model.abstractor, recipe, vocabulary)

    def forward(self, pairs: Sequence[Pair], stage: Stage = PLAIN, step: int = 0) -> Losses:
        if stage.warm_start:
            return self.abstractor(pairs, stage)
        short = [
            short_pair(sentences[number][:_LONGEST_SENTENCE], line)
            for pair, sentences in zip(pairs, map(sentences_of, pairs), strict=True)
            for number, line in matched_sentences(pair).items()
        ]
        share = self.share_of(pairs)
        if not isinstance(stage.strategy, ActorCritic):
            total, cross_entropy, _ = self.abstractor(short, stage)
            return Losses(total + self._imitation_loss(share), cross_entropy)
        with torch.no_grad():
            cross_entropy = self.abstractor(short).cross_entropy
        total, reward = self._actor_critic(share, stage.strategy)
        return Losses(total, cross_entropy, reward)

    def _imitation_loss(self, share: Share) -> Tensor:
        source = share.batch.source
        matched = [list(matched_sentences(pair))[:MAX_PICKS] for pair in share.batch.pairs]
        wanted = pad([[number + 1 for number in numbers] for numbers in matched])
        wanted = functional.pad(wanted, (0, MAX_PICKS + 1 - wanted.shape[1]), value=STOP)
        wanted, embeddings = wanted.to(source.ids.device), self.abstractor.model.embed(source)
        log_probs = self.extractor(source, embeddings, lambda step, _: wanted[:, step]).log_probs
        chosen, real = log_probs.gather(-1, wanted[..., None])[..., 0], _up_to_the_stop(wanted)
        return -share.by_text * ((chosen * real).sum(1) / real.sum(1)).sum()

    def _actor_critic(self, share: Share, strategy: ActorCritic) -> tuple[Tensor, Tensor]:
        def sample(step: int, log_probs: Tensor) -> Tensor:
            picks = draw(log_probs.exp(), torch.rand(len(log_probs), device=log_probs.device))
            return picks if step < MAX_PICKS else torch.full_like(picks, STOP)

        source = share.batch.source
        embeddings = self.abstractor.model.embed(source).detach()  # the abstractor stays as it is
        picks, log_probs, values = self.extractor(source, embeddings, sample)
        real = _up_to_the_stop(picks)
        rewards = self._rewards(share.batch.pairs, picks * real)
        chosen = log_probs.gather(-1, picks[..., None])[..., 0]
        chosen = functional.pad(chosen[:, :MAX_PICKS], (0, 1))  # the last stop is no choice
        losses = actor_critic_losses(chosen, values, rewards, real, strategy.discount)
        return share.by_text * losses.sum(), share.by_text * rewards[picks * real == STOP].sum()

    def _rewards(self, pairs: Sequence[Pair], picks: Tensor) -> Tensor:
        """Reward each of the extractor's picks.

        A sentence earns its rewrite's ROUGE-L against the reference's line in the same place. The
        stop earns the whole summary's ROUGE-1.
        """
        picked = [
            [sentences[pick - 1][:_LONGEST_SENTENCE] for pick in row if pick != STOP]
            for sentences, row in zip(map(sentences_of, pairs), picks.tolist(), strict=True)
        ]
        rewrites = iter(self._rewrite([words for row in picked for words in row], picks.device))
        rewards = torch.zeros(picks.shape)
        for row, pair in enumerate(pairs):
            written = [next(rewrites) for _ in picked[row]]
            for step, (rewrite, line) in enumerate(zip(written, lines_of(pair), strict=False)):
                rewards[row, step] = rouge("rougeL", rewrite, as_lines(line))
            rewards[row, len(written)] = rouge("rouge1", "\n".join(written), as_lines(pair.summary))
        return rewards.to(picks.device)

    @torch.no_grad()
    def _rewrite(self, sentences: list[list[str]], device: torch.device) -> list[str]:
        pairs, model = [short_pair(words, []) for words in sentences], self.abstractor.model
        source, actions, _ = make_batch(pairs, self.recipe, self.codec.vocabulary, device)
        policy = Policy([], _LONGEST_REWRITE)
        no_openings = torch.full_like(actions, PAD)
        rollout = roll_out(model, model.encode(source), no_openings, policy, 0, with_greedy=True)
        rows = rollout.actions[:, 0].tolist()
        return [as_lines(self.words_of(*pair)) for pair in zip(rows, pairs, strict=True)]


def _up_to_the_stop(picks: Tensor) -> Tensor:
    stops = picks == STOP
    return stops.cumsum(1) - stops.long() == 0
