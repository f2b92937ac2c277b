"""Vectors that every decoder step reads."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

_Ledger = list[tuple[Tensor, Tensor]]  # outer products still to be summed: [B, K, S], [B, K, D]


class Bank:
    """Products with `values` [B, S, D].

    Plain autograd would build and add a [B, S, D] gradient at each step, which dominates
    training on a CPU. Here each step notes its two small factors, and one product sums them all.
    """

    def __init__(self, values: Tensor) -> None:
        self.values = values
        self._ledger: _Ledger = []
        self._settled = _Settle.apply(values, self._ledger) if values.requires_grad else None

    def read(self, weights: Tensor) -> Tensor:
        """Weighted sums. [B, K, S] -> [B, K, D]"""
        return self._product(weights, transposed=False)

    def match(self, queries: Tensor) -> Tensor:
        """Dot products. [B, K, D] -> [B, K, S]"""
        return self._product(queries, transposed=True)

    def _product(self, left: Tensor, transposed: bool) -> Tensor:
        if self._settled is None:
            return torch.bmm(left, self.values.mT if transposed else self.values)
        return _Product.apply(left, self._settled, transposed, self._ledger)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, left: Tensor, values: Tensor, transposed: bool, ledger: _Ledger
    ) -> Tensor:
        ctx.save_for_backward(left, values)
        ctx.transposed, ctx.ledger = transposed, ledger
        return torch.bmm(left, values.mT if transposed else values)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None, None]:
        left, values = ctx.saved_tensors
        ctx.ledger.append((grad, left.detach()) if ctx.transposed else (left.detach(), grad))
        return torch.bmm(grad, values if ctx.transposed else values.mT), None, None, None


class _Settle(torch.autograd.Function):
    """The identity. Autograd reaches it after every product, so it can pay the whole ledger."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, ledger: _Ledger) -> Tensor:
        ctx.ledger = ledger
        ctx.set_materialize_grads(False)
        return values.view_as(values)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, _: None) -> tuple[Tensor, None]:
        by_position, by_width = (torch.cat(side, 1) for side in zip(*ctx.ledger, strict=True))
        ctx.ledger.clear()
        return torch.bmm(by_position.mT, by_width), None
