"""A random sample of a table's rows, and each system's error rate by a person's labels on it."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from math import sqrt
from typing import NamedTuple

from app.batch.labels import Labels, digest
from app.batch.report import Report

_SEED = "sample 1"  # another would draw other rows, and leave everyone's labels outside the sample
_Z = 1.959964  # for 95%


class Tally(NamedTuple):
    """This counts a system's correct, wrong and unsure labels on the random sample of rows.

    Counting stops at the sample's first summary that has no label.
    """

    correct: int
    wrong: int
    unsure: int

    def error_rate(self) -> tuple[float, float, float] | None:
        """Return the share labelled wrong and its 95% Wilson interval, as (rate, low, high).

        Unsure labels are left out. With no other labels, the result is None.
        """
        count = self.correct + self.wrong
        if not count:
            return None
        middle = self.wrong + _Z**2 / 2
        reach = _Z * sqrt(self.wrong * self.correct / count + _Z**2 / 4)
        low, high = ((middle + x) / (count + _Z**2) for x in (-reach, reach))
        return self.wrong / count, max(0.0, low), min(1.0, high)


def sampled_rows(texts: Sequence[str], size: int) -> list[int]:
    """Return the indices of a repeatable random sample of up to `size` non-empty texts.

    The draw depends on the texts alone, so no score, system or order of rows changes it.
    """
    seen, lots = Counter[str](), {}
    for index, text in enumerate(texts):
        seen[text] += 1
        if text.strip():
            lots[index] = digest(f"{_SEED} {seen[text]} {text}")
    return sorted(lots, key=lots.__getitem__)[:size]


def tally(report: Report, labels: Labels, system: str, rows: Sequence[int]) -> Tally:
    """Count a system's labels on `rows`, stopping at the first summary that has no label.

    Later labels don't count yet, since they may have been given to the worst summaries alone.
    """

    def label(index: int) -> str | None:
        is_empty = not report.comparison.rows[system][index].summary.strip()
        return "wrong" if is_empty else report.label(labels, index, system)

    counts = Counter(takewhile(bool, map(label, rows)))
    return Tally(counts["correct"], counts["wrong"], counts["unsure"])
