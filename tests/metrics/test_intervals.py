"""Intervals and tests, against tables, enumeration and simulated coverage."""

from functools import partial
from itertools import product
from math import inf

import numpy as np
import pytest

from benchmarks.intervals import coverage, two_recipes, two_systems
from summ_core.metrics.intervals import SeedNoise, mean_of, paired_difference, seed_noise

GAINS = np.array([3.1, -0.4, 2.2, 5.0, 0.0, 1.3, -1.7, 4.4, 2.6])


def enumerated_p(gains):
    sums = [abs(gains @ signs) for signs in product((1, -1), repeat=len(gains))]
    return np.mean(np.array(sums) >= abs(gains.sum()) - 1e-9)


@pytest.mark.parametrize(("count", "p_value"), [(1, 1), (2, 1 / 2), (3, 1 / 4), (5, 1 / 16)])
def test_a_few_rows_show_nothing_however_large_their_gain(count, p_value):
    assert paired_difference([90] * count, [10] * count) == (80, -inf, inf, p_value)


def test_the_interval_holds_just_the_differences_that_the_test_does_not_reject():
    _, low, high, p_value = paired_difference(GAINS, [0] * len(GAINS))
    assert p_value == enumerated_p(GAINS)
    for end, outward in ((low, -1e-6), (high, 1e-6)):
        assert enumerated_p(GAINS - end - outward) <= 0.05 < enumerated_p(GAINS - end + outward)


def test_equal_systems_do_not_differ_by_rounding():
    assert paired_difference([0.1 + 0.2, 1, 0] * 4, [0.3, 0, 1] * 4).p_value == 1
    assert paired_difference([7] * 20, [7] * 20) == (0, 0, 0, 1)


def test_on_many_rows_the_test_is_seeded_and_agrees_with_the_normal_curve():
    noise = np.random.default_rng(2).normal(size=403)
    error = 403**-0.5
    gains = (noise - noise.mean()) / noise.std() + 1.96 * error
    found = paired_difference(gains + 30, [30] * 403)
    assert found == paired_difference(gains + 30, [30] * 403)
    assert found.p_value == pytest.approx(0.05, abs=0.01)
    assert (found.low, found.high) == pytest.approx((0, 3.92 * error), abs=0.1 * error)


@pytest.mark.parametrize(("examples", "least", "most"), [(3, 100, 100), (7, 93, 98), (16, 93, 97)])
def test_the_paired_interval_covers_the_truth_at_any_size(examples, least, most):
    assert least <= coverage(partial(two_systems, examples=examples), 600) <= most


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (5, 2.776), (31, 2.042), (5000, 1.960)])
def test_a_mean_s_interval_is_student_s(count, t):
    values = np.random.default_rng(1).normal(30, 10, count)
    found = mean_of(values)
    margin = t * values.std(ddof=1) / count**0.5
    assert (found.mean - found.low, found.high - found.mean) == pytest.approx(
        [margin] * 2, rel=1e-3
    )
    assert mean_of(values - found.low).p_value == pytest.approx(0.05, abs=1e-3)
    assert mean_of(values[:1])[1:] == (-inf, inf, 1)


def test_seeds_noise_on_a_case_worked_on_paper():
    # The seeds' means are 2 and 4. Each score is 1 from what its seed and its example predict.
    assert seed_noise([[[0, 4], [4, 4]], [[9, 9]]]) == SeedNoise(2, 4 / 2, 1)
    found = mean_of([2, 2], SeedNoise(0.375, 0, 4), [3, 3])  # a standard error of 0.5
    assert (found.low, found.high) == pytest.approx((2 - 2.776 / 2, 2 + 2.776 / 2), abs=0.001)


@pytest.mark.parametrize(("by_seed", "by_example"), [(0, 0), (0, 10), (1, 3), (5, 0)])
def test_the_interval_over_seeds_and_examples_covers_95_in_100(by_seed, by_example):
    trial = partial(two_recipes, seeds=3, examples=100, by_seed=by_seed, by_example=by_example)
    assert 93 <= coverage(trial, 800) <= 97
