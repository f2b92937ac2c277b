"""Operations that several networks share."""

from collections.abc import Iterable, Sequence
from typing import TypeVar, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

_PLACES = 128  # later words share the last one's embedding
_Layer = TypeVar("_Layer", bound=nn.Module)


def stack(layers: Iterable[_Layer]) -> Sequence[_Layer]:
    """Make an `nn.ModuleList`, typed as a sequence of the layers' own class."""
    return cast(Sequence[_Layer], nn.ModuleList(layers))


def windows(vectors: Tensor, mask: Tensor, size: int, dilation: int = 1) -> Tensor:
    """Concatenate the `size` vectors around each word, zero-padded. [B, S, W] -> [B, S, size W]

    A linear layer on the result is a convolution.
    """
    reach = (size - 1) * dilation
    padded = functional.pad(vectors * mask[..., None], (0, 0, reach // 2, reach - reach // 2))
    return torch.cat([padded.narrow(1, i * dilation, mask.shape[1]) for i in range(size)], -1)


def attend(queries: Tensor, keys: Tensor, padding: Tensor) -> Tensor:
    """Compute dot-product attention weights. [B, ..., W] and [B, S, W] -> [B, ..., S]"""
    weights = (queries.flatten(1, -2) @ keys.mT + padding).softmax(-1)
    return weights.unflatten(1, queries.shape[1:-1])


def read(weights: Tensor, values: Tensor) -> Tensor:
    """Take weighted sums of the values. [B, ..., S] and [B, S, W] -> [B, ..., W]"""
    return (weights.flatten(1, -2) @ values).unflatten(1, weights.shape[1:-1])


def places_of(vectors: Tensor) -> Tensor:
    """Number the positions from 0. [B, S, W] -> [S]"""
    return torch.arange(vectors.shape[1], device=vectors.device)


class LearnedPositions(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.randn(_PLACES, width) * 0.1)

    def forward(self, places: Tensor) -> Tensor:
        return self.table[places.clamp(max=_PLACES - 1)]
