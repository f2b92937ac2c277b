"""The convolutional encoder-decoder, with gated linear units and attention in every layer."""

from math import sqrt

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.networks import layers
from summ_core.models.networks.config import NetworkConfig
from summ_core.models.networks.model import Decoded, Layered, Memory
from summ_core.models.networks.past import Past, Vectors
from summ_core.models.registry import mechanisms
from summ_core.models.source import Source
from summ_core.text.vocabulary import Vocabulary

mechanism = mechanisms()["convs2s"]

_HALF = sqrt(0.5)  # keeps a sum's variance


def _convolutions(config: NetworkConfig) -> nn.ModuleList:
    inputs = config.window * config.hidden_size
    found = [nn.Linear(inputs, 2 * config.hidden_size) for _ in range(config.layers)]
    for layer in found:
        nn.init.normal_(layer.weight, std=sqrt(4 * (1 - config.dropout) / inputs))
    return nn.ModuleList(found)


@mechanism.part
class ConvS2S(Layered):
    def __init__(self, config: NetworkConfig, vocabulary: Vocabulary) -> None:
        width, size, self.window = config.embedding_size, config.hidden_size, config.window
        super().__init__(config, vocabulary, width)
        self.heads = (config.layers, 1)
        self.source_positions = layers.LearnedPositions(width)
        self.summary_positions = layers.LearnedPositions(width)
        self.encoder, self.decoder = _convolutions(config), _convolutions(config)
        self.into_encoder, self.into_decoder = nn.Linear(width, size), nn.Linear(width, size)
        self.key, self.readout = nn.Linear(size, width), nn.Linear(size, width)
        self.queries = nn.ModuleList(nn.Linear(size, width) for _ in self.decoder)
        self.contexts = nn.ModuleList(nn.Linear(width, size) for _ in self.decoder)

    def read(self, source: Source, words: Tensor, padding: Tensor) -> Vectors:
        words = words + self.source_positions(layers.places_of(words))
        states = self.into_encoder(words)
        for convolution in self.encoder:
            around = layers.windows(self.drop(states), source.mask, self.window)
            states = (functional.glu(convolution(around)) + states) * _HALF
        keys = self.key(states)
        # The paper's m √(1/m), which undoes what averaging m vectors does to their variance.
        return keys, (keys + words) * _HALF * source.mask.sum(1).sqrt()[:, None, None]

    def decode(self, memory: Memory, words: Tensor, past: Past) -> Decoded:
        keys, values = memory.encoded
        words = words + self.summary_positions(past.places)
        states, attention = self.into_decoder(words), []
        for layer, convolution in enumerate(self.decoder):
            hidden = functional.glu(convolution(past.windows(self.drop(states), self.window)))
            query = (self.queries[layer](hidden) + words) * _HALF
            weights = layers.attend(query, keys, memory.padding)
            attention.append(weights * memory.source.heads_on(layer, 1))
            hidden = (hidden + self.contexts[layer](layers.read(attention[-1], values))) * _HALF
            states = (hidden + states) * _HALF
        return Decoded(self.readout(states), torch.stack(attention, 3)[..., None, :])
