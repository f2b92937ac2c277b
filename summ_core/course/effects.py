"""Each method's effect on ROUGE-1, as measured on each study's first test set."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from summ_core.studies.analysis import Results


class Effect(NamedTuple):
    """An effect is the change in ROUGE-1 from a baseline to a model, with its 95% interval."""

    study: str
    is_own: bool
    test: str  # its title
    before: Mapping[str, Any]  # a row of `Results.means`
    after: Mapping[str, Any]
    mean: float
    low: float
    high: float
    may_be_seeds: bool  # the interval is clear of zero only because it leaves the seeds out

    @property
    def verdict(self) -> Literal["gain", "loss", "chance"]:
        if self.may_be_seeds or self.low <= 0 <= self.high:
            return "chance"
        return "gain" if self.low > 0 else "loss"


def effects_by_method(
    shipped: Sequence[Results], own: Sequence[Results]
) -> dict[str, list[Effect]]:
    found: dict[str, list[Effect]] = {}
    for study in [*in_order(shipped), *in_order(own)]:
        for method, effect in _effects(study, study in own, shipped):
            found.setdefault(method, []).append(effect)
    return found


def in_order(studies: Sequence[Results]) -> list[Results]:
    """List the studies that have scores, starting with those that reproduce a published paper."""
    return sorted((x for x in studies if x.tests), key=lambda study: not study.published())


def _effects(
    study: Results, is_own: bool, shipped: Sequence[Results]
) -> Iterator[tuple[str, Effect]]:
    test, title = next(iter(study.tests.items()))
    deviation, _ = study.seed_deviation(test, others=() if is_own else shipped) or (0.0, "")
    rows = {row["model"]: row for row in study.means(test)}
    for x in (effect for effect in study.effects(test) if effect["method"]):
        is_small = not x["covers_seeds"] and abs(x["mean"]) < 2 * deviation
        may_be_seeds = is_small and x["low"] * x["high"] > 0
        figures = rows[x["baseline"]], rows[x["model"]], x["mean"], x["low"], x["high"]
        yield x["method"], Effect(study.name, is_own, title, *figures, may_be_seeds)
