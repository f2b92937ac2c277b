"""Length control: the encoder first reads a token that says how long the summary is to be."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.registry import mechanisms
from summ_core.models.rnn.encoders import Bidirectional, Encoder
from summ_core.models.rnn.parts import Blueprint
from summ_core.models.rnn.types import Encoding
from summ_core.models.source import Source

mechanism = mechanisms()["length_control"]

_BINS = 20
_UNMARKED = 0.1  # the share of training texts with token 0, which asks for no length


@mechanism.part
class LengthToken(Encoder):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        config, self.bin = blueprint.config, max(1, blueprint.config.length_bin)
        self.tokens = nn.Embedding(1 + _BINS, config.embedding_size)
        nn.init.normal_(self.tokens.weight, std=0.2)
        self.rnn = Bidirectional(blueprint.rnn, config.embedding_size, config.encoder_size)

    def forward(self, source: Source, inputs: Tensor) -> Encoding:
        lengths = source.target_lengths
        lengths = torch.zeros_like(source.ids[:, 0]) if lengths is None else lengths
        bins = ((lengths + self.bin - 1) // self.bin).clamp(max=_BINS)
        if self.training:
            bins = bins * (torch.rand(bins.shape, device=bins.device) >= _UNMARKED)
        marked = torch.cat([self.tokens(bins)[:, None], inputs], 1)
        states, final = self.rnn.read(functional.pad(source.mask, (1, 0), value=True), marked)
        return Encoding(source, inputs, states[:, 1:], final)
