"""Attention rules: applied in order to the scores, before the softmax. Scores are [B, K, S]."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.kernels.additive import Term
from summ_core.models.rnn.types import Encoding, StepInput


class RuleInput(NamedTuple):
    moment: StepInput
    hidden: Tensor  # [B, K, H] the decoder's new state
    history: Tensor  # the rule's own, for each hypothesis
    prepared: Any  # the rule's own, for each document


class RuleOutput(NamedTuple):
    scores: Tensor
    history: Tensor
    signals: Mapping[str, Tensor] = MappingProxyType({})  # fields of Signals


class Rule(nn.Module):
    """A rule overrides the hooks that it needs, listed here in the order that they run."""

    signals: frozenset[str] = frozenset()

    def shifts(self, encoding: Encoding) -> list[Tensor]:
        """Inputs [B, A] for the concat scorer that hold for a whole document."""
        return []

    def prepare(self, encoding: Encoding) -> Any:
        """Tensors or banks [B, ...], alone or in a tuple."""
        return None

    def start(self, blank: Tensor) -> Tensor:
        """The first history, given zeros [B, 1, S]."""
        return blank[..., :0]

    def terms(self, history: Tensor) -> list[Term]:
        """Inputs for the concat scorer."""
        return []

    def forward(self, scores: Tensor, given: RuleInput) -> RuleOutput:
        return RuleOutput(scores, given.history)

    def remember(self, history: Tensor, attention: Tensor) -> Tensor:
        """The history once the attention is known."""
        return history


class Coverage(Rule):
    """See et al. 2017; Eq. 17. Each position's score reads the attention that it has had."""

    def __init__(self, attention_size: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(attention_size))

    def start(self, blank: Tensor) -> Tensor:
        return blank

    def terms(self, history: Tensor) -> list[Term]:
        return [(history, self.weights)]

    def remember(self, history: Tensor, attention: Tensor) -> Tensor:
        return history + attention


class Temporal(Rule):
    """Paulus et al. 2017; Eq. 14, in log space, where the paper's exponentials cannot overflow."""

    def forward(self, scores: Tensor, given: RuleInput) -> RuleOutput:
        earlier = given.history  # the log-sum-exp of earlier scores; empty at the first step
        if earlier.numel() == 0:
            return RuleOutput(scores, scores)
        return RuleOutput(scores - earlier, torch.logaddexp(earlier, scores))


class ImportanceBias(Rule):
    """Draws attention to important words, and to sentences that are full of them."""

    def __init__(self, decoder_size: int) -> None:
        super().__init__()
        self.strength = _strengths(decoder_size, [0.5, 0.5])

    def prepare(self, encoding: Encoding) -> Tensor:
        assert encoding.importance is not None
        sentences, real = encoding.source.sentences[:, None], encoding.source.mask[:, None].float()
        word = encoding.importance[:, None]
        total = _sentence_sums(word.sigmoid() * real, sentences)
        mean = total / _sentence_sums(real, sentences).clamp(min=1)
        return torch.cat([functional.logsigmoid(word), (mean + 0.01).log()], 1)  # [B, 2, S]

    def forward(self, scores: Tensor, given: RuleInput) -> RuleOutput:
        biased = torch.baddbmm(scores, self.strength(given.hidden), given.prepared)
        return RuleOutput(biased, given.history)


class CopyBias(Rule):
    """Draws attention to the words after the one just copied, and away from those used already."""

    def __init__(self, decoder_size: int) -> None:
        super().__init__()
        self.strength = _strengths(decoder_size, [3.0, 1.0, 0.5, 1.0, -1.0, 0.0])

    def start(self, blank: Tensor) -> Tensor:
        return torch.stack([blank, blank], 2)  # [B, K, 2, S]

    def forward(self, scores: Tensor, given: RuleInput) -> RuleOutput:
        copied, sentences = given.moment.copied, given.moment.memory.source.sentences[:, None]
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
            _sentence_sums(cursor, sentences),
            used,
            _sentence_sums(used, sentences).mul(0.25).tanh(),
        ]
        bias = self.strength(given.hidden)[:, :, None] @ torch.stack(cues, 2)
        return RuleOutput(scores + bias.squeeze(2), torch.stack([cursor, used], 2))


def _strengths(decoder_size: int, initial: list[float]) -> nn.Linear:
    """How much each cue counts, chosen afresh at each step."""
    layer = nn.Linear(decoder_size, len(initial))
    nn.init.zeros_(layer.weight)
    layer.bias = nn.Parameter(torch.tensor(initial))
    return layer


def _sentence_sums(values: Tensor, sentences: Tensor) -> Tensor:
    """At each position, the sum of `values` over its sentence."""
    sentences = sentences.expand_as(values)
    return torch.zeros_like(values).scatter_add(-1, sentences, values).gather(-1, sentences)
