"""The check as figures that can be averaged over a table."""

from os import PathLike
from typing import NamedTuple

from summ_core.check.checker import CannotCheck, check, checkable_text
from summ_core.check.result import KINDS, Check


class Verdict(NamedTuple):
    figures: dict[str, float]  # support is from 0 to 1; the rest are 0 or 100
    check: Check | None = None
    problem: str | None = None  # why there is no check


def verdict(text: str, summary: str, model: str | PathLike[str] | bool | None) -> Verdict:
    """A text that cannot be checked gives no figure. A summary that cannot gives the worst.

    The first is the same for every system, and so no system gains by what it leaves out.
    """
    try:
        checkable_text(text)
    except CannotCheck as error:
        return Verdict({}, problem=str(error))
    try:
        result = check(text, summary, model)
    except CannotCheck as error:
        return Verdict({"support": 0, "doubtful": 100}, problem=str(error))
    kinds = {finding.kind for finding in result.findings}
    findings = {f"finding_{kind}": 100 * (kind in kinds) for kind in KINDS}
    return Verdict({"support": result.score, "doubtful": 100 * result.doubtful, **findings}, result)
