"""The output layer: every word's logit for a search, and one word's log-probability to train."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable
from torch.nn import functional

_BLOCK = 200_000  # logits at a time
_BEAM = 8  # the rows that the weights are laid out for


class HasOutputLayer:
    """This mixin gives a model's memory the output layer, from readouts to word logits."""

    output_weights: Tensor  # [V, E]

    def logits(self, readout: Tensor, bias: Tensor | None) -> Tensor:
        """Compute the logits over the output vocabulary. [..., E] -> [..., V]"""
        # On AMD's CPUs, oneDNN multiplies a beam's few rows several times as fast as MKL does.
        on_mkl = readout.is_cpu and torch.backends.mkl.is_available()
        if on_mkl and readout.dtype == torch.float32 and torch.is_inference_mode_enabled():
            return torch.ops.mkldnn._linear_pointwise(readout, self._packed, bias, "none", [], "")
        return functional.linear(readout, self.output_weights, bias)

    @cached_property
    def _packed(self) -> Tensor:
        return torch.ops.mkldnn._reorder_linear_weight(self.output_weights.contiguous(), _BEAM)


def word_log_probs(readout: Tensor, weights: Tensor, bias: Tensor | None, words: Tensor) -> Tensor:
    """Return the log-probability of each row's target in `words`, under the output layer.

    [N, E], [V, E], [V] and [N] -> [N]
    """
    if readout.requires_grad and readout.is_cpu and not torch.is_autocast_enabled("cpu"):
        bias = weights.new_zeros(len(weights)) if bias is None else bias
        return _WordLogProbs.apply(readout, weights, bias, words)
    logits = functional.linear(readout, weights, bias)
    return -functional.cross_entropy(logits, words, reduction="none")


class _WordLogProbs(torch.autograd.Function):
    """This autograd function does the work of `word_log_probs`, with a fast backward pass.

    Plain autograd passes over the [N, V] logits six times. Here, while still in the CPU's cache,
    they become the probabilities minus the one-hot targets, and the backward pass is two products
    with that difference.
    """

    @staticmethod
    def forward(ctx: Any, readout: Tensor, weights: Tensor, bias: Tensor, words: Tensor) -> Tensor:
        # The bias joins the product as one more column.
        readout, weights = (
            functional.pad(readout, (0, 1), value=1),
            torch.cat([weights, bias[:, None]], 1),
        )
        errors, found = readout.new_empty(len(words), len(weights)), readout.new_empty(len(words))
        size, columns = max(1, _BLOCK // len(weights)), weights.T.contiguous()
        logits = torch.empty_like(errors[:size])
        for rows in (slice(start, start + size) for start in range(0, len(words), size)):
            block = torch.mm(readout[rows], columns, out=logits[: len(words[rows])])
            below_best = block.gather(1, words[rows, None])[:, 0] - block.amax(1)
            found[rows] = below_best + torch.softmax(block, 1, out=errors[rows]).amax(1).log()
        errors[torch.arange(len(words)), words] -= 1
        ctx.save_for_backward(readout, weights, errors)
        return found

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        readout, weights, errors = ctx.saved_tensors
        by_readout = (errors @ weights[:, :-1]) * -grad[:, None]
        if not any(ctx.needs_input_grad[1:]):
            return by_readout, None, None, None
        by_weights = (readout * -grad[:, None]).T @ errors
        return by_readout, by_weights[:-1].T, by_weights[-1], None
