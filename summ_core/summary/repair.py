"""The record of verified decoding: which sentences were rejected, and what took their place."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Protocol

from summ_core.text.document import read_document

Outcome = Literal["rewritten", "quoted", "left out"]

_BARE_BULLET = re.compile(r"^ *(?:[-*•]|\d+[.)]) *(?:\n|\Z)", re.MULTILINE)


@dataclass(frozen=True)
class Rejection:
    sentence: str
    span: tuple[int, int]  # in the draft that it stood in
    support: float  # from 0 to 1
    reason: str
    marked: tuple[int, int] | None  # in `sentence`: the words where it went wrong
    evidence: tuple[str, ...]  # sentences of the text, the nearest first
    quotation: str = ""  # the sentence of the text that could best stand in its place, if any


@dataclass(frozen=True)
class Repair:
    """A repair records one place in a summary where the model's first choice was not kept."""

    rejected: tuple[Rejection, ...]  # each try that failed, in order
    outcome: Outcome
    replacement: str  # empty if it was left out
    place: int  # how many of the summary's sentences stand before it


class Verifier(Protocol):
    def __call__(self, draft: str, is_retry: bool = False) -> Iterator[Rejection]:
        """Yield a `Rejection`, in order, for each sentence of `draft` that fails verification.

        `is_retry` says that the draft was written after a rejection.
        """


def with_quotations(draft: str, rejections: Iterable[Rejection]) -> tuple[str, tuple[Repair, ...]]:
    """Replace each rejected sentence of `draft` with its `quotation`; return (summary, repairs).

    A quotation is a sentence of the source text. The rejected sentence is left out instead if it
    has no quotation, or if the summary already holds that quotation.
    """
    summary, done, repairs = "", 0, []
    for rejection in rejections:
        start, end = rejection.span
        summary += draft[done:start]
        others = summary + draft[end:]
        quotation = "" if rejection.quotation in others else rejection.quotation
        outcome: Outcome = "quoted" if quotation else "left out"
        repairs.append(Repair((rejection,), outcome, quotation, count_sentences(summary)))
        summary = summary + quotation if quotation else summary.rstrip(" ")
        done = end
    return (summary + draft[done:]).strip(), tuple(repairs)


def without_gaps(
    summary: str, repairs: Sequence[Repair], verifier: Verifier
) -> tuple[str, tuple[Repair, ...]]:
    """Remove the empty bullets that left-out sentences leave, and return the summary and repairs.

    If the summary is then empty, `verifier` is asked for a quotation from the source text to
    replace the last rejected sentence.
    """
    if any(repair.outcome == "left out" for repair in repairs):
        summary = _BARE_BULLET.sub("", summary).strip()
    if summary or not repairs:
        return summary, tuple(repairs)
    *earlier, last = repairs
    alone = next(verifier(last.rejected[0].sentence), None)
    if alone and alone.quotation:
        last = replace(last, outcome="quoted", replacement=alone.quotation)
    return last.replacement, tuple(replace(x, place=0) for x in (*earlier, last))


def notes_on_repairs(repairs: Iterable[Repair]) -> tuple[str, ...]:
    done = {
        "rewritten": "rewrote {}",
        "quoted": "quoted the text in place of {}",
        "left out": "left out {}",
    }
    counts = Counter(repair.outcome for repair in repairs)
    parts = [
        done[outcome].format(f"{count} sentences" if count > 1 else "1 sentence")
        for outcome, count in counts.items()
    ]
    return (f"Verified decoding {', and '.join(parts)}.",) if parts else ()


def count_sentences(text: str) -> int:
    return len(set(read_document(text).sentence_of))
