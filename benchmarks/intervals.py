"""How often do the 95% intervals cover the truth, on simulated scores?

python -m benchmarks.intervals
"""

from collections.abc import Callable
from functools import partial
from statistics import fmean

import numpy as np

from summ_core.metrics.intervals import Estimate, mean_of, paired_difference, seed_noise

Trial = Callable[[np.random.Generator], Estimate]

_TRIALS = 4000


def coverage(trial: Trial, trials: int) -> float:
    """Return the percentage of intervals that hold 0, which is the truth in every trial."""
    random = np.random.default_rng(0)
    return 100 * fmean(x.low <= 0 <= x.high for x in (trial(random) for _ in range(trials)))


def two_systems(random: np.random.Generator, examples: int) -> Estimate:
    """The scores are skewed, as ROUGE-2's are."""
    return paired_difference(*random.exponential(10, (2, examples)))


def two_recipes(
    random: np.random.Generator, seeds: int, examples: int, by_seed: float, by_example: float
) -> Estimate:
    """A score is its model's luck with the example, its seed's quality, and noise of size 10."""
    scores = random.normal(0, by_example, (2, 1, examples))
    scores = scores + random.normal(0, by_seed, (2, seeds, 1))
    first, second = scores + random.normal(0, 10, (2, seeds, examples))
    return mean_of(first.mean(0) - second.mean(0), seed_noise([first, second]), [seeds, seeds])


if __name__ == "__main__":
    for examples in (1, 3, 6, 10, 30, 100):
        found = coverage(partial(two_systems, examples=examples), _TRIALS)
        print(f"Paired, {examples} examples: {found:.1f}%")
    for seeds, examples in ((2, 500), (3, 30), (3, 500), (5, 500)):
        cases = (
            partial(two_recipes, seeds=seeds, examples=examples, by_seed=a, by_example=b)
            for a in (0, 0.5, 3)
            for b in (0, 3, 10)
        )
        shares = [coverage(case, _TRIALS) for case in cases]
        print(f"{seeds} seeds, {examples} examples: {min(shares):.1f}% to {max(shares):.1f}%")
