"""Coverage, which any model's attention defines (See et al. 2017; survey §2.4.3)."""

import torch
from torch import Tensor
from torch.nn import functional


def coverage_before(attention: Tensor) -> Tensor:
    """Compute each step's coverage: the sum of the attention of all earlier steps.

    [..., T, S] -> [..., T, S]
    """
    return functional.pad(attention[..., :-1, :].cumsum(-2), (0, 0, 1, 0))


def coverage_loss(attention: Tensor) -> Tensor:
    """Sum, for each step, the lesser of each source word's attention and its coverage.

    This is the NATS survey's Eq. 18. [..., T, S] -> [..., T]
    """
    return torch.minimum(attention, coverage_before(attention)).sum(-1)
