"""Extra contexts: vectors that the readout and p_gen read beside the source context."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import torch
from torch import Tensor, nn

from summ_core.models.rnn.bank import Bank
from summ_core.models.rnn.scorers import Scorer


class ContextOutput(NamedTuple):
    vector: Tensor  # [B, K, width]
    history: Tensor
    signals: dict[str, Tensor]  # fields of Signals


class Context(nn.Module, ABC):
    width: int
    signals: frozenset[str] = frozenset()

    @abstractmethod
    def start(self, hidden: Tensor) -> Tensor:
        """The first history, given the decoder's first state [B, 1, H]."""

    @abstractmethod
    def forward(self, hidden: Tensor, history: Tensor) -> ContextOutput: ...


class IntraDecoder(Context):
    """Paulus et al. 2017; Eq. 16. Attention over earlier decoder states; zero at the first step."""

    signals = frozenset({"decoder_attention"})

    def __init__(self, scorer: Scorer, decoder_size: int) -> None:
        super().__init__()
        self.scorer = scorer
        self.width = decoder_size

    def start(self, hidden: Tensor) -> Tensor:
        return hidden[:, :, None][:, :, :0]  # [B, K, no steps yet, H]

    def forward(self, hidden: Tensor, history: Tensor) -> ContextOutput:
        earlier = Bank(history.flatten(0, 1))  # each hypothesis has a past of its own
        query = hidden.flatten(0, 1)[:, None]
        attention = self.scorer(self.scorer.keys(earlier), query).softmax(-1)
        return ContextOutput(
            earlier.read(attention).view(hidden.shape),
            torch.cat([history, hidden[:, :, None]], 2),
            {"decoder_attention": attention.view(history.shape[:-1])},
        )
