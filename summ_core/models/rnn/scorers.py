"""Alignment scores (Luong et al. 2015; Eq. 3): keys [B, S, A], queries [B, K, H] -> [B, K, S]."""

from torch import Tensor, nn


class Dot(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.key: nn.Module = nn.Identity()  # from states to keys, once for all steps
        self.query: nn.Module = nn.Identity()

    def forward(self, keys: Tensor, query: Tensor) -> Tensor:
        return self.query(query) @ keys.mT


class General(Dot):
    def __init__(self, key_size: int, query_size: int) -> None:
        super().__init__()
        self.query = nn.Linear(query_size, key_size, bias=False)


class Uniform(Dot):
    """This scorer stands for no attention.

    Every score is 0, so each step reads the mean of the states.
    """

    def __init__(self, key_size: int) -> None:
        super().__init__()
        self.query = _Zeros(key_size)


class _Zeros(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size

    def forward(self, query: Tensor) -> Tensor:
        return query.new_zeros(*query.shape[:-1], self.size)


class Concat(nn.Module):
    def __init__(self, key_size: int, query_size: int, size: int, bias: bool) -> None:
        super().__init__()
        self.key = nn.Linear(key_size, size, bias=False)
        self.query = nn.Linear(query_size, size, bias=bias)
        self.out = nn.Linear(size, 1, bias=False)

    def forward(self, keys: Tensor, query: Tensor) -> Tensor:
        return (keys[:, None] + self.query(query)[:, :, None]).tanh() @ self.out.weight[0]


Scorer = Dot | Concat
