"""The selector's first two phases: encode every word, and work out its selective gate."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from summ_core.models.selector.config import SelectorConfig
from summ_core.models.selector.encoder import WindowedEncoder
from summ_core.models.sentence_tensors import pool_sentences, sentence_lengths
from summ_core.models.source import Source

_PLACES = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 26)  # later sentences share an embedding
_COUNTS = (1, 2, 3, 4, 6, 9, 14)
_USUAL_TOKENS = 640  # in a longer text, a word's count is scaled to this length
_GATE_BIAS = -1.5  # about a fifth of a text's words are worth passing


class Reading(NamedTuple):
    states: Tensor  # [B, S, D]
    gate: Tensor  # [B, S, D]


class Reader(nn.Module):
    def __init__(self, config: SelectorConfig, pieces: int) -> None:
        super().__init__()
        size = config.hidden_size
        self.encoder = WindowedEncoder(config, pieces)
        self.shrink = nn.Linear(config.embedding_size, size)
        self.count = nn.Embedding(2 * (len(_COUNTS) + 1), size)  # and whether it is the first
        self.place = nn.Embedding(len(_PLACES) + 1, size)
        self.context = nn.GRU(size, size // 2, batch_first=True, bidirectional=True)
        self.sentence_norm = nn.LayerNorm(size)
        self.word = nn.Linear(size, size)
        self.around = nn.Linear(3 * size, size, bias=False)
        self.word_gate = nn.Linear(size, size)
        self.text_gate = nn.Linear(3 * size, size, bias=False)
        self.dropout = nn.Dropout(config.dropout)
        nn.init.constant_(self.word_gate.bias, _GATE_BIAS)
        for table in (self.count, self.place):
            nn.init.normal_(table.weight, std=0.1)

    def forward(self, source: Source, embeddings: Tensor | None) -> Reading:
        words = self.shrink(self.dropout(self.encoder(source, embeddings)))  # [B, S, D]
        words = words + self.count(_count_classes(source))
        context = self._sentences_in_context(words, source)  # [B, N, 3 D]

        def by_word(values: Tensor) -> Tensor:
            return values.take_along_dim(source.sentences[..., None], 1)

        states = nn.functional.gelu(self.word(words) + by_word(self.around(context)))
        gate = torch.sigmoid(self.word_gate(states) + by_word(self.text_gate(context)))
        return Reading(states, gate * (source.gate_open & source.visible)[..., None])

    def _sentences_in_context(self, words: Tensor, source: Source) -> Tensor:
        """Compute three joined vectors for each sentence. -> [B, N, 3 D]

        They are its own vector, its state in a BiGRU over the sentences, and its product with the
        text's mean vector.
        """
        means = pool_sentences(words, source, "mean")  # [B, N, D]
        numbers = torch.arange(means.shape[1], device=means.device)
        places = self.place(torch.bucketize(numbers, numbers.new_tensor(_PLACES), right=True))
        alone = self.sentence_norm(means) + places
        counts = (sentence_lengths(source) > 0).sum(1).tolist()
        rows = []
        for row, count in zip(alone, counts, strict=True):
            among = self.context(row[None, :count])[0][0]
            against = row[:count] * row[:count].mean(0)
            rows.append(torch.cat([row[:count], among, against], 1))
        return nn.utils.rnn.pad_sequence(rows, batch_first=True)


def _count_classes(source: Source) -> Tensor:
    scale = (_USUAL_TOKENS / source.mask.sum(1, keepdim=True)).clamp(max=1)
    counts = source.counts * scale
    is_first = source.copy_ids == torch.arange(counts.shape[1], device=counts.device)
    return 2 * torch.bucketize(counts, counts.new_tensor(_COUNTS)) + is_first
