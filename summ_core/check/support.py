"""From what was seen in a sentence to its support: a logistic model with a few weights."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from math import exp, prod
from pathlib import Path
from typing import NamedTuple, Self

from summ_core.check.result import Finding, Span

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
DOUBTFUL_BELOW = 0.5

_DECAY = 0.7
_LEAST_LOG_ODDS = -30.0


class Sign(NamedTuple):
    """A finding, and which of the model's weights it answers to."""

    cause: str
    finding: Finding

    @classmethod
    def of(
        cls,
        cause: str,
        kind: str,
        message: str,
        spans: Sequence[Span],
        source_spans: Sequence[Span] = (),
    ) -> Self:
        return cls(cause, Finding(kind, message, tuple(spans), tuple(source_spans)))


@cache
def weights(with_entailment: bool = False) -> dict[str, float]:
    """What each feature takes from the log-odds that a sentence is true, which start at `bias`."""
    stored = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return stored["entailment" if with_entailment else "default"]


def support(features: Mapping[str, float], costs: Mapping[str, float] | None = None) -> float:
    if not features:
        return 1.0  # the text says it, word for word
    costs = costs or weights("not_entailed" in features)
    log_odds = costs["bias"] - sum(costs[name] * value for name, value in features.items())
    return 1 / (1 + exp(-max(_LEAST_LOG_ODDS, log_odds)))


def summary_score(supports: Sequence[float]) -> float:
    """A product in which each better sentence counts less, so that length costs little."""
    return prod(value**_DECAY**rank for rank, value in enumerate(sorted(supports)))
