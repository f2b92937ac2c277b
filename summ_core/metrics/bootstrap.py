"""Seeded bootstrap intervals and paired tests (Koehn 2004)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_RESAMPLES = 1000


class Difference(NamedTuple):
    mean: float
    low: float  # of the 95% interval
    high: float
    p_value: float  # two-sided, against no difference


def interval(values: Sequence[float]) -> tuple[float, float]:
    """The 95% percentile interval of the mean."""
    low, high = np.percentile(_resampled_means(np.asarray(values)), [2.5, 97.5])
    return float(low), float(high)


def paired_difference(
    values: Sequence[float], baseline: Sequence[float], error: float = 0, freedom: int = 1
) -> Difference:
    """`values` less `baseline`, which are scores of the same examples.

    `error` is any further standard error, such as the seeds', with its degrees of `freedom`.
    """
    gains = np.subtract(values, baseline)
    shares = (np.arange(_RESAMPLES) + 0.5) / _RESAMPLES
    noise = (
        np.quantile(np.random.default_rng(1).standard_t(freedom, 100 * _RESAMPLES), shares)
        if error
        else 0
    )
    means = _resampled_means(gains) + error * noise
    as_far = np.sum(np.abs(means - gains.mean()) >= abs(gains.mean()))
    low, high = np.percentile(means, [2.5, 97.5])
    return Difference(*map(float, (gains.mean(), low, high, (as_far + 1) / (_RESAMPLES + 1))))


def _resampled_means(values: np.ndarray) -> np.ndarray:
    random, size = np.random.default_rng(0), len(values)
    return np.array([values[random.integers(size, size=size)].mean() for _ in range(_RESAMPLES)])
