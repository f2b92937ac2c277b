"""Luong et al.'s translation model, with global attention and input feeding."""

import torch
from torch import Tensor, nn

from summ_core.models.kernels.cell import run_cell, shared_weights
from summ_core.models.networks import layers
from summ_core.models.networks.config import NetworkConfig
from summ_core.models.networks.model import Decoded, Memory, Network
from summ_core.models.networks.past import Past, Vectors
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.encoders import mirrored, run_padded
from summ_core.models.source import Source
from summ_core.text.vocabulary import Vocabulary

mechanism = mechanisms()["luong-nmt"]


@mechanism.part
class LuongNmt(Network):
    embedding_std = 0.5

    def __init__(self, config: NetworkConfig, vocabulary: Vocabulary) -> None:
        width, size = config.embedding_size, config.hidden_size
        super().__init__(config, vocabulary, size)
        upper = [size] * (config.layers - 1)
        self.encoder = layers.stack(nn.LSTM(n, size, batch_first=True) for n in [width, *upper])
        self.decoder = layers.stack(nn.LSTMCell(n, size) for n in [2 * width, *upper])
        self.key = nn.Linear(size, size, bias=False)
        self.readout = nn.Linear(2 * size, width, bias=False)
        # torch's smaller default lets a word fade on its way through the stack.
        for name, matrix in self.named_parameters():
            if matrix.dim() == 2 and matrix is not self.embedding.weight:
                nn.init.normal_(matrix, std=(2 if "_ih" in name else 1) / matrix.shape[1] ** 0.5)

    def read(self, source: Source, words: Tensor, padding: Tensor) -> Vectors:
        states, finals = mirrored(words, source.mask), list[Tensor]()
        for lstm in self.encoder:
            states, final = run_padded(lstm, states, source.mask.sum(1) - 1)
            states, finals = self.drop(states), [*finals, *final]
        states = mirrored(states, source.mask)
        return states, self.key(states), *finals

    def decode(self, memory: Memory, words: Tensor, past: Past) -> Decoded:
        states, keys, *finals = memory.encoded
        cells = [(cell, shared_weights(cell)) for cell in self.decoder]

        def advance(word: Tensor, readout: Tensor, *before: Tensor) -> tuple[Vectors, Vectors]:
            hidden, after = torch.cat([word, readout], -1), list[Tensor]()
            for i, (cell, weights) in enumerate(cells):
                after += run_cell(cell, hidden, before[2 * i : 2 * i + 2], weights)
                hidden = self.drop(after[-2])
            attention = layers.attend(hidden, keys, memory.padding)
            readout = self.readout(torch.cat([attention @ states, hidden], -1)).tanh()
            return (readout, *after), (readout, attention)

        readout, attention = past.recur(advance, words, (torch.zeros_like(words[:, 0, 0]), *finals))
        return Decoded(readout, attention)
