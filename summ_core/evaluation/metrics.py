"""The metrics that cost time, and so are scored only when they are asked for by name."""

from collections.abc import Sequence
from functools import partial

from summ_core.check.checker import CannotCheck, check
from summ_core.check.result import KINDS
from summ_core.errors import SummscopeError
from summ_core.metrics.interface import BLEU, Metric, bertscore_metric


def named_metric(request: str) -> Metric:
    """From "support", "bleu" or "bertscore". A model may follow a colon, as in "support:MODEL"."""
    name, _, model = request.partition(":")
    if name == "support":
        return Metric(name, partial(_support, model=model or None))
    if name == "bertscore":
        return bertscore_metric(model or None)
    if request == "bleu":
        return BLEU
    raise SummscopeError(f"There is no metric {request!r}; there are support, bleu and bertscore.")


def _support(summary: str, text: str, _: Sequence[str], model: str | None) -> dict[str, float]:
    """The check's score, from 0 to 1. The rest are 0 or 100, so their means are percentages."""
    try:
        result = check(text, summary, model)
    except CannotCheck:
        score, is_doubtful, kinds = None, False, set()
    else:
        score, is_doubtful, kinds = result.score, result.doubtful, {x.kind for x in result.findings}
    return {
        "support": score or 0,
        "doubtful": 100 * is_doubtful,
        "unchecked": 100 * (score is None),
        **{f"finding_{kind}": 100 * (kind in kinds) for kind in KINDS},
    }
