"""The deep recurrent generative decoder (Eq. 22 to 24)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.kernels.cell import run_cell
from summ_core.models.protocol import LossInput, Signals
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.cells import Cell
from summ_core.models.rnn.parts import Blueprint, Context, ContextInput, Vectors
from summ_core.models.rnn.readouts import Readout
from summ_core.models.signals import Signal
from summ_core.text.vocabulary import UNKNOWN

mechanism = mechanisms()["drgd"]


@mechanism.part
class FirstLayer(Cell):
    """This cell is the DRGD decoder's first layer, whose only input is the previous word."""


@mechanism.part
class LatentLayer(Context):
    """This part adds the deep recurrent generative decoder's second RNN layer and latent variable.

    The readout reads that layer's state and the variable ξ, in place of the first layer's state and
    the context. ξ is Gaussian, and decoding takes its mean. With `posterior`, training draws ξ from
    a second Gaussian that has seen the next word, and the KL loss compares the second with the
    first.
    """

    order = 20
    signals = (
        Signal(
            "kl",
            ("summary",),
            "How far the variable is from its prior at each step. Near zero, it has "
            "collapsed: it carries nothing, and the decoder works without it.",
            chart="Latent variable",
            label="KL divergence, nats",
            min_scale=0.1,
        ),
    )

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        embedding_size, size = (
            blueprint.config.embedding_size,
            max(1, blueprint.config.readout_size // 4),
        )
        self.rnn = rnn = blueprint.rnn_cell(embedding_size + blueprint.state_size)
        self.encode = nn.Linear(size + embedding_size + 2 * rnn.hidden_size, 2 * size)
        self.gaussian = nn.Linear(2 * size, 2 * size)
        self.posterior = None
        if blueprint.config.posterior:
            seen = 2 * size + blueprint.config.readout_size
            layers = nn.Linear(seen, 2 * size), nn.Tanh(), nn.Linear(2 * size, 2 * size)
            self.posterior = nn.Sequential(*layers)
        self.width = size - blueprint.state_size
        # The history: ξ, the first layer's state, the second's, and an LSTM's cell.
        self.sizes = [size] + [rnn.hidden_size] * (3 if isinstance(rnn, nn.LSTMCell) else 2)

    def start(self, hidden: Tensor) -> Tensor:
        padding = (self.sizes[0], sum(self.sizes[3:]))
        return functional.pad(torch.cat([hidden, hidden], -1), padding)

    def forward(self, vectors: Vectors, given: ContextInput) -> tuple[Vectors, Tensor, Signals]:
        latent, first, *second = given.history.split(self.sizes, -1)
        encoded = self.encode(torch.cat([latent, given.embedded, first, second[0]], -1)).sigmoid()
        drawn = own = self.gaussian(encoded)  # each is a mean ⊕ a log-variance
        prior = own if self.posterior else torch.zeros_like(own)
        if self.posterior and given.following is not None:
            table = given.memory.output_weights
            word = table[given.following.where(given.following < len(table), UNKNOWN)]
            drawn = own + self.posterior(torch.cat([encoded, word], -1))
        latent, log_variance = (drawn if self.training else own).chunk(2, -1)
        if self.training:
            latent = latent + torch.randn_like(latent) * (log_variance / 2).exp()

        second = run_cell(self.rnn, torch.cat([given.embedded, vectors[0]], -1), tuple(second))
        history = torch.cat([latent, given.hidden, *second], -1)
        return (latent, *vectors[1:-1], second[0]), history, {"kl": divergence(drawn, prior)}


def divergence(gaussian: Tensor, prior: Tensor) -> Tensor:
    gap, log_ratio = (gaussian - prior).chunk(2, -1)
    precision = (-prior.chunk(2, -1)[1]).exp()
    return (gap.square() * precision + log_ratio.expm1() - log_ratio).sum(-1) / 2


@mechanism.part
class TanhReadout(Readout):
    def forward(self, features: Tensor, embedded: Tensor) -> Tensor:
        return self.project(features).tanh()


@mechanism.loss("kl")
def kl_divergence(given: LossInput) -> Tensor:
    return given.signals["kl"]
