"""Readouts, from a step's vectors to the one that predicts the word, and output weights."""

import torch
from torch import Tensor, nn


class LinearReadout(nn.Module):
    """NATS, Eq. 5: the attention hidden state."""

    def __init__(self, features_size: int, size: int) -> None:
        super().__init__()
        self.project = nn.Linear(features_size, size)

    def forward(self, features: Tensor, embedded: Tensor) -> Tensor:
        return self.project(features)


class TanhReadout(LinearReadout):
    """DRGD, Eq. 24."""

    def forward(self, features: Tensor, embedded: Tensor) -> Tensor:
        return self.project(features).tanh()


class MaxoutReadout(nn.Module):
    """SEASS: also reads the last word, then keeps the larger of each adjacent pair."""

    def __init__(self, features_size: int, embedding_size: int, size: int) -> None:
        super().__init__()
        self.project = nn.Linear(features_size + embedding_size, 2 * size, bias=False)

    def forward(self, features: Tensor, embedded: Tensor) -> Tensor:
        return self.project(torch.cat([features, embedded], -1)).unflatten(-1, (-1, 2)).amax(-1)


class OwnWeights(nn.Module):
    """Eq. 6: a free output matrix."""

    def __init__(self, output_size: int, readout_size: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(output_size, readout_size) * 0.3 / readout_size**0.5)

    def forward(self, embeddings: Tensor) -> Tensor:
        return self.weight


class SharedWeights(nn.Module):
    """Paulus et al. 2017; survey §2.6.1. W = tanh(W_emb W_proj), built once for each pass."""

    def __init__(self, embedding_size: int, readout_size: int) -> None:
        super().__init__()
        self.project = nn.Linear(embedding_size, readout_size, bias=False)

    def forward(self, embeddings: Tensor) -> Tensor:
        return (self.project.weight @ embeddings.mT).tanh().mT  # column by column: see `frozen`
