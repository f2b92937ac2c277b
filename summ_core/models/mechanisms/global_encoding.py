"""Global encoding: the convolutional gated unit."""

from dataclasses import replace
from math import sqrt

import torch
from torch import Tensor, nn

from summ_core.models.mechanisms.gate import Gate
from summ_core.models.networks.layers import stack, windows
from summ_core.models.protocol import IMPOSSIBLE
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.parts import Blueprint
from summ_core.models.rnn.types import Encoding

mechanism = mechanisms()["global_encoding"]


class WordNorm(nn.BatchNorm1d):
    """This is batch normalisation over the real tokens only, ignoring padding."""

    def over(self, vectors: Tensor, mask: Tensor) -> Tensor:
        real = mask.nonzero(as_tuple=True)
        return torch.zeros_like(vectors).index_put(real, self(vectors[real]).to(vectors.dtype))


@mechanism.part
class ConvolutionalGate(Gate):
    """This gate on the encoder's states is computed by convolutions, then self-attention.

    It has three branches, as in Inception: a convolution over one word, one over three words, and
    two stacked over three words each. With `full_branches`, each branch is as wide as the states
    and each convolution is normalised, as in the code of the Global Encoding paper. Otherwise each
    branch is a sixth as wide.
    """

    signals = (replace(Gate.signals[0], featured=True),)

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        width, is_full = blueprint.state_size, blueprint.config.full_branches
        size = width if is_full else max(8, width // 6)
        self.narrow = nn.Linear(width, 3 * size)
        self.once, self.inner, self.outer = (nn.Linear(3 * size, size) for _ in range(3))
        self.join = nn.Linear(3 * size, width)
        self.key = nn.Linear(width, width, bias=False)
        self.norms = stack(WordNorm(size) for _ in range(6)) if is_full else None

    def openness(self, encoding: Encoding) -> Tensor:
        mask = encoding.source.mask

        def normed(number: int, vectors: Tensor) -> Tensor:
            return self.norms[number].over(vectors, mask) if self.norms else vectors

        one, three, five = self.narrow(encoding.states).chunk(3, -1)
        one, three, five = normed(0, one).relu(), normed(1, three.relu()), normed(2, five.relu())
        three = normed(3, self.once(windows(three, mask, 3)).relu())
        five = normed(4, self.inner(windows(five, mask, 3)).relu())
        five = normed(5, self.outer(windows(five, mask, 3)).relu())
        phrases = self.join(torch.cat([one, three, five], -1))  # [B, S, D]
        scores = phrases @ self.key(phrases).mT / sqrt(phrases.shape[-1])
        return ((scores + ~mask[:, None] * IMPOSSIBLE).softmax(-1) @ phrases).sigmoid()
