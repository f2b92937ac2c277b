"""Which source words a log-probability depends on, through captum.

Embeddings and gates go into the model as plain inputs, so no layer needs a hook.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from captum.attr import FeatureAblation, InputXGradient, IntegratedGradients
from torch import Tensor

from summ_core.engine.engine import Engine
from summ_core.errors import SummscopeError
from summ_core.explain.contrast import parting
from summ_core.explain.gate_saliency import gate_effects, gate_slopes
from summ_core.explain.interventions import altered_source, given_actions
from summ_core.explain.modes import explaining
from summ_core.explain.recorded import recorded_part
from summ_core.explain.trace import Attribution, Method, Progress, Trace
from summ_core.search.constraints import LOWEST_LOG_PROB
from summ_core.text.document import Document

_PATH_STEPS, _HEAVY_PATH_STEPS = 32, 12
_PASSES_AT_ONCE = 16  # a heavy model takes one at a time

_Reading = Callable[[Any, int], Tensor]  # a memory, and how many texts it holds -> their scores


@explaining()
def attribute(
    engine: Engine,
    whole: Document,
    trace: Trace,
    method: Method,
    word: int | None,
    instead: str | int | None,
    progress: Progress,
) -> Attribution:
    part = recorded_part(whole, trace)
    source = altered_source(engine, part, trace.what_if, trace.search)
    actions = given_actions(engine, part, trace.candidates[trace.candidate].actions)
    steps = range(len(actions)) if word is None else (trace.summary_steps or [])[word]
    about: dict[str, Any] = {"method": method, "word": word}
    if word is None or instead is None:
        read = _log_probability(engine, actions, steps)
    else:
        ours, theirs, rival = parting(engine, part, trace, word, instead)
        read, about = _log_odds(engine, ours, theirs), about | {"instead": instead, "rival": rival}

    is_heavy, scores = engine.codec.is_heavy, list[Tensor]()
    units = part.sentence_of if is_heavy else range(len(part.tokens))
    path_steps = _HEAVY_PATH_STEPS if is_heavy else _PATH_STEPS
    at_once = 1 if is_heavy else _PASSES_AT_ONCE
    passes = {"occlusion": units[-1] + 2, "integrated-gradients": path_steps + 2}

    def score(embeddings: Tensor | None, gate: Tensor | None = None) -> Tensor:
        count = 1 if embeddings is None else len(embeddings)
        progress(min(1, sum(map(len, scores)) / passes.get(method, 1)))
        found = read(engine.model.encode(source.repeated(count), embeddings, gate), count)
        scores.append(found.detach())
        return found

    embeddings, shares = engine.model.embed(source), engine.codec.shares(part)
    blank = torch.zeros_like(embeddings)
    if shares is not None:
        shares = shares.to(engine.device)
        blank = embeddings * (shares.sum(1) == 0)[:, None]  # a prompt stays

    def by_token(gains: Tensor) -> Tensor:
        return gains[0].sum(-1) if shares is None else gains[0].sum(-1) @ shares

    if method == "gate":
        gate = engine.model.gate(engine.model.encode(source))
        if gate is None:
            raise SummscopeError(
                "This model has no selective gate; try gradient, integrated-gradients or occlusion."
            )
        values = (gate_effects if trace.decisions else gate_slopes)(partial(score, None), gate)
        values = values if shares is None else values @ shares
    elif method == "gradient":
        gains = InputXGradient(score).attribute(embeddings.clone().requires_grad_())
        values = by_token(gains)
    elif method == "occlusion":
        values = _occlusion(score, embeddings, blank, shares, units, at_once)
        about["by_sentence"] = is_heavy
    else:
        gains, error = IntegratedGradients(score).attribute(  # Sundararajan et al. 2017
            embeddings.clone(),
            baselines=blank,
            n_steps=path_steps,
            internal_batch_size=at_once,
            return_convergence_delta=True,
        )
        values, about["convergence_error"] = by_token(gains), error.item()
    if "rival" in about:
        about["log_odds"] = (score(embeddings) if method in passes else scores[0]).item()
    return Attribution(values=values.tolist(), **about)


def _occlusion(
    score: Callable[[Tensor], Tensor],
    embeddings: Tensor,
    blank: Tensor,
    shares: Tensor | None,
    units: Sequence[int],
    at_once: int,
) -> Tensor:
    """Measure, for each token, how far `score` falls when its word or sentence is blanked.

    `units` numbers the word or sentence of each token, and blanking puts `blank` in place of its
    `embeddings`. `shares`, from `Codec.shares`, maps input positions to tokens. One batch tries
    `at_once` units.
    """
    groups = torch.tensor(units, device=embeddings.device)
    if shares is not None:
        groups = groups[shares.argmax(1)]
    falls = FeatureAblation(score).attribute(
        embeddings,
        baselines=blank,
        feature_mask=groups[None, :, None],
        perturbations_per_eval=at_once,
    )
    if shares is None:
        return falls[0, :, 0]
    return falls[0, :, 0] @ shares / shares.sum(0).clamp(min=1e-9)


def _log_probability(engine: Engine, actions: Sequence[int], steps: Sequence[int]) -> _Reading:
    needed, places = actions[: max(steps) + 1], list(steps)
    return lambda memory, count: engine.force(memory, [needed] * count).explained[:, places].sum(1)


def _log_odds(engine: Engine, ours: Sequence[int], theirs: list[int]) -> _Reading:
    """Make a function that gives the log-odds of `ours[-1]` against the likeliest of `theirs`.

    `ours` are the summary's actions up to the one to explain, and `theirs` are rival actions at
    that step. This is the contrastive explanation of Yin and Neubig (2022).
    """

    def read(memory: Any, count: int) -> Tensor:
        every = engine.force(memory, [ours] * count, distributions=True).distributions
        assert every is not None
        last = every[:, -1].clamp(min=LOWEST_LOG_PROB)
        return last[:, ours[-1]] - last[:, theirs].amax(1)

    return read
