"""Global encoding: the convolutional gated unit."""

from dataclasses import replace
from math import sqrt

import torch
from torch import nn

from summ_core.models.mechanisms.gate import Gate
from summ_core.models.networks.layers import windows
from summ_core.models.protocol import IMPOSSIBLE
from summ_core.models.registry import add_mechanism
from summ_core.models.rnn.parts import Blueprint
from summ_core.models.rnn.types import Encoding

mechanism = add_mechanism(
    "global_encoding",
    title="global encoding",
    group="Encoders and decoders",
    paper="Lin et al. 2018; survey Table 2",
    problem="The selective gate sees the text through one vector. This gate sees each word's "
    "phrase through convolutions, and the whole text through self-attention.",
    equation=r"\tilde h_j = h_j \odot \sigma(g_j), \quad g = \operatorname{attend}\big("
    r"\operatorname{conv}(h)\big)",
    model="global-encoding",
    baseline="s2s-att-small",
    modifies="s2s-att",
    needs={"gate": False},
    rank=23,
)


@mechanism.part
class ConvolutionalGate(Gate):
    """Three branches, as in Inception: windows of one word, of three, and of three twice over."""

    signals = (replace(Gate.signals[0], featured=True),)

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        width, size = blueprint.state_size, max(8, blueprint.state_size // 6)
        self.narrow = nn.Linear(width, 3 * size)
        self.once, self.inner, self.outer = (nn.Linear(3 * size, size) for _ in range(3))
        self.join = nn.Linear(3 * size, width)
        self.key = nn.Linear(width, width, bias=False)

    def openness(self, encoding: Encoding) -> torch.Tensor:
        mask = encoding.source.mask
        one, three, five = self.narrow(encoding.states).relu().chunk(3, -1)
        three = self.once(windows(three, mask, 3)).relu()
        five = self.outer(windows(self.inner(windows(five, mask, 3)).relu(), mask, 3)).relu()
        phrases = self.join(torch.cat([one, three, five], -1))  # [B, S, D]
        scores = phrases @ self.key(phrases).mT / sqrt(phrases.shape[-1])
        return ((scores + ~mask[:, None] * IMPOSSIBLE).softmax(-1) @ phrases).sigmoid()
