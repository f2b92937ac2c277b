"""The quasi-recurrent network: convolutions make the gates, and only their pooling recurs."""

import torch
from torch import Tensor, nn

from summ_core.models.networks import layers
from summ_core.models.networks.config import NetworkConfig
from summ_core.models.networks.model import Decoded, Memory, Network
from summ_core.models.networks.past import Cache, Past, Vectors
from summ_core.models.registry import mechanisms
from summ_core.models.source import Source
from summ_core.text.vocabulary import Vocabulary

mechanism = mechanisms()["qrnn"]

_FIRST_WIDER = 3  # the paper's encoder has a window of 6, then of 2


def fo_pool(gates: Tensor, past: Past) -> tuple[Tensor, Tensor]:
    """Run the QRNN's fo-pooling, and return the cell states and the output gates.

    `gates` [B, K, T, 3 H] holds the candidate Z, the forget gate F and the output gate O, before
    their activations. Each cell state is F times the previous one, plus (1 - F) Z. `past` carries
    the cell state from call to call.
    """
    new, forget, output = gates.chunk(3, -1)

    def advance(both: Tensor, cell: Tensor) -> tuple[Vectors, Vectors]:
        new, forget = both.chunk(2, -1)
        cell = new.lerp(cell, forget)
        return (cell,), (cell,)

    both = torch.cat([new.tanh(), forget.sigmoid()], -1)
    (cells,) = past.recur(advance, both, (torch.zeros_like(new[:, 0, 0]),))
    return cells, output.sigmoid()


@mechanism.part
class Qrnn(Network):
    embedding_std = 0.5

    def __init__(self, config: NetworkConfig, vocabulary: Vocabulary) -> None:
        width, size, self.window = config.embedding_size, config.hidden_size, config.window
        super().__init__(config, vocabulary, size)
        inputs = [self.window * n for n in [width, *[size] * (config.layers - 1)]]
        # Only a wide first convolution lets a state, read backwards, know the words before it.
        wide = [_FIRST_WIDER * inputs[0], *inputs[1:]]
        self.encoder = layers.stack(nn.Linear(n, 3 * size) for n in wide)
        self.decoder = nn.ModuleList(nn.Linear(n, 3 * size) for n in inputs)
        self.bridges = nn.ModuleList(nn.Linear(size, 3 * size, bias=False) for _ in inputs)
        self.combine = nn.Linear(2 * size, size, bias=False)
        self.readout = nn.Linear(size, width)
        # With torch's smaller default, a word fades on its way through the gates.
        for layer in (x for x in self.modules() if isinstance(x, nn.Linear)):
            nn.init.kaiming_normal_(layer.weight, nonlinearity="linear")

    def read(self, source: Source, words: Tensor, padding: Tensor) -> Vectors:
        """Encode the source, and return its states, then each layer's final state for the decoder.

        It reads backwards, as the paper does, so that the final states are of the opening words.
        """
        states, finals = words, []
        for convolution, bridge in zip(self.encoder, self.bridges, strict=True):
            window = convolution.in_features // states.shape[-1]
            gates = convolution(layers.windows(states, source.mask, window))
            gates = (gates * source.mask[..., None]).flip(1)  # padding leaves the cell at zero
            cells, output = fo_pool(gates[:, None], Past(Cache(), source.ids[:, None]))
            states = self.drop((output * cells)[:, 0].flip(1))
            finals.append(bridge(states[:, 0]))
        return states, *finals

    def decode(self, memory: Memory, words: Tensor, past: Past) -> Decoded:
        (states, *finals), hidden = memory.encoded, words
        for convolution, final in zip(self.decoder, finals, strict=True):
            gates = convolution(past.windows(hidden, self.window)) + final[:, None, None]
            cells, output = fo_pool(gates, past)
            hidden = self.drop(output * cells)
        attention = layers.attend(cells, states, memory.padding)
        hidden = output * self.combine(torch.cat([layers.read(attention, states), cells], -1))
        return Decoded(self.readout(hidden), attention)
