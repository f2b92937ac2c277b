"""ContextCite without log-probabilities: summarize again, and check what is still said."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, pairwise
from statistics import fmean

from summ_core.check.accuracy import DEFAULT_CHECKER
from summ_core.check.checker import CannotCheck, check
from summ_core.check.judges import NeedsChecker, open_judge
from summ_core.errors import SummscopeError
from summ_core.explain.contextcite import CallFailed, Scorer
from summ_core.explain.trace import Trace
from summ_core.summary.result import Summary
from summ_core.text.document import Document
from summ_core.text.leaving_out import keeping


def support_scorer(
    summarize: Callable[[Document], Summary], part: Document, trace: Trace
) -> Scorer:
    """Make a ContextCite scorer that summarizes the text again with sentences left out.

    `part` is as much of the text as the model read. Each sentence of the traced summary is scored
    by how well the new summary supports it, and the whole summary by the mean of those scores.
    """
    if trace.what_if.summary is not None:
        raise SummscopeError(
            f"{trace.model} did not write this summary and cannot rate it, so it has no causes. "
            "The check gives each sentence's evidence."
        )
    if trace.check is None:
        raise SummscopeError("Finding causes needs the check, which cannot read this summary.")
    try:  # before any call, since a call may cost money
        open_judge(DEFAULT_CHECKER)
    except SummscopeError as error:
        raise NeedsChecker(f"Finding this model's causes needs the checker. {error}") from None
    spans = list(pairwise(accumulate(map(len, trace.sentences_written()), initial=0)))

    @cache
    def supports_in(again: str) -> list[float]:
        try:
            claims = check(again, trace.summary).sentences
        except CannotCheck:  # it has no words, so it says nothing
            return [0.0] * (len(spans) + 1)
        supports = [
            min((x.support or 0 for x in claims if x.span[0] < b and a < x.span[1]), default=0)
            for a, b in spans
        ]
        return [*supports, fmean(supports)]

    def scores(kept: Sequence[bool]) -> list[float]:
        again = summarize(keeping(part, kept))
        if again.error:
            raise CallFailed(again.error)
        return supports_in(again.text)

    return Scorer("support", scores, [1] * (len(spans) + 1))
