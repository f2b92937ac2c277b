"""Checking a summary against its text."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from summ_core.check.accuracy import DEFAULT_CHECKER
from summ_core.check.claims import claims_in
from summ_core.check.evidence import Source
from summ_core.check.exact import Exact, exact_findings
from summ_core.check.judges import NamedJudge, open_judge
from summ_core.check.lacking import lacked
from summ_core.check.questions import Question
from summ_core.check.result import Check, CheckedSentence, Finding, Omissions
from summ_core.check.verdict import DOUBTFUL_BELOW, Verdict
from summ_core.check.wording import Wording
from summ_core.errors import SummscopeError
from summ_core.summary.intake import check_size
from summ_core.summary.result import Summary
from summ_core.text.english import common_words, looks_foreign

Model = str | os.PathLike[str] | bool | NamedJudge | None

_NOT_ASKED = "There is no verdict, since no model was asked."
_NO_CLAIM = "The summary makes no claim."


class CannotCheck(SummscopeError):
    """This error says that one text or summary cannot be checked; other rows can go on."""


class Examined(NamedTuple):
    """This holds a summary's sentence, its rule-based findings, and its `Question`.

    That is the sentence as reworded for the checker model, or None if it copies the text whole.
    """

    sentence: CheckedSentence
    exact: Sequence[Exact] = ()
    question: Question | None = None  # a whole copy leaves none


def check(
    text: str, summary: str | Summary, model: Model = None, *, omissions: bool = False
) -> Check:
    """Find each summary sentence's evidence in the text, its support, and what may be wrong.

    The default checker is fetched at first use. If it can't be had, the result has no verdict,
    and its `note` says why. `model` is False for no model, or another checker's name or folder.
    With `omissions`, the result also has what the summary leaves out.

    >>> check("The ferry carried 40 cars.", "It carried 90 cars.", False).findings[0].message
    'The text does not have “90”.'
    """
    result = deque(check_in_steps(text, summary, model), maxlen=1)[0]
    return replace(result, omissions=_omissions(text, result.summary)) if omissions else result


def omissions(text: str, summary: str | Summary) -> Omissions:
    """Find the text's important sentences, names and numbers that the summary lacks.

    The default summarizer rates them, so this needs no checker and downloads nothing.
    """
    summary = summary.text if isinstance(summary, Summary) else summary
    checkable_text(text)
    _refuse_unreadable(summary, "summary")
    return _omissions(text, summary)


def _omissions(text: str, summary: str) -> Omissions:
    try:
        return lacked(text, summary)
    except SummscopeError as error:  # the model finds nothing in the text to read
        raise CannotCheck(str(error)) from None


def check_in_steps(text: str, summary: str | Summary, model: Model = None) -> Iterator[Check]:
    """Yield the check without verdicts, before any model loads, and again as each verdict comes."""
    summary = summary.text if isinstance(summary, Summary) else summary
    source = checkable_text(text)
    examined = examine(source, summary)
    result = Check(text, summary, tuple(x.sentence for x in examined))
    if result.has_verdict:
        yield result
        return
    yield replace(result, note=_NOT_ASKED) if model is False else result
    if model is False:
        return
    name = checker_name(model)
    try:
        judge = model if isinstance(model, NamedJudge) else open_judge(name)
    except SummscopeError as error:
        if model not in (None, True):
            raise
        yield replace(result, note=f"There is no verdict. {error}")
        return
    parts = [part for x in examined if x.question for part in x.question.parts]
    verdicts = iter(judge.verdicts([statement.prose for statement in source.statements], parts))
    sentences = list(result.sentences)
    for number, (sentence, exact, question) in enumerate(examined):
        if question:
            own = list(islice(verdicts, len(question.parts)))
            sentences[number] = _judged(sentence, exact, question, own)
            note = None if any(x.is_claim for x in sentences) else _NO_CLAIM
            yield Check(text, summary, tuple(sentences), name, note)


def checker_name(model: Model) -> str:
    if isinstance(model, NamedJudge):
        return model.name
    return str(model) if model and model is not True else DEFAULT_CHECKER


def checkable_text(text: str) -> Source:
    """Index the text for finding evidence, or raise `CannotCheck` if the text is unusable."""
    _refuse_unreadable(text, "text")
    return _source(text)


def examine(source: Source, summary: str) -> list[Examined]:
    _refuse_unreadable(summary, "summary")
    claims = claims_in(summary)
    if not claims:
        raise CannotCheck("The summary has no words: there is nothing to check.")
    labels = source.labels_for(claims)
    return [_examined(source, *pair) for pair in zip(claims, labels, strict=True)]


def _refuse_unreadable(text: object, name: str) -> None:
    if not isinstance(text, str):
        raise CannotCheck(f"The {name} must be a string, not {type(text).__name__}.")
    try:
        check_size(text, f"The {name}")
    except SummscopeError as error:
        raise CannotCheck(str(error)) from None
    if not text.strip():
        raise CannotCheck(f"The {name} is empty: there is nothing to check.")


@lru_cache(maxsize=1)
def _source(text: str) -> Source:
    """Index the text, or raise `CannotCheck` if it has no words or is not English.

    The last text is cached, since its summaries often come in a row.
    """
    source = Source(text)
    if not source.statements:
        raise CannotCheck("The text has no words: there is nothing to check.")
    # Names alone can make a short text look foreign, so its other words must be unknown too.
    opening = (x.prose[a:b] for x in source.wordings for _, a, b in x.tokens)
    words = [word.lower() for word in islice(opening, 250) if word.isalpha() and not word.istitle()]
    if sum(word in common_words() for word in words) <= 0.8 * len(words) and looks_foreign(text):
        raise CannotCheck("The text does not look like English, which is all the check knows.")
    return source


def _examined(source: Source, claim: Wording, label: str) -> Examined:
    copied = source.copied(claim, label)
    evidence = source.evidence(claim) if copied is None else [copied]
    exact = exact_findings(source, claim, evidence) if copied is None else []
    spans = [source.wordings[number].span for number in evidence]
    quoted = [x.wording.span for x in exact if x.wording]
    sentence = CheckedSentence(
        text=claim.original[slice(*claim.span)],
        span=claim.span,
        support=None,
        doubtful=None,
        evidence=tuple(dict.fromkeys([*spans, *quoted])),
        matches=tuple(source.shared_runs(claim, evidence)),
        findings=tuple(x.finding for x in exact),
    )
    if copied is not None:
        return Examined(replace(sentence, support=1.0, doubtful=False))
    return Examined(sentence, exact, Question(source, claim, label))


def _judged(
    sentence: CheckedSentence, exact: Sequence[Exact], question: Question, verdicts: list[Verdict]
) -> CheckedSentence:
    decisive = [x.finding for x in exact if x.is_decisive]
    # By significant digits, so that the worst keep their order.
    chance = float(f"{min(verdict.support for verdict in verdicts):.4g}")
    marked = question.findings(verdicts) if chance < DOUBTFUL_BELOW else []
    findings = list(decisive)
    for mark in marked:
        # An exact finding on the marked words says more than the mark does.
        findings += [x.finding for x in exact if _overlap(x.finding, mark)] or [mark]
    if findings:
        findings += [x.finding for x in exact]
    return replace(
        sentence,
        support=0.0 if decisive else chance,
        doubtful=bool(findings),
        findings=tuple(dict.fromkeys(findings)),
        entailment=chance,
        is_claim=bool(decisive) or any(verdict.is_claim for verdict in verdicts),
    )


def _overlap(first: Finding, second: Finding) -> bool:
    (a, b), (c, d) = first.spans[0], second.spans[0]
    return a < d and c < b
