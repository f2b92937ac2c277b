"""SEASS's saliency. Every trace of a gated model has it, so it avoids captum's slow import."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from summ_core.engine.engine import Engine
from summ_core.models.protocol import Forced
from summ_core.models.source import Source


def gate_slopes(score: Callable[[Tensor], Tensor], gate: Tensor) -> Tensor:
    """Return the Euclidean norm of the gradient of `score` with respect to each word's gate. [S]

    `gate` [1, S, D] is the selective gate, which scales each source word's encoding.
    """
    return _gradient(score, gate).norm(dim=-1)


def gate_effects(score: Callable[[Tensor], Tensor], gate: Tensor) -> Tensor:
    """Estimate, to first order, what `score` loses if each word's selective gate closes. [S]

    A sentence selector's score grows alike with every gate of a chosen sentence, so the gradient's
    norm (`gate_slopes`, as in the SEASS paper) could not tell that sentence's words apart.
    """
    return (_gradient(score, gate) * gate[0]).sum(-1)


def _gradient(score: Callable[[Tensor], Tensor], gate: Tensor) -> Tensor:
    gate = gate.detach().clone().requires_grad_()
    with torch.enable_grad():
        (slopes,) = torch.autograd.grad(score(gate).sum(), gate)
    return slopes[0]


def gate_saliency(
    engine: Engine, source: Source, gate: Tensor, actions: Sequence[int]
) -> tuple[Tensor, Forced]:
    """Return how sensitive the summary's log-probability is to each source word's gate. [S]

    `actions` write the summary, and `gate` has the selective gate's values for `source`. The
    forward pass is returned too, for reuse.
    """
    passes = []

    def score(gates: Tensor) -> Tensor:
        memory = engine.model.encode(source, gate=gates)
        passes.append(engine.force(memory, [actions], distributions=True))
        return passes[-1].log_probs

    return gate_slopes(score, gate), passes[-1]
