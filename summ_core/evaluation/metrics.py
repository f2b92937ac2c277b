"""The metrics that cost time, and so are scored only when they are asked for by name."""

from collections.abc import Sequence
from functools import partial

from summ_core.check.accuracy import DEFAULT_CHECKER
from summ_core.errors import SummscopeError
from summ_core.evaluation.support import checked
from summ_core.metrics.interface import BLEU, Metric, bertscore_metric


def named_metric(request: str) -> Metric:
    """From "support", "bleu" or "bertscore". A model may follow a colon, as in "support:MODEL"."""
    name, _, model = request.partition(":")
    if name == "support":
        return Metric(name, partial(_support, model=model or DEFAULT_CHECKER))
    if name == "bertscore":
        return bertscore_metric(model or None)
    if request == "bleu":
        return BLEU
    raise SummscopeError(f"There is no metric {request!r}; there are support, bleu and bertscore.")


def _support(summary: str, text: str, _: Sequence[str], model: str) -> dict[str, float]:
    return checked(text, summary, model).row
