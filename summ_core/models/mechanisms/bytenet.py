"""ByteNet: a decoder of dilated convolutions, stacked on the encoder's states."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from summ_core.models.networks import layers
from summ_core.models.networks.config import NetworkConfig
from summ_core.models.networks.model import Decoded, Memory, Network
from summ_core.models.networks.past import Past, Vectors
from summ_core.models.registry import mechanisms
from summ_core.models.source import Source
from summ_core.text.vocabulary import Vocabulary

mechanism = mechanisms()["bytenet"]

_DILATIONS = (1, 2, 4, 8, 16)


def _normalised(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.LayerNorm(inputs), nn.ReLU(), nn.Linear(inputs, outputs))


class ResidualBlock(nn.Module):
    """This block of ByteNet convolves at half the width, and adds the result to its input."""

    def __init__(self, config: NetworkConfig, depth: int) -> None:
        super().__init__()
        size, half = config.hidden_size, max(1, config.hidden_size // 2)
        self.window, self.dilation = config.window, _DILATIONS[depth % len(_DILATIONS)]
        self.narrow = nn.Sequential(*_normalised(size, half), nn.LayerNorm(half), nn.ReLU())
        self.convolution = nn.Linear(self.window * half, half)
        self.widen = _normalised(half, size)

    def forward(self, states: Tensor, windows: Callable[..., Tensor]) -> Tensor:
        around = windows(self.narrow(states), size=self.window, dilation=self.dilation)
        return states + self.widen(self.convolution(around))


@mechanism.part
class ByteNet(Network):
    def __init__(self, config: NetworkConfig, vocabulary: Vocabulary) -> None:
        width, size = config.embedding_size, config.hidden_size
        super().__init__(config, vocabulary, size)
        self.unfolding = config.unfolding
        self.into_encoder, self.into_decoder = nn.Linear(width, size), nn.Linear(width + size, size)
        self.encoder = nn.ModuleList(ResidualBlock(config, i) for i in range(config.layers))
        self.decoder = nn.ModuleList(ResidualBlock(config, i) for i in range(config.layers))
        self.readout = nn.Sequential(nn.Linear(size, size), nn.ReLU(), nn.Linear(size, width))

    def read(self, source: Source, words: Tensor, padding: Tensor) -> Vectors:
        states = self.into_encoder(words)
        for block in self.encoder:
            states = block(states, partial(layers.windows, mask=source.mask))
        return (states,)

    def decode(self, memory: Memory, words: Tensor, past: Past) -> Decoded:
        under = self._columns(memory.source.visible[:, None], past.places[:, None]).to(words.dtype)
        under = under / under.sum(-1, keepdim=True).clamp(min=1)
        under = under[:, None].expand(-1, words.shape[1], -1, -1)  # [B, K, T, S]
        states = self.into_decoder(torch.cat([words, layers.read(under, memory.encoded[0])], -1))
        for block in self.decoder:
            states = block(states, past.windows)
        return Decoded(self.readout(states), under)

    def _columns(self, visible: Tensor, steps: Tensor) -> Tensor:
        """Mark the source words that each decoder step reads. -> [B, T, S]

        `visible` [B, 1, S] marks the words that may be read, and `steps` [T, 1] numbers the steps.
        If `unfolding` is a ratio a, n words are spread over ⌈a n⌉ steps, and later steps read
        zeros. Otherwise step t reads word t, or the last word.
        """
        places = visible.cumsum(-1) - 1
        if self.unfolding:
            return visible & ((places * self.unfolding).long() == steps)
        return visible & (places == steps.minimum(places[..., -1:]))
