"""The check that a text supports a summary, as figures that can be averaged over a table."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from summ_core import processes
from summ_core.check.checker import CannotCheck, Model, check, checkable_text
from summ_core.check.result import KINDS, Check

_WORST = {"support": 0.0, "doubtful": 100.0}
_FINDINGS = tuple(f"finding_{kind}" for kind in KINDS)
FIGURES = (*_WORST, "unchecked", *_FINDINGS)


class Checked(NamedTuple):
    figures: dict[str, float]  # support is from 0 to 1; the rest are 0 or 100
    check: Check | None = None
    problem: str | None = None  # why there is no check

    @property
    def row(self) -> dict[str, float]:
        return self.figures | {"unchecked": 100 if self.check is None else 0}


def checked(text: str, summary: str, model: Model) -> Checked:
    """Check whether `text` supports `summary`, and return the check with its scores.

    `model` chooses the checker, as for `check`. A text that cannot be checked gets no scores,
    whichever system wrote the summary. A summary that claims nothing gets the worst scores, so that
    no system gains by what it leaves out.
    """
    try:
        checkable_text(text)
    except CannotCheck as error:
        return Checked({}, problem=str(error))
    try:
        result = check(text, summary, model)
    except CannotCheck as error:
        return Checked(dict(_WORST), problem=str(error))
    return with_figures(result)


def with_figures(result: Check) -> Checked:
    kinds = {finding.kind for finding in result.findings}
    findings = {f"finding_{kind}": 100.0 if kind in kinds else 0.0 for kind in KINDS}
    if result.score is None:
        return Checked(findings, result)
    if not any(sentence.is_claim for sentence in result.sentences):
        return Checked(_WORST | findings, result)
    doubtful = 100 if result.doubtful else 0
    return Checked({"support": result.score, "doubtful": doubtful, **findings}, result)


def not_averaged(checks: Sequence[Check | None]) -> tuple[str, ...]:
    """Name the figures that must not be averaged, because some of the `checks` lack a verdict."""
    if all(one.has_verdict for one in checks if one):
        return ()
    # Findings with a verdict and those without are not of one kind.
    return (*_WORST, *_FINDINGS) if any(one.model for one in checks if one) else tuple(_WORST)


def rank(result: Check) -> tuple[float, int]:
    """Return a sort key that puts the least supported summary first.

    A check with no verdict comes just after the doubtful ones.
    """
    return (0.5 if result.score is None else result.score), -len(result.findings)


def by_text(texts: Sequence[str]) -> list[list[int]]:
    """Group the indices of equal texts, since the checker caches only the last text it read."""
    groups: dict[str, list[int]] = {}
    for index, text in enumerate(texts):
        groups.setdefault(text, []).append(index)
    return list(groups.values())


def each_row(
    texts: Sequence[str], systems: Sequence[Sequence[str]], model: Model, rows: Sequence[int]
) -> Iterator[tuple[int, list[Checked]]]:
    """Yield each index in `rows` with the checks of every system's summary of that text.

    Each of `systems` is a list of summaries, aligned with `texts`. Rows with equal texts are
    yielded one after another.
    """
    for group in by_text([texts[index] for index in rows]):
        for index in (rows[place] for place in group):
            yield index, [checked(texts[index], system[index], model) for system in systems]


def support_rows(
    texts: Sequence[str],
    systems: Sequence[Sequence[str]],
    model: Model,
    advance: Callable[[int], None] = lambda count: None,
    order: Sequence[int] | None = None,
) -> list[list[dict[str, float]]]:
    """Check every system's summaries against `texts`, and return the figures by system and row.

    `order` lists all row indices in the order to check them, which does not change the result's
    order. `advance` is called with the number of rows just checked. Under torchrun, the processes
    share the rows.
    """
    found = []
    share = processes.own_share(list(order or range(len(texts))))
    for index, row in each_row(texts, systems, model, share):
        found.append((index, [one.row for one in row]))
        advance(processes.count())
    figures = dict(processes.gathered(found))
    return [[figures[i][system] for i in range(len(texts))] for system in range(len(systems))]
