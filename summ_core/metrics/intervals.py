"""95% intervals and two-sided tests. Where the scores are too few, an interval's ends are infinite.

`python -m benchmarks.intervals` measures how often each covers the truth.
"""

from collections.abc import Sequence
from math import inf, sqrt
from typing import NamedTuple

import numpy as np

_LEVEL = 0.05
_SWAPS = 9999  # at random, where the examples allow more
_SUBSETS = np.arange(256)[:, None] >> np.arange(8) & 1  # [256, 8] of eight examples

BySeed = Sequence[Sequence[float]]  # [seeds, examples]


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float
    p_value: float  # against a mean of 0


class SeedNoise(NamedTuple):
    """These figures say how much a model's mean score varies from one seed to another."""

    variance: float
    by_example: float  # the part of it that more examples would average away
    freedom: int


def paired_difference(values: Sequence[float], baseline: Sequence[float]) -> Estimate:
    """Estimate the mean of `values` minus `baseline`, by a paired permutation test.

    Each holds one system's scores on the same examples. The 95% interval holds the differences that
    the test would not reject. Swapping the two scores on a subset of examples lowers the estimate
    exactly when the subset's mean difference is positive. So the means of subsets give both the
    test and its interval (Hartigan 1969).
    """
    gains = np.subtract(values, baseline, dtype=float)
    means = np.sort(_subset_means(gains))
    means[np.abs(means) <= 1e-12 * np.abs(gains).max()] = 0  # rounding must not break a tie
    ways = len(means) + 1  # with the one that swaps nothing
    as_far = 1 + min(np.sum(means <= 0), np.sum(means >= 0))
    beyond = int(ways * _LEVEL / 2)
    low, high = (means[beyond - 1], means[-beyond]) if beyond else (-inf, inf)
    return Estimate(*map(float, (gains.mean(), low, high, min(1, 2 * as_far / ways))))


def seed_noise(models: Sequence[BySeed]) -> SeedNoise | None:
    """Estimate how much a model's mean score varies between training seeds.

    Each of `models` is a table of scores, [seeds, examples]. The variance is pooled over the models
    with several seeds, and the result is None if there are none.
    """
    variance, by_example, freedom = 0.0, 0.0, sum(len(scores) - 1 for scores in models)
    for scores in models:
        spread = np.subtract(scores, np.mean(scores, 0))  # [seeds, examples]
        count = spread.shape[1]
        variance += float(np.sum(spread.mean(1) ** 2))
        by_example += float(spread.var(1).sum()) / max(1, count - 1)
    return SeedNoise(variance / freedom, by_example / freedom, freedom) if freedom else None


def mean_of(
    values: Sequence[float], noise: SeedNoise | None = None, seeds: Sequence[int] = ()
) -> Estimate:
    """Return the mean of `values`, with Student's 95% interval and a p-value against 0.

    The interval covers the variation between examples and, given `noise`, between training seeds.
    With `noise`, each value is an example's score averaged over one model's seeds, or the
    difference between two models' averages. `seeds` then gives each model's number of seeds.
    """
    count, mean = len(values), float(np.mean(values))
    if count < 2:
        return Estimate(mean, -inf, inf, 1)
    of_examples, of_seeds, seed_freedom = float(np.var(values, ddof=1)) / count, 0.0, 1
    if noise:
        share = sum(1 / number for number in seeds)
        of_seeds, seed_freedom = share * noise.variance, noise.freedom
        # Both variances hold the seeds' noise on each example, which must count once.
        of_examples = max(0, of_examples - share * noise.by_example)
    variance = of_examples + of_seeds
    if not variance:
        return Estimate(mean, mean, mean, 0.0 if mean else 1.0)
    # Satterthwaite's degrees of freedom.
    freedom = variance**2 / (of_examples**2 / (count - 1) + of_seeds**2 / seed_freedom)
    sizes, within = _student(freedom)
    margin = sqrt(variance) * float(np.interp(1 - _LEVEL, within, sizes))
    p_value = 1 - float(np.interp(abs(mean) / sqrt(variance), sizes, within))
    return Estimate(mean, mean - margin, mean + margin, p_value)


def _subset_means(gains: np.ndarray) -> np.ndarray:
    """Average every non-empty subset of the gains or, if they are too many, a seeded sample."""
    count = len(gains)
    if 2**count <= _SWAPS:
        members = np.arange(1, 2**count)[:, None] >> np.arange(count) & 1  # [subsets, examples]
        return members @ gains / members.sum(1)
    random, sums, sizes = np.random.default_rng(0), np.zeros(_SWAPS), np.zeros(_SWAPS)
    for start in range(0, count, 8):  # one random number swaps eight examples, for speed
        some, picks = gains[start : start + 8], random.integers(256, size=_SWAPS)
        members = _SUBSETS[:, : len(some)]
        sums += (members @ some)[picks]
        sizes += members.sum(1)[picks]
    return sums[sizes > 0] / sizes[sizes > 0]


def _student(freedom: float) -> tuple[np.ndarray, np.ndarray]:
    """Tabulate Student's t distribution, as a grid of values x and P(|t| < x) for each.

    `freedom` is the degrees of freedom. With t = √freedom tan θ, the density of θ is a power of cos
    θ, which is summed here.
    """
    freedom = min(freedom, 2000)  # as good as normal, and still wide enough for the grid
    edges = np.linspace(0, np.pi / 2, 4096)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    return sqrt(freedom) * np.tan(edges), np.append(0, mass / mass[-1])
