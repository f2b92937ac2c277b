"""The metrics that cost time, and so are scored only when they are asked for by name."""

from collections.abc import Sequence
from functools import partial

from summ_core.check.accuracy import DEFAULT_CHECKER
from summ_core.check.checker import CannotCheck, checkable_text, omissions
from summ_core.errors import SummscopeError
from summ_core.evaluation.support import checked
from summ_core.metrics.interface import BLEU, Metric, bertscore_metric


def named_metric(request: str) -> Metric:
    """Return the metric "support", "completeness", "bleu" or "bertscore".

    A model may follow a colon, as in "support:MODEL" or "bertscore:MODEL".
    """
    name, _, model = request.partition(":")
    if name == "support":
        return Metric(name, partial(_support, model=model or DEFAULT_CHECKER))
    if name == "bertscore":
        return bertscore_metric(model or None)
    if request == "bleu":
        return BLEU
    if request == "completeness":
        return Metric(name, _completeness)
    raise SummscopeError(
        f"There is no metric {request!r}; there are support, completeness, bleu and bertscore."
    )


def _support(summary: str, text: str, _: Sequence[str], model: str) -> dict[str, float]:
    return checked(text, summary, model).row


def _completeness(summary: str, text: str, _: Sequence[str]) -> dict[str, float]:
    """Score how much of the text's key content the summary covers, from 0 to 1.

    As for support, a text that can't be read gives no figure, and an empty summary gives the worst.
    """
    try:
        checkable_text(text)
    except CannotCheck:
        return {}
    try:
        return {"completeness": omissions(text, summary).completeness}
    except CannotCheck:
        return {"completeness": 0}
