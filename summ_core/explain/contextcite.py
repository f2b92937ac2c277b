"""Which sentences of the text caused each of the summary's: ContextCite (Cohen-Wang et al. 2024).

It leaves out random sets of sentences, and fits a sparse linear model to the summary's score.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from summ_core.errors import SummscopeError
from summ_core.explain.lasso import Array, lasso
from summ_core.explain.trace import Attribution, Causes, Measure, Progress, Trace

HIGHEST_LOG_PROB = -1e-7  # keeps the logit of a certain sentence finite

_PENALTY = 0.01
_MOST_ABLATIONS = 1024
_FEW_SENTENCES = 12  # so few that a set could well be drawn twice
_FOLDS = 4
_LEAST_TO_VALIDATE = 16
_MOST_FAILURES = 2


class Scorer(NamedTuple):
    """A scorer rates a summary when only some of the text's N sentences are kept.

    It gives a score for each of the summary's M sentences, and then one for the whole summary.
    """

    measure: Measure
    scores: Callable[[Sequence[bool]], Sequence[float]]  # the kept sentences [N] -> [M + 1]
    sizes: Sequence[int]  # [M + 1] what divides each score, so that one penalty suits them all


class CallFailed(SummscopeError):
    """This error says that the summarizer gave no answer for one ablation, which may be skipped."""


def ablations_of(trace: Trace, count: int) -> list[tuple[bool, ...]]:
    """Draw up to `count` distinct random masks that say which of the text's sentences to keep.

    Each mask keeps at least one sentence that the model can see.
    """
    if not isinstance(count, int) or not 4 <= count <= _MOST_ABLATIONS:
        raise SummscopeError(f"ablations must be a whole number from 4 to {_MOST_ABLATIONS:,}.")
    sentences, hidden = trace.source_sentences[-1] + 1, set(trace.what_if.hide)
    if sentences == 1:
        raise SummscopeError("The model read only one sentence, so there is none to leave out.")
    visible = {number for place, number in enumerate(trace.source_sentences) if place not in hidden}
    random = np.random.default_rng(0)
    if sentences <= _FEW_SENTENCES:
        drawn = random.permutation(list(product((False, True), repeat=sentences)))
    else:
        drawn = random.random((8 * count, sentences)) < 0.5
    usable = drawn[drawn[:, sorted(visible)].any(1)]
    return list(dict.fromkeys(map(tuple, usable.tolist())))[:count]


def contextcite(
    trace: Trace,
    word: int | None,
    ablations: Sequence[tuple[bool, ...]],
    scorer: Scorer,
    progress: Progress,
) -> Attribution:
    """Attribute a summary to the text's sentences, by how its score changes without them.

    Each of `ablations` is a mask of the sentences to keep, and one set of them serves every summary
    sentence. The result's `values` explain the sentence that holds summary token `word`, or the
    whole summary if `word` is None.
    """
    scores: dict[tuple[bool, ...], Sequence[float]] = {}
    for done, kept in enumerate(ablations):
        progress(done / len(ablations))
        try:
            scores[kept] = scorer.scores(kept)
        except CallFailed:
            if done + 1 - len(scores) > min(_MOST_FAILURES, len(ablations) // 8):
                raise
    masks, sizes = np.array(list(scores), dtype=float), np.array(scorer.sizes)
    targets = np.array(list(scores.values())) / sizes  # [n, M + 1]
    weights = lasso(masks, targets, _PENALTY)[0] * sizes  # [N, M + 1]
    fits = _held_out_fits(masks, targets)
    *causes, whole = (
        Causes(weights=column, fit=fit)
        for column, fit in zip(weights.T.tolist(), fits, strict=True)
    )
    shown = whole if word is None else causes[trace.summary_sentences[word]]
    return Attribution(
        method="contextcite",
        word=word,
        values=[shown.weights[number] for number in trace.source_sentences],
        by_sentence=True,
        causes=causes,
        fit=shown.fit,
        measure=scorer.measure,
        ablations=len(scores),
    )


def _held_out_fits(masks: Array, targets: Array) -> list[float | None]:
    """Cross-validate the Lasso that predicts the scores, `targets`, from the sentence `masks`.

    The result is each target column's correlation with its held-out predictions. It is None where
    the masks are too few, or where the column or its predictions do not vary.
    """
    if len(masks) < _LEAST_TO_VALIDATE:
        return [None] * targets.shape[1]
    predicted = np.zeros_like(targets)
    for fold in range(_FOLDS):
        held = np.arange(len(masks)) % _FOLDS == fold
        weights, biases = lasso(masks[~held], targets[~held], _PENALTY)
        predicted[held] = masks[held] @ weights + biases
    return [
        float(np.corrcoef(guess, truth)[0, 1]) if min(np.ptp(guess), np.ptp(truth)) > 1e-9 else None
        for guess, truth in zip(predicted.T, targets.T, strict=True)
    ]
