"""Weights as safetensors, with large matrices optionally in 8 bits."""

from collections.abc import Mapping
from typing import Literal

import safetensors.torch
import torch
from torch import Tensor

from summ_core.errors import SummscopeError

Precision = Literal["float32", "int8"]

_SCALE = ":scale"
_SMALLEST_QUANTISED = 8192


def pack(weights: Mapping[str, Tensor], precision: Precision = "float32") -> bytes:
    """Serialize weights as safetensors.

    With `precision` "int8", each row of a large matrix is stored as integers within ±127 and one
    scale to multiply them by.
    """
    refuse_non_finite(weights)
    stored = {}
    for name, weight in weights.items():
        tensor = weight.detach().float().cpu().contiguous()
        if precision == "int8" and tensor.dim() >= 2 and tensor.numel() >= _SMALLEST_QUANTISED:
            scale = tensor.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            stored[name + _SCALE] = scale
            tensor = (tensor / scale).round().to(torch.int8)
        stored[name] = tensor
    return safetensors.torch.save(stored)


def unpack(data: bytes) -> dict[str, Tensor]:
    stored = safetensors.torch.load(data)
    return {
        name: tensor * stored[name + _SCALE] if tensor.dtype == torch.int8 else tensor
        for name, tensor in stored.items()
        if not name.endswith(_SCALE)
    }


def refuse_non_finite(weights: Mapping[str, Tensor]) -> None:
    for name, tensor in weights.items():
        if not tensor.isfinite().all():
            raise SummscopeError(f"The weights {name} are not finite, so nothing was saved.")
