"""Which source words a log-probability depends on, through captum.

Embeddings and gates go into the model as plain inputs, so no layer needs a hook.
"""

from collections.abc import Callable, Sequence

import torch
from captum.attr import FeatureAblation, IntegratedGradients, Saliency
from torch import Tensor

from summ_core.engine.engine import Engine
from summ_core.errors import SummscopeError
from summ_core.explain.interventions import altered_source, given_actions
from summ_core.explain.modes import explaining
from summ_core.explain.trace import Attribution, Method, Trace
from summ_core.models.protocol import Forced
from summ_core.models.source import Source
from summ_core.text.document import Document

_PATH_STEPS = {False: 32, True: 12}  # by whether the model is heavy
_PASSES_AT_ONCE = {False: 16, True: 1}


@explaining()
def attribute(
    engine: Engine, whole: Document, trace: Trace, method: Method, word: int | None
) -> Attribution:
    part = engine.codec.part_of(whole)
    source = altered_source(engine, part, trace.what_if, trace.search)
    actions = given_actions(engine, part, trace.candidates[trace.candidate].actions)
    steps = range(len(actions)) if word is None else (trace.summary_steps or [])[word]
    if method == "gate":
        gate = engine.model.gate(engine.model.encode(source))
        if gate is None:
            raise SummscopeError(
                "This model has no selective gate; try integrated-gradients or occlusion."
            )
        values, _ = gate_saliency(engine, source, gate, actions, steps)
        return Attribution(method=method, word=word, values=values.tolist())

    score = _scorer(engine, source, actions, steps)
    embeddings, shares = engine.model.embed(source), engine.codec.shares(part).to(engine.device)
    is_heavy = engine.codec.is_heavy
    if method == "occlusion":
        values = _occlusion(score, embeddings, shares, part, is_heavy)
        return Attribution(method=method, word=word, values=values.tolist(), by_sentence=is_heavy)

    # Sundararajan et al. 2017, from zero embeddings for the text's own positions.
    gains, error = IntegratedGradients(score).attribute(
        embeddings.clone(),
        baselines=embeddings * (shares.sum(1) == 0)[:, None],
        n_steps=_PATH_STEPS[is_heavy],
        internal_batch_size=_PASSES_AT_ONCE[is_heavy],
        return_convergence_delta=True,
    )
    values = gains[0].sum(-1) @ shares
    return Attribution(
        method=method, word=word, values=values.tolist(), convergence_error=error.item()
    )


def gate_saliency(
    engine: Engine, source: Source, gate: Tensor, actions: Sequence[int], steps: Sequence[int]
) -> tuple[Tensor, Forced]:
    """SEASS: the Euclidean norm of the score's derivative by each word's gate. [S]

    The forward pass comes back with it, which spares a trace one of its own.
    """
    passes = []

    def score(gates: Tensor) -> Tensor:
        memory = engine.model.encode(source, gate=gates)
        passes.append(engine.force(memory, [actions[: max(steps) + 1]], distributions=True))
        return passes[-1].log_probs[:, list(steps)].sum(1)

    slopes = Saliency(score).attribute(gate.clone().requires_grad_(), abs=False)
    return slopes[0].norm(dim=-1), passes[-1]


def _occlusion(
    score: Callable[[Tensor], Tensor],
    embeddings: Tensor,
    shares: Tensor,
    part: Document,
    is_heavy: bool,
) -> Tensor:
    """How far the score falls when a word's embeddings, or a sentence's, are set to zero."""
    units = part.sentence_of if is_heavy else range(len(part.tokens))
    in_text = shares.sum(1) > 0
    groups = torch.tensor(units, device=shares.device)[shares.argmax(1)]
    falls = FeatureAblation(score).attribute(
        embeddings,
        baselines=embeddings * ~in_text[:, None],
        feature_mask=groups[None, :, None],
        perturbations_per_eval=_PASSES_AT_ONCE[is_heavy],
    )
    return falls[0, :, 0] @ shares / shares.sum(0).clamp(min=1e-9)


def _scorer(
    engine: Engine, source: Source, actions: Sequence[int], steps: Sequence[int]
) -> Callable[[Tensor], Tensor]:
    """The log-probability of these steps, as a function of a batch of embeddings."""
    needed = actions[: max(steps) + 1]

    def score(inputs: Tensor) -> Tensor:
        memory = engine.model.encode(source.repeated(len(inputs)), inputs)
        return engine.force(memory, [needed] * len(inputs)).log_probs[:, list(steps)].sum(1)

    return score
