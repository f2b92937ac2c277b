"""Checking a summary against its text."""

import os
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from summ_core.check.accuracy import DEFAULT_ENTAILMENT
from summ_core.check.alignment import Aligned, align
from summ_core.check.entailment import (
    hypothesis_of,
    load_entailment,
    premise_of,
)
from summ_core.check.features import features, reused, signs_in, strangers
from summ_core.check.passage import Passage
from summ_core.check.result import Check, CheckedSentence, Finding, Span
from summ_core.check.support import DOUBTFUL_BELOW, Sign, summary_score, support, weights
from summ_core.check.unsourced import new_words, unsourced_sign
from summ_core.errors import SummscopeError
from summ_core.text.english import common_words, looks_foreign
from summ_core.text.intake import check_size
from summ_core.text.summary import Summary

_ENTAILED = 0.5


class CannotCheck(SummscopeError):
    """This one text or summary is at fault, so a table's other rows can go on."""


class Seen(NamedTuple):
    """All that is known of a summary sentence before it is scored."""

    aligned: Aligned
    signs: list[Sign]
    entailment: float | None

    @property
    def features(self) -> dict[str, float]:
        return features(*self)


def check(
    text: str, summary: str | Summary, model: str | os.PathLike[str] | bool | None = None
) -> Check:
    """Find each summary sentence's evidence in the text, its support, and what may be wrong.

    `model` adds an entailment model: True for the usual one, or a name on the Hub, or a folder.

    >>> check("The mayor did not resign.", "The mayor did resign.").findings[0].kind
    'negation'
    """
    summary = summary.text if isinstance(summary, Summary) else summary
    name = DEFAULT_ENTAILMENT if model is True else str(model) if model else None
    sentences = tuple(map(_checked, examine(text, summary, name)))
    score = summary_score([sentence.support for sentence in sentences])
    return Check(text, summary, _rounded(score), sentences, name)


def examine(text: str, summary: str, model: str | None = None) -> Iterator[Seen]:
    source, written = checkable_text(text), _read(summary, "summary")
    entailer = load_entailment(model) if model else None
    previous = None
    for positions in written.sentences:
        aligned = align(source, written, positions)
        entailment = None
        if entailer and not aligned.is_whole_copy:
            entailment = entailer.probability(premise_of(aligned), hypothesis_of(aligned))
        yield Seen(aligned, signs_in(aligned, previous), entailment)
        previous = aligned


def checkable_text(text: str) -> Passage:
    """It raises `CannotCheck` if no summary of this text could be checked."""
    source = _read(text, "text")
    if _is_foreign(source):
        raise CannotCheck("The text does not look like English, which is all the check knows.")
    return source


def _read(text: object, name: str) -> Passage:
    if not isinstance(text, str):
        raise CannotCheck(f"The {name} must be a string, not {type(text).__name__}.")
    try:
        check_size(text, f"The {name}")
    except SummscopeError as error:
        raise CannotCheck(str(error)) from None
    if not text.strip():
        raise CannotCheck(f"The {name} is empty: there is nothing to check.")
    passage = _source(text) if name == "text" else Passage(text, is_summary=True)
    if not passage.terms:
        raise CannotCheck(f"The {name} has no words: there is nothing to check.")
    return passage


def _is_foreign(source: Passage) -> bool:
    """Names alone can make a short text look foreign, so its other words must be unknown too."""
    words = [term.word for term in source.terms[:200] if term.word.isalpha() and not term.is_name]
    known = sum(word in common_words() for word in words)
    return known <= 0.8 * len(words) and looks_foreign(source.text)


@lru_cache(maxsize=1)
def _source(text: str) -> Passage:
    """Several summaries of one text often come in a row."""
    return Passage(text)


def _checked(seen: Seen) -> CheckedSentence:
    aligned, signs, entailment = seen
    source, summary, links = aligned.source, aligned.summary, aligned.links
    score = _rounded(support(seen.features))
    is_doubtful = score < DOUBTFUL_BELOW
    signs = sorted(signs, key=lambda sign: -weights().get(sign.cause, 0))
    if is_doubtful:
        signs += _further_reasons(seen)
    elif entailment is not None and entailment >= _ENTAILED:
        signs = [sign for sign in signs if sign.finding.kind != "unsourced"]  # a paraphrase
    runs = [run for run in aligned.runs if len(run) > 1 or summary.keys(run)]
    return CheckedSentence(
        text=summary.text[slice(*aligned.span)],
        span=aligned.span,
        support=score,
        doubtful=is_doubtful,
        evidence=_evidence(aligned, signs),
        matches=tuple(
            (summary.span(run[0], run[-1]), source.span(links[run[0]], links[run[-1]]))
            for run in runs
        ),
        findings=_without_echoes([sign.finding for sign in signs]),
        entailment=None if entailment is None else _rounded(entailment),
    )


def _evidence(aligned: Aligned, signs: list[Sign]) -> tuple[Span, ...]:
    """With any sentence that a finding quotes, which leads among those that give as much."""
    source = aligned.source
    starts = (start for sign in signs for start, _ in sign.finding.source_spans[:1])
    quoted = [bisect_right(source.spans, start, key=lambda span: span[0]) - 1 for start in starts]
    sentences = dict.fromkeys([*quoted, *aligned.evidence])
    return tuple(source.spans[x] for x in sorted(sentences, key=lambda x: -aligned.shares[x]))


def _without_echoes(findings: list[Finding]) -> tuple[Finding, ...]:
    """A word that replaces its opposite has no source either, but a graver finding has said so."""
    kept: list[Finding] = []
    for finding in findings:
        marked = [span for x in kept if finding.kind in (x.kind, "unsourced") for span in x.spans]
        if not all(any(a <= start and end <= b for a, b in marked) for start, end in finding.spans):
            kept.append(finding)
    return tuple(kept)


def _rounded(value: float) -> float:
    return float(f"{value:.4g}")  # by significant digits, so that the worst keep their order


def _further_reasons(seen: Seen) -> Iterator[Sign]:
    """What is too slight to report alone, but says why a sentence is doubtful."""
    aligned, signs, entailment = seen
    summary = aligned.summary
    new = new_words(aligned)
    if new and not any(sign.finding.kind == "unsourced" for sign in signs):
        yield unsourced_sign(summary, new)
    elif not signs and (again := reused(aligned)):
        message = f"Has {summary.quote(again[0])} more often than its evidence does."
        yield Sign.of("reused", "joined", message, [summary.span(again[0])])
    elif not signs and (apart := strangers(aligned)):
        first, second = apart[0]
        message = f"No sentence of the text has both {summary.quote(first)} and "
        spans = [summary.span(second), summary.span(first)]
        yield Sign.of("strangers", "joined", f"{message}{summary.quote(second)}.", spans)
    elif not signs and (entailment is None or entailment >= _ENTAILED):
        yield Sign.of("outside", "joined", "No one sentence of the text says this.", [aligned.span])
    if entailment is not None and entailment < _ENTAILED:
        message = "By the entailment model, this does not follow from the evidence."
        yield Sign.of("not_entailed", "unsourced", message, [aligned.span])
