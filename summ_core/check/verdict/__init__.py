"""The trained models that say whether a text supports a claim. This file needs no torch."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

DOUBTFUL_BELOW = 0.5  # of support


class Mark(NamedTuple):
    """A mark is a span of a claim that the model takes to be wrong, with the kind of error."""

    start: int  # in characters of the claim
    end: int
    kind: str  # one of Check.KINDS


class Verdict(NamedTuple):
    support: float  # from 0 to 1
    is_claim: bool = True  # a greeting, or a heading that only labels, is none
    marks: tuple[Mark, ...] = ()  # the gravest first; only a claim that is doubtful has any


class Judge(Protocol):
    def verdicts(self, statements: Sequence[str], claims: Sequence[str]) -> Iterator[Verdict]:
        """Yield a verdict for each claim in turn, on how well a text's `statements` support it."""
