"""The concat score, v · tanh(key + query + terms), which costs more than the rest of a step.

Its [B, K, A, S] activations are made a block at a time, stay in the cache, and are made again
for the backward pass instead of being stored. tanh(x) is worked out as 2 sigmoid(2 x) - 1.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import torch
from torch import Tensor

from summ_core.models.kernels.shared import SharedMatrix

Term = tuple[Tensor, Tensor]  # a value for each position [B, K, S] and its weights [A]

_BLOCK = 640_000  # activations at a time, on a CPU
_FEW = 30_000  # for so few, bookkeeping would cost more than it saves
_LARGEST_KEY = 15  # past it, the factored form could overflow
_LARGEST_QUERY = _LARGEST_KEY + 10  # past it, tanh is ±1 in float32 whatever the key


class AdditiveKeys(SharedMatrix):
    """This holds the keys of additive (concat) attention, in a form that is fast to score.

    For a key k and a query q, sigmoid(2 k + 2 q) = Q / (Q + K), with Q = exp(2 q) and K =
    exp(-2 k). So each activation needs a division in place of an exponential, which is five times
    as fast.
    """

    def __init__(self, values: Tensor) -> None:
        super().__init__(values.to(torch.promote_types(values.dtype, torch.float32)))
        self._scratch = self.values.new_empty(0)

    def scratch(self, *shape: int) -> Tensor:
        """Return an uninitialised buffer of this `shape`, reused from step to step.

        Allocating fresh pages would cost more than the arithmetic.
        """
        if self._scratch.shape != shape:
            with torch.inference_mode(False):  # or a later pass with gradients could not write it
                self._scratch = self.values.new_empty(shape)
        return self._scratch

    @cached_property
    def exponentials(self) -> Tensor | None:
        columns = self.values.detach().mT
        if columns.numel() == 0 or max(map(abs, columns.aminmax())) > _LARGEST_KEY:
            return None
        return torch.mul(columns, -2, out=columns.new_empty(columns.shape)).exp_()


class _Inputs(NamedTuple):
    keys: AdditiveKeys
    query: Tensor
    v: Tensor
    terms: Sequence[Term]


def additive_score(keys: AdditiveKeys, query: Tensor, v: Tensor, terms: Sequence[Term]) -> Tensor:
    """Compute v · tanh(key + query + terms) for every source position. -> [B, K, S]

    `query` is [B, K, A], and `v` is [A]. Each of `terms`, such as coverage, is a value for each
    position [B, K, S] and the weights [A] that multiply it.
    """
    if query.numel() * keys.values.shape[1] <= _FEW or not query.is_cpu:
        return _plain_score(_Inputs(keys, query, v, terms))
    if not torch.is_grad_enabled():
        return _score(_Inputs(keys, query, v, terms))
    flat = (part.to(keys.values.dtype) for part in (query, v, *chain(*terms)))
    with torch.autocast(query.device.type, enabled=False):
        return _Score.apply(keys, keys.tracked, *flat)


def _plain_score(given: _Inputs) -> Tensor:
    inner = given.keys.values[:, None] + given.query[:, :, None]  # [B, K, S, A]
    for values, weights in given.terms:
        inner = torch.addcmul(inner, values[..., None], weights)
    return inner.tanh() @ given.v


def _sigmoids(given: _Inputs) -> Iterator[tuple[slice, Tensor]]:
    """Yield each slice of b documents with its sigmoid(2 (key + query + terms)) [b, K, A, S].

    The slices share one buffer, so use each tensor before asking for the next.
    """
    keys, query, _, terms = given
    documents, hypotheses, width = query.shape
    length = keys.values.shape[1]
    size = max(1, _BLOCK // max(1, hypotheses * width * length))
    buffer = keys.scratch(min(size, documents), hypotheses, width, length)
    factored = None if terms else keys.exponentials
    if factored is None:
        query = 2 * query
    else:
        query = query.clamp(-_LARGEST_QUERY, _LARGEST_QUERY).mul_(2).exp_()
    for start in range(0, documents, size):
        rows = slice(start, start + size)
        queries = query[rows, :, :, None]
        block = buffer[: len(queries)]
        if factored is not None:
            yield (
                rows,
                torch.div(queries, torch.add(factored[rows, None], queries, out=block), out=block),
            )
            continue
        torch.add(queries, keys.columns[rows, None], alpha=2, out=block)
        for values, weights in terms:
            block.addcmul_(values[rows, :, None], weights[:, None], value=2)
        yield rows, block.sigmoid_()


def _score(given: _Inputs) -> Tensor:
    blocks = [_weigh(given.v, sigmoids) for _, sigmoids in _sigmoids(given)]
    return torch.add(-given.v.sum(), torch.cat(blocks) if len(blocks) > 1 else blocks[0], alpha=2)


def _weigh(weights: Tensor, block: Tensor) -> Tensor:
    """Take the weighted sum over the attention width. [A] and [b, K, A, S] -> [b, K, S]"""
    flat = block.flatten(0, 1)
    return torch.bmm(weights.expand(len(flat), 1, -1), flat).view(block[:, :, 0].shape)


def _gather(block: Tensor, weights: Tensor) -> Tensor:
    """Sum `block` by `weights` over every axis but A. [b, K, A, S] and [b, K, S] -> [A]"""
    return (weights[:, :, None] @ block.mT).sum((0, 1, 2))


def _inputs(keys: AdditiveKeys, query: Tensor, v: Tensor, *terms: Tensor) -> _Inputs:
    return _Inputs(keys, query, v, list(zip(terms[::2], terms[1::2], strict=True)))


class _Score(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, keys: AdditiveKeys, _: Tensor, *inputs: Tensor) -> Tensor:
        ctx.keys = keys
        ctx.save_for_backward(*inputs)
        return _score(_inputs(keys, *inputs))

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        keys, query, v, terms = given = _inputs(ctx.keys, *ctx.saved_tensors)
        if keys.pending.total is None:
            keys.pending.total = keys.values.new_zeros(keys.values.mT.shape).mT
        slope = 4 * v  # the score's derivative by x is this times sigmoid (1 - sigmoid)
        by_query, by_v = torch.empty_like(query), -grad.sum().expand_as(v)
        by_terms = [(torch.empty_like(values), torch.zeros_like(v)) for values, _ in terms]
        for rows, block in _sigmoids(given):
            if ctx.needs_input_grad[3]:
                by_v = by_v + 2 * _gather(block, grad[rows])
            torch.ops.aten.sigmoid_backward(grad[rows, :, None], block, grad_input=block)
            torch.sum(block, 3, out=by_query[rows])
            by_keys = block[:, 0] if block.shape[1] == 1 else block.sum(1)
            keys.pending.total.mT[rows].addcmul_(by_keys, slope[:, None])
            for (values, weights), (by_values, by_weights) in zip(terms, by_terms, strict=True):
                by_values[rows] = _weigh(weights * slope, block)
                by_weights.addcmul_(_gather(block, values[rows]), slope)
        return None, None, by_query * slope, by_v, *chain(*by_terms)
