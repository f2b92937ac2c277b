"""ABS: a feed-forward language model with an attention-based encoder, and ABS+'s features."""

import torch
from torch import Tensor, nn

from summ_core.models.networks import layers
from summ_core.models.networks.config import NetworkConfig
from summ_core.models.networks.model import Decoded, Memory, Network
from summ_core.models.networks.past import Past, Vectors
from summ_core.models.output_heads import Head, HeadInput, HeadOutput
from summ_core.models.registry import mechanisms
from summ_core.models.source import Source
from summ_core.text.vocabulary import UNKNOWN, Vocabulary

mechanism = mechanisms()["abs"]

_SMOOTHED = 5  # Q = 2 words on each side


class ExtractiveFeatures(Head[Memory]):
    """This output head of ABS+ adds four weighted source-overlap features to each word's logit.

    The weights are zero, and so leave ABS as it is, until minimum error rate training (MERT) tunes
    them.
    """

    tuned: Tensor

    def __init__(self, output_size: int) -> None:
        super().__init__(output_size)
        self.register_buffer("tuned", torch.zeros(4))

    def distribution(self, memory: Memory, given: HeadInput) -> HeadOutput:
        logits, source = self._logits(memory, given.readout), memory.source
        words = source.ids.where(source.ids < logits.shape[-1], UNKNOWN)  # as ABS writes them
        bonus = indicators(words, source.mask, given.features).to(logits) @ self.tuned
        # A word's places all have the same bonus, so it does not matter which is written last.
        bonus = torch.zeros_like(logits).scatter(-1, words[:, None].expand_as(bonus), bonus)
        return HeadOutput((logits + bonus).log_softmax(-1), {})

    def score(self, memory: Memory, given: HeadInput, actions: Tensor) -> HeadOutput:
        if not self.tuned.any():
            return super().score(memory, given, actions)
        every = self.distribution(memory, given).log_probs
        return HeadOutput(every.gather(-1, actions[..., None])[..., 0], {})


def indicators(words: Tensor, mask: Tensor, last_two: Tensor) -> Tensor:
    """Compute ABS+'s four binary features for writing each source word next. -> [B, T, S, 4]

    `words` [B, S] is the source, and `last_two` [B, T, 2] the last two words written. The features
    say whether the source has the word, the bigram that it would end, the trigram that it would
    end, and the word somewhere before the last word written.
    """
    is_older, is_last = (
        (words[:, None] == x[..., None]) & mask[:, None] for x in last_two.mT.unbind(1)
    )
    places = torch.arange(words.shape[1], device=words.device)
    pair = is_last.roll(1, -1) & (places >= 1)
    triple = pair & is_older.roll(2, -1) & (places >= 2)
    reordered = is_last.sum(-1, keepdim=True) > is_last.cumsum(-1)
    here = torch.stack([torch.ones_like(pair), pair, triple, reordered], -1)
    same = (words[:, :, None] == words[:, None]) & mask[:, None]  # [B, S, S]
    return same[:, None].float() @ here.float() > 0


@mechanism.part
class Abs(Network):
    def __init__(self, config: NetworkConfig, vocabulary: Vocabulary) -> None:
        width, self.window = config.embedding_size, config.window
        super().__init__(config, vocabulary, width)
        self.ordered = nn.Linear(_SMOOTHED * width, width) if config.ordered_window else None
        self.keys = nn.Linear(_SMOOTHED * width, width) if config.window_keys else None
        self.hidden = nn.Linear(self.window * width, config.hidden_size)
        self.query = nn.Linear(self.window * width, width, bias=False)
        self.readout = nn.Linear(config.hidden_size + width, width)
        if not config.pointer:
            self.head = ExtractiveFeatures(self.output_size)

    def read(self, source: Source, words: Tensor, padding: Tensor) -> Vectors:
        around = layers.windows(words, source.mask, _SMOOTHED)
        if self.keys:
            return self.keys(around), self.ordered(around) if self.ordered else words
        if self.ordered:
            return words, self.ordered(around)
        return words, around.unflatten(-1, (_SMOOTHED, -1)).sum(2) / (_SMOOTHED // 2)

    def decode(self, memory: Memory, words: Tensor, past: Past) -> Decoded:
        keys, smoothed = memory.encoded
        context = past.windows(words, self.window)
        attention = layers.attend(self.query(context), keys, memory.padding)
        features = [self.hidden(context).tanh(), layers.read(attention, smoothed)]
        last_two = past.windows(past.previous[..., None], 2)
        return Decoded(self.readout(torch.cat(features, -1)), attention, features=last_two)
