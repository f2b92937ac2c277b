"""Checking a summary against its text."""

from collections.abc import Iterator

from summ_core.check.alignment import Aligned, align
from summ_core.check.features import features, signs_in
from summ_core.check.passage import Passage
from summ_core.check.result import Check, CheckedSentence
from summ_core.check.support import DOUBTFUL_BELOW, Sign, summary_score, support, weights
from summ_core.errors import SummscopeError
from summ_core.text.english import looks_foreign
from summ_core.text.intake import check_size
from summ_core.text.summary import Summary


def check(text: str, summary: str | Summary, model: str | None = None) -> Check:
    """Find each summary sentence's evidence in the text, its support, and what may be wrong.

    `model` adds an entailment model, by its name on the Hub or its folder.

    >>> check("The mayor did not resign.", "The mayor did resign.").findings[0].kind
    'negation'
    """
    summary = summary.text if isinstance(summary, Summary) else summary
    sentences = [_checked(aligned, signs) for aligned, signs in examine(text, summary)]
    score = summary_score([sentence.support for sentence in sentences])
    return Check(text, summary, round(score, 4), tuple(sentences), model)


def examine(text: str, summary: str) -> Iterator[tuple[Aligned, list[Sign]]]:
    source, written = _read(text, "text"), _read(summary, "summary")
    previous = None
    for positions in written.sentences:
        aligned = align(source, written, positions)
        yield aligned, signs_in(aligned, previous)
        previous = aligned


def _read(text: object, name: str) -> Passage:
    if not isinstance(text, str):
        raise SummscopeError(f"The {name} must be a string, not {type(text).__name__}.")
    check_size(text, f"The {name}")
    if not text.strip():
        raise SummscopeError(f"The {name} is empty: there is nothing to check.")
    if looks_foreign(text):
        raise SummscopeError(
            f"The {name} does not look like English, the only language that the check knows."
        )
    passage = Passage(text)
    if not passage.terms:
        raise SummscopeError(f"The {name} has no words: there is nothing to check.")
    return passage


def _checked(aligned: Aligned, signs: list[Sign]) -> CheckedSentence:
    source, summary, links = aligned.source, aligned.summary, aligned.links
    score = support(features(aligned, signs))
    span = summary.spans[summary.terms[aligned.positions[0]].sentence]
    if score < DOUBTFUL_BELOW and not signs:
        message = "No one passage of the text puts these words together."
        signs = [Sign.of("scattered", "joined", message, [span])]
    signs.sort(key=lambda sign: -weights().get(sign.cause, 0))
    runs = [run for run in aligned.runs if len(run) > 1 or summary.keys(run)]
    return CheckedSentence(
        text=summary.text[slice(*span)],
        span=span,
        support=round(score, 4),
        doubtful=score < DOUBTFUL_BELOW,
        evidence=tuple(source.spans[sentence] for sentence in aligned.evidence),
        matches=tuple(
            (summary.span(run[0], run[-1]), source.span(links[run[0]], links[run[-1]]))
            for run in runs
        ),
        findings=tuple(sign.finding for sign in signs),
    )
