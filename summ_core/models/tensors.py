"""Small operations on tensors that several models use."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from summ_core.models.kernels.shared import SharedMatrix

_Nest = TypeVar("_Nest")


def map_tensors(change: Callable[[Tensor], Tensor], nest: _Nest) -> _Nest:
    """Apply `change` to every tensor in nested dataclasses, tuples and dictionaries."""
    result: Any = nest
    if isinstance(nest, Tensor):
        result = change(nest)
    elif isinstance(nest, tuple):
        result = tuple([map_tensors(change, part) for part in nest])
    elif isinstance(nest, dict):
        result = {name: map_tensors(change, part) for name, part in nest.items()}
    elif isinstance(nest, SharedMatrix):
        result = type(nest)(change(nest.values))
    elif is_dataclass(nest):
        parts = (getattr(nest, field.name) for field in fields(nest))
        result = type(result)(*(map_tensors(change, part) for part in parts))
    return result


def safe_log(probabilities: Tensor) -> Tensor:
    """Take the logarithm, in place unless a gradient is needed.

    If one is, it first clamps the values above 0, since a single log 0 would spoil the whole
    gradient.
    """
    return (
        probabilities.clamp(min=1e-30).log()
        if probabilities.requires_grad
        else probabilities.log_()
    )


def discounted(rewards: Tensor, discount: float) -> Tensor:
    """Compute each step's discounted return from `rewards`. [B, T] -> [B, T]"""
    steps = torch.arange(rewards.shape[1], device=rewards.device)
    return rewards @ (discount ** (steps[:, None] - steps).clamp(min=0)).tril().to(rewards.dtype)


def step_weights(decoder_size: int, initial: list[float]) -> nn.Linear:
    """Make a linear layer that maps the decoder's state to one number for each of `initial`.

    Until it is trained, it returns `initial` whatever the state.
    """
    layer = nn.Linear(decoder_size, len(initial))
    nn.init.zeros_(layer.weight)
    layer.bias = nn.Parameter(torch.tensor(initial))
    return layer
