"""Further metrics. Evaluation, studies and the app report each beside ROUGE."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import isfinite
from typing import NamedTuple

from summ_core.errors import SummscopeError
from summ_core.metrics.bertscore import bertscore
from summ_core.metrics.bleu import corpus_bleu, sentence_bleu

Scoring = Callable[[str, str, Sequence[str]], float | Mapping[str, float]]
Pooling = Callable[[Sequence[str], Sequence[Sequence[str]]], float]


class Metric(NamedTuple):
    name: str  # its key in JSON and in tables
    score: Scoring  # of a summary, its text and its references; or several figures, by their keys
    pool: Pooling | None = None  # a corpus's figure, where that is not the mean
    needs_reference: bool = False


METRICS: dict[str, Metric] = {}  # the user's own, which are always scored
BLEU = Metric("bleu", sentence_bleu, corpus_bleu, needs_reference=True)

# These are the keys of the figures that Summscope itself reports.
_TAKEN = re.compile(
    r"rouge[12L](_precision|_recall|_f1)?|finding_\w+|novel_\dgrams|words|examples|model|rows|empty"
    r"|support|doubtful|unchecked|completeness|likelihood|(sentence_)?bleu|bertscore"
    r"|copy_rate|repetition|unknown_rate"
)


def add_metric(name: str, score: Scoring) -> None:
    """Add a metric to report beside ROUGE.

    `score(summary, text, references)` gives one summary's score. A corpus scores the mean of those.
    """
    if name in METRICS or _TAKEN.fullmatch(name):
        raise SummscopeError(f"There is already a metric named {name}.")
    METRICS[name] = Metric(name, score)


def bertscore_metric(model: str | None = None) -> Metric:
    score = partial(bertscore, model=model) if model else bertscore
    return Metric("bertscore", score, needs_reference=True)


def score_metric(
    metric: Metric, summary: str, text: str, references: Sequence[str]
) -> dict[str, float]:
    try:
        given = metric.score(summary, text, references)
        figures = given if isinstance(given, Mapping) else {metric.name: given}
        scores = {key: float(value) for key, value in figures.items()}
    except SummscopeError:
        raise
    except Exception as error:  # the user's code may raise anything
        raise SummscopeError(f"The metric {metric.name} failed: {error!r}.") from None
    for name, value in scores.items():
        if not isfinite(value):
            raise SummscopeError(f"The metric {name} gave {value}.")
    return scores
