"""RAS-Elman, which SEASS calls CAs2s."""

import torch
from torch import Tensor, nn

from summ_core.models.networks import layers
from summ_core.models.networks.config import NetworkConfig
from summ_core.models.networks.model import Decoded, Memory, Network
from summ_core.models.networks.past import Past, Vectors
from summ_core.models.registry import mechanisms
from summ_core.models.source import Source
from summ_core.text.vocabulary import Vocabulary

mechanism = mechanisms()["ras-elman"]


@mechanism.part
class RasElman(Network):
    embedding_std = 0.2

    def __init__(self, config: NetworkConfig, vocabulary: Vocabulary) -> None:
        width, size, self.window = config.embedding_size, config.hidden_size, config.window
        super().__init__(config, vocabulary, size)
        self.attends_after_word = config.attends_after_word
        self.positions = layers.LearnedPositions(width)
        self.convolution = nn.Linear(self.window * width, size, bias=False)
        self.cell = nn.Linear(2 * width + size, size)
        self.readout = nn.Linear(size + width, width)
        self.first = nn.Parameter(torch.zeros(size)) if config.learned_start else None

    def read(self, source: Source, words: Tensor, padding: Tensor) -> Vectors:
        placed = words + self.positions(layers.places_of(words))
        keys = self.convolution(layers.windows(placed, source.mask, self.window))
        return keys / keys.shape[-1] ** 0.5, words  # unscaled, attention saturates and never learns

    def decode(self, memory: Memory, words: Tensor, past: Past) -> Decoded:
        keys, values = memory.encoded

        def advance(word: Tensor, hidden: Tensor) -> tuple[Vectors, Vectors]:
            attention = layers.attend(hidden, keys, memory.padding)
            context = attention @ values
            hidden = self.cell(torch.cat([word, hidden, context], -1)).tanh()
            return (hidden,), (torch.cat([hidden, context], -1), attention)

        def step_first(word: Tensor, hidden: Tensor, context: Tensor) -> tuple[Vectors, Vectors]:
            hidden = self.cell(torch.cat([word, hidden, context], -1)).tanh()
            attention = layers.attend(hidden, keys, memory.padding)
            context = attention @ values
            return (hidden, context), (torch.cat([hidden, context], -1), attention)

        hidden = torch.zeros_like(keys[:, 0])
        first = (
            hidden if self.first is None else hidden + self.first,
            torch.zeros_like(values[:, 0]),
        )
        if self.attends_after_word:
            features, attention = past.recur(step_first, words, first)
        else:
            features, attention = past.recur(advance, words, first[:1])
        return Decoded(self.readout(features), attention)
