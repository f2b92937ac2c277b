"""Vectors that every decoder step reads."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable


@dataclass
class PendingGradient:
    """This collects the decoder steps' shares of a `SharedMatrix`'s gradient, to sum later."""

    factors: list[tuple[Tensor, Tensor]] = field(default_factory=list)  # [B, K, S] and [B, K, D]
    total: Tensor | None = None  # [B, S, D], for steps that add to it in place


class SharedMatrix:
    """This wraps `values` [B, S, D] that every decoder step multiplies by, to speed up training.

    Plain autograd would build and add a [B, S, D] gradient at each step, which dominates training
    on a CPU. Here each step saves the two small tensors whose product is its gradient, and one
    product at the end sums the gradients of all steps.
    """

    def __init__(self, values: Tensor) -> None:
        self.values = values
        self.pending = PendingGradient()
        self.tracked: Tensor = (
            _SumGradient.apply(values, self.pending) if values.requires_grad else values
        )

    def read(self, weights: Tensor) -> Tensor:
        """Take weighted sums of the values. [B, K, S] -> [B, K, D]"""
        if self.values.requires_grad:
            return _Product.apply(weights, self.tracked, self.columns, self.pending, False)
        return torch.bmm(weights, self.values)

    def read_few(self, weights: Tensor) -> Tensor:
        """Take weighted sums of the values, for sparse `weights`. [B, K, S] -> [B, K, D]

        A weight of zero gets no gradient.
        """
        if self.values.requires_grad and len(weights) > 1:
            return _SparseRead.apply(weights, self.tracked, self.pending)
        return self.read(weights)

    def match(self, queries: Tensor) -> Tensor:
        """Take each query's dot product with each value. [B, K, D] -> [B, K, S]"""
        if self.values.requires_grad:
            return _Product.apply(queries, self.tracked, self.columns, self.pending, True)
        return torch.bmm(queries, self.columns)

    @cached_property
    def columns(self) -> Tensor:
        """Return the values as [B, D, S], whose long rows a CPU streams faster."""
        return self.values.detach().mT.contiguous()


def _multiply(left: Tensor, columns: Tensor, matching: bool) -> Tensor:
    return torch.bmm(left, columns if matching else columns.mT)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, left: Tensor, _: Tensor, columns: Tensor, pending: PendingGradient, matching: bool
    ) -> Tensor:
        ctx.save_for_backward(left)
        ctx.others = columns, pending, matching
        return _multiply(left, columns, matching)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        (left,), (columns, pending, matching) = ctx.saved_tensors, ctx.others
        left, grad = left.detach().to(columns.dtype), grad.to(columns.dtype)  # mixed precision
        pending.factors.append((grad, left) if matching else (left, grad))
        return _multiply(grad, columns, not matching), None, None, None, None


class _SparseRead(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, weights: Tensor, values: Tensor, pending: PendingGradient) -> Tensor:
        weights = weights.to(values.dtype)
        places = document, hypothesis, position = weights.nonzero(as_tuple=True)
        rows = values[document, position]
        ctx.others = weights.detach(), places, rows, pending
        sums = rows.new_zeros(*weights.shape[:2], rows.shape[1])
        return sums.index_put_((document, hypothesis), rows * weights[places][:, None], True)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None]:
        weights, places, rows, pending = ctx.others
        pending.factors.append((weights, grad))
        slopes = (rows * grad[places[:2]]).sum(1).to(weights.dtype)
        return torch.zeros_like(weights).index_put_(places, slopes), None, None


class _SumGradient(torch.autograd.Function):
    """This identity function's backward pass runs last, and sums the steps' pending gradients."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, pending: PendingGradient) -> Tensor:
        ctx.pending = pending
        ctx.set_materialize_grads(False)
        return values.view_as(values)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, _: None) -> tuple[Tensor | None, None]:
        factors, total = ctx.pending.factors, ctx.pending.total
        ctx.pending.factors, ctx.pending.total = [], None
        if factors:
            by_position, by_width = (torch.cat(side, 1) for side in zip(*factors, strict=True))
            summed = torch.bmm(by_position.mT, by_width)
            total = summed if total is None else total + summed
        return total, None
