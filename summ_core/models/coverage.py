"""Coverage, which any model's attention defines (See et al. 2017; survey §2.4.3)."""

import torch
from torch import Tensor
from torch.nn import functional


def coverage_before(attention: Tensor) -> Tensor:
    """u_t, the attention of all earlier steps. [..., T, S] -> [..., T, S]"""
    return functional.pad(attention[..., :-1, :].cumsum(-2), (0, 0, 1, 0))


def coverage_loss(attention: Tensor) -> Tensor:
    """Eq. 18, the attention that each step spends on what was read before. -> [..., T]"""
    return torch.minimum(attention, coverage_before(attention)).sum(-1)
