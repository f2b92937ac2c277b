"""Alignment scores (Luong et al. 2015; Eq. 3): queries [B, K, H] -> scores [B, K, S]."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from summ_core.models.rnn.bank import Bank

Term = tuple[Tensor, Tensor]  # a value for each position [B, K, S] and its weights [A]


class Scorer(nn.Module, ABC):
    def keys(self, states: Bank) -> Bank:
        """The part of the score that does not depend on the query."""
        return states

    @abstractmethod
    def forward(self, keys: Bank, query: Tensor, terms: Sequence[Term] = ()) -> Tensor:
        """`terms` are further inputs, which only the concat score has a place for."""


class Dot(Scorer):
    def forward(self, keys: Bank, query: Tensor, terms: Sequence[Term] = ()) -> Tensor:
        return keys.match(query)


class General(Scorer):
    def __init__(self, key_size: int, query_size: int) -> None:
        super().__init__()
        self.query = nn.Linear(query_size, key_size, bias=False)

    def forward(self, keys: Bank, query: Tensor, terms: Sequence[Term] = ()) -> Tensor:
        return keys.match(self.query(query))


class Concat(Scorer):
    """v tanh(x), worked out as 2 v sigmoid(2 x) - sum(v): a CPU's sigmoid can be thrice as fast."""

    def __init__(self, key_size: int, query_size: int, size: int, bias: bool) -> None:
        super().__init__()
        self.key = nn.Linear(key_size, size, bias=False)
        self.query = nn.Linear(query_size, size, bias=bias)
        self.out = nn.Linear(size, 1, bias=False)

    def keys(self, states: Bank) -> Bank:
        return Bank(2 * self.key(states.values))

    def forward(self, keys: Bank, query: Tensor, terms: Sequence[Term] = ()) -> Tensor:
        inner = keys.values[:, None] + 2 * self.query(query)[:, :, None]  # [B, K, S, A]
        flat = inner.view(-1, inner.shape[-1])
        for values, weights in terms:
            flat = torch.addmm(flat, values.reshape(-1, 1), weights[None], alpha=2)
        v = self.out.weight
        return torch.addmm(-v.sum(), flat.sigmoid(), v.T, alpha=2).view(inner.shape[:-1])
