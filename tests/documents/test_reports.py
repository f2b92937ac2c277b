"""A generated report, printed to PDF in any layout, loses no word of its body."""

import random

import pytest

from tests.documents.reports import assert_holds_the_body, printed, report


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 45))]
)
def test_no_word_of_the_body_is_lost(seed):
    chance = random.Random(seed)
    body = report(chance, chance.randint(8, 60 if seed > 2 else 20))
    assert_holds_the_body(printed(body, 1 + seed % 3, chance), body)
