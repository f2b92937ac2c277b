"""Contexts: applied in order to the vectors that the readout and p_gen read.

Those start as the source context and the decoder's state. A new one goes before the last.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.kernels.shared import SharedMatrix
from summ_core.models.rnn.scorers import Scorer
from summ_core.models.rnn.types import Memory

Vectors = tuple[Tensor, ...]  # [B, K, any width] each

# The sum of earlier contexts grows a hundredfold, so its weights must move more slowly.
HISTORY_SCALE = 0.1


class ContextInput(NamedTuple):
    memory: Memory
    embedded: Tensor  # [B, K, E] the last word
    hidden: Tensor  # [B, K, H] the decoder's new state
    history: Tensor  # the context's own, for each hypothesis


class ContextOutput(NamedTuple):
    vectors: Vectors
    history: Tensor
    signals: dict[str, Tensor]  # fields of Signals


class Context(nn.Module, ABC):
    width: int  # what it adds to the vectors' joint width
    signals: frozenset[str] = frozenset()

    def start(self, hidden: Tensor) -> Tensor:
        """The first history, given the decoder's first state [B, 1, H]."""
        return hidden[..., :0]

    @abstractmethod
    def forward(self, vectors: Vectors, given: ContextInput) -> ContextOutput: ...


def with_further(vectors: Vectors, further: Tensor) -> Vectors:
    return (*vectors[:-1], further, vectors[-1])


class IntraDecoder(Context):
    """Paulus et al. 2017; Eq. 16. Attention over earlier decoder states; zero at the first step."""

    signals = frozenset({"decoder_attention"})

    def __init__(self, scorer: Scorer, decoder_size: int) -> None:
        super().__init__()
        self.scorer = scorer
        self.width = decoder_size

    def start(self, hidden: Tensor) -> Tensor:
        return hidden[:, :, None][:, :, :0]  # [B, K, no steps yet, H]

    def forward(self, vectors: Vectors, given: ContextInput) -> ContextOutput:
        hidden, history = given.hidden, given.history
        earlier = SharedMatrix(history.flatten(0, 1))  # each hypothesis has a past of its own
        query = hidden.flatten(0, 1)[:, None]
        attention = self.scorer(self.scorer.keys(earlier), query).softmax(-1)
        return ContextOutput(
            with_further(vectors, earlier.read(attention).view(hidden.shape)),
            torch.cat([history, hidden[:, :, None]], 2),
            {"decoder_attention": attention.view(history.shape[:-1])},
        )


class Distraction(Context):
    """Chen et al. 2016; survey §2.4.4. z' = tanh(w z - u Σ earlier z), element by element."""

    width = 0
    signals = frozenset({"context_likeness", "raw_context_likeness"})

    def __init__(self, context_size: int) -> None:
        super().__init__()
        self.present = nn.Parameter(torch.ones(context_size))
        self.past = nn.Parameter(torch.zeros(context_size))

    def start(self, hidden: Tensor) -> Tensor:
        return hidden.new_zeros(len(hidden), 1, 3, len(self.present))

    def forward(self, vectors: Vectors, given: ContextInput) -> ContextOutput:
        raw, (total, last_raw, last) = vectors[0], given.history.unbind(2)
        context = torch.tanh(self.present * raw - HISTORY_SCALE * self.past * total)
        with torch.no_grad():
            signals = {
                "context_likeness": functional.cosine_similarity(context, last, -1),
                "raw_context_likeness": functional.cosine_similarity(raw, last_raw, -1),
            }
        history = torch.stack([total + raw, raw, context], 2)
        return ContextOutput((context, *vectors[1:]), history, signals)


class LatentLayer(Context):
    """DRGD (Li et al. 2017); Eq. 22 and 23. A second layer, and a latent variable ξ.

    These two replace the source context and the first layer's state. Decoding takes ξ's mean.
    """

    signals = frozenset({"kl"})

    def __init__(self, rnn: nn.LSTMCell | nn.GRUCell, embedding_size: int, size: int) -> None:
        super().__init__()
        self.rnn = rnn
        self.encode = nn.Linear(size + embedding_size + 2 * rnn.hidden_size, 2 * size)
        self.gaussian = nn.Linear(2 * size, 2 * size)
        self.width = size - (rnn.input_size - embedding_size)
        # The history: ξ, the first layer's state, the second's, and an LSTM's cell.
        self.sizes = [size] + [rnn.hidden_size] * (3 if isinstance(rnn, nn.LSTMCell) else 2)

    def start(self, hidden: Tensor) -> Tensor:
        padding = (self.sizes[0], sum(self.sizes[3:]))
        return functional.pad(torch.cat([hidden, hidden], -1), padding)

    def forward(self, vectors: Vectors, given: ContextInput) -> ContextOutput:
        latent, first, *second = given.history.split(self.sizes, -1)
        encoded = self.encode(torch.cat([latent, given.embedded, first, second[0]], -1)).sigmoid()
        mean, log_variance = self.gaussian(encoded).chunk(2, -1)
        noise = torch.randn_like(mean) * (log_variance / 2).exp() if self.training else 0
        latent = mean + noise
        kl = (mean.square() + log_variance.expm1() - log_variance).sum(-1) / 2

        inputs = torch.cat([given.embedded, vectors[0]], -1).flatten(0, 1)
        flat = tuple(part.flatten(0, 1) for part in second)
        flat = self.rnn(inputs, flat) if flat[1:] else (self.rnn(inputs, flat[0]),)
        second = [part.view_as(first) for part in flat]
        history = torch.cat([latent, given.hidden, *second], -1)
        return ContextOutput((latent, *vectors[1:-1], second[0]), history, {"kl": kl})
