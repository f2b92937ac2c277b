"""Further metrics. Evaluation, studies and the app report each beside ROUGE."""

from collections.abc import Callable, Sequence
from math import isfinite
from typing import NamedTuple

from summ_core.errors import SummscopeError

Scoring = Callable[[str, str, Sequence[str]], float]


class Metric(NamedTuple):
    name: str  # its key in JSON and in tables
    score: Scoring


METRICS: dict[str, Metric] = {}


def add_metric(name: str, score: Scoring) -> None:
    """`score(summary, text, references)` gives a number. A corpus gets its mean."""
    if name in METRICS:
        raise SummscopeError(f"There is already a metric named {name}.")
    METRICS[name] = Metric(name, score)


def score_metrics(summary: str, text: str, references: Sequence[str]) -> dict[str, float]:
    scores = {}
    for name, score in METRICS.values():
        try:
            scores[name] = float(score(summary, text, references))
        except Exception as error:  # the user's code may raise anything
            raise SummscopeError(f"The metric {name} failed: {error!r}.") from None
        if not isfinite(scores[name]):
            raise SummscopeError(f"The metric {name} gave {scores[name]}.")
    return scores
