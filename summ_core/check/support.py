"""From what was seen in a sentence to its support: a logistic model with a few weights."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from math import exp
from pathlib import Path
from typing import NamedTuple, Self

from summ_core.check.result import Finding, Span

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
DOUBTFUL_BELOW = 0.5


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
def weights(model: str = "default") -> dict[str, float]:
    """What each feature takes from the log-odds that a sentence is true, which start at `bias`."""
    return json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))[model]


def support(features: Mapping[str, float], model: str = "default") -> float:
    costs = weights(model)
    log_odds = costs["bias"] - sum(costs.get(name, 0) * x for name, x in features.items())
    return 1 / (1 + exp(-max(-30.0, log_odds)))


def summary_score(supports: Sequence[float]) -> float:
    """Mostly its worst sentence; the mean tells one bad sentence from many."""
    return 0.7 * min(supports) + 0.3 * sum(supports) / len(supports)
