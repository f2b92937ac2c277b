"""Alignment scores (Luong et al. 2015; Eq. 3): queries [B, K, H] -> scores [B, K, S]."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from torch import Tensor, nn

from summ_core.models.kernels.additive import AdditiveKeys, Term, additive_score
from summ_core.models.kernels.shared import SharedMatrix


class Scorer(nn.Module, ABC):
    def keys(self, states: SharedMatrix, shifts: Sequence[Tensor] = ()) -> SharedMatrix:
        """The part of the score that does not depend on the query. `shifts` are as `terms`."""
        return states

    @abstractmethod
    def forward(self, keys: SharedMatrix, query: Tensor, terms: Sequence[Term] = ()) -> Tensor:
        """`terms` are further inputs, which only the concat score has a place for."""


class Dot(Scorer):
    def forward(self, keys: SharedMatrix, query: Tensor, terms: Sequence[Term] = ()) -> Tensor:
        return keys.match(query)


class General(Scorer):
    def __init__(self, key_size: int, query_size: int) -> None:
        super().__init__()
        self.query = nn.Linear(query_size, key_size, bias=False)

    def forward(self, keys: SharedMatrix, query: Tensor, terms: Sequence[Term] = ()) -> Tensor:
        return keys.match(self.query(query))


class Concat(Scorer):
    def __init__(self, key_size: int, query_size: int, size: int, bias: bool) -> None:
        super().__init__()
        self.key = nn.Linear(key_size, size, bias=False)
        self.query = nn.Linear(query_size, size, bias=bias)
        self.out = nn.Linear(size, 1, bias=False)

    def keys(self, states: SharedMatrix, shifts: Sequence[Tensor] = ()) -> SharedMatrix:
        return AdditiveKeys(sum((shift[:, None] for shift in shifts), self.key(states.values)))

    def forward(self, keys: SharedMatrix, query: Tensor, terms: Sequence[Term] = ()) -> Tensor:
        assert isinstance(keys, AdditiveKeys)
        return additive_score(keys, self.query(query), self.out.weight[0], terms)
