"""The check as a verifier, which rejects a draft's unsupported sentences during decoding."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from summ_core.check.accuracy import DEFAULT_CHECKER
from summ_core.check.checker import CannotCheck, check, checkable_text
from summ_core.check.judges import open_judge
from summ_core.check.quoting import quotation_for
from summ_core.check.result import CheckedSentence, Span
from summ_core.check.verdict import DOUBTFUL_BELOW, Verdict
from summ_core.errors import SummscopeError
from summ_core.summary.repair import Rejection, Verifier
from summ_core.text.english import FUNCTION_WORDS


class Bars(NamedTuple):
    """These are the least support that a sentence needs to pass, in a first draft and a retry."""

    first: float = DOUBTFUL_BELOW
    on_retry: float = DOUBTFUL_BELOW


# The check's threshold is set for few false alarms, and passes many of a small model's errors. A
# retry needs more still, since a search that tries often finds a false sentence that passes.
# benchmarks.checker.accuracy prints both.
SEARCH_BARS, _OWN_BARS = Bars(0.96, 0.98), Bars()

_UNSURE = "The check does not doubt it, but verifying asks for {:.2f}."
_OTHER_SPEAKER = "The text has these words, but not from the speaker that they would follow here."
_PRONOUN = re.compile(r"(?:(He|She)|His|Her)\b")
_NAME = re.compile(r"[A-Z][\w’'-]*(?: [A-Z][\w’'-]*)*")
_WORD = re.compile(r"\w+")


def verifier(text: str, bars: Bars = _OWN_BARS) -> Verifier:
    """Make a function that yields a rejection for each draft sentence that `text` may not support.

    This raises if the text can't be checked or there is no checker.
    """
    try:
        checkable_text(text)
        return _Verifier(text, _Remembering(), bars)
    except SummscopeError as error:
        raise SummscopeError(f"The summary cannot be verified. {error}") from None


class _Remembering:
    """This judge caches its verdicts in memory, since each draft repeats most of the last draft."""

    name = DEFAULT_CHECKER

    def __init__(self) -> None:
        self._judge, self._known = open_judge(self.name), dict[str, Verdict]()

    def verdicts(self, statements: Sequence[str], claims: Sequence[str]) -> Iterator[Verdict]:
        if new := [claim for claim in dict.fromkeys(claims) if claim not in self._known]:
            self._known.update(zip(new, self._judge.verdicts(statements, new), strict=True))
        return (self._known[claim] for claim in claims)


class _Verifier:
    def __init__(self, text: str, judge: _Remembering, bars: Bars) -> None:
        self._text, self._judge, self._bars = text, judge, bars

    def __call__(self, draft: str, is_retry: bool = False) -> Iterator[Rejection]:
        sentences = self._checked(draft)
        least = self._bars.on_retry if is_retry else self._bars.first
        for number, sentence in enumerate(sentences):
            before = sentences[:number]
            if fault := _doubt(sentence, self._text, least) or self._wrong_referent(
                sentence, before, least
            ):
                evidence = (self._text[start:end].split() for start, end in sentence.evidence)
                others = [x.text for x in sentences if x is not sentence]
                quotation = quotation_for(self._text, sentence.text, others)
                quoted = tuple(map(" ".join, evidence))
                yield Rejection(sentence.text, sentence.span, *fault, quoted, quotation)

    def _checked(self, draft: str) -> Sequence[CheckedSentence]:
        try:
            return check(self._text, draft, self._judge).sentences
        except CannotCheck:  # it has no words
            return ()

    def _wrong_referent(
        self, sentence: CheckedSentence, before: Sequence[CheckedSentence], least: float
    ) -> tuple[float, str, Span] | None:
        """Return the support, reason and span if the sentence's opening pronoun misleads, or None.

        The checker reads each sentence alone, so it cannot see whom the pronoun now refers to. The
        sentence is therefore checked again with a name in the pronoun's place, from the summary's
        sentences `before` it. It misleads if there is no name, or if the support is under `least`.
        """
        if not (pronoun := _PRONOUN.match(sentence.text)):
            return None
        if before and self._follows(sentence, before[-1]):
            return None
        earlier = (x.text for x in reversed(before) if not _PRONOUN.match(x.text))
        name = next(filter(None, map(self._first_name, earlier)), None)
        if name is None:
            return 0.0, f"Nothing before it says who “{pronoun[0]}” is.", pronoun.span()
        named = name + ("" if pronoun[1] else "’s") + sentence.text[pronoun.end() :]
        support = min(x.support or 0 for x in self._checked(named))
        if support >= least:
            return None
        reason = f"“{pronoun[0]}” would be read as {name}, of whom the text may not say this."
        return support, reason, pronoun.span()

    def _follows(self, sentence: CheckedSentence, last: CheckedSentence) -> bool:
        """Tell whether `sentence` directly follows `last` in the source text, as in the summary.

        Each is located by its first evidence sentence, and `sentence` must open with the same word
        as its evidence does.
        """
        if not (sentence.evidence and last.evidence):
            return False
        (start, _), (_, end) = sentence.evidence[0], last.evidence[0]
        opens_alike = self._text.startswith(sentence.text.split()[0], start)
        return opens_alike and end <= start and not self._text[end:start].strip()

    def _first_name(self, sentence: str) -> str | None:
        """Return the first proper name in the sentence, or None.

        The opening word counts only if the text never has it in lower case.
        """
        for found in _NAME.finditer(sentence):
            first, *rest = found[0].split()
            lower = first.lower()
            is_plain = lower in FUNCTION_WORDS or re.search(rf"\b{lower}\b", self._text)
            if name := " ".join(rest) if is_plain and not found.start() else found[0]:
                return re.sub(r"['’]s?$", "", name)
        return None


def _doubt(
    sentence: CheckedSentence, text: str, least: float
) -> tuple[float, str, Span | None] | None:
    """Return the support, a reason and a span to mark if the support is under `least`, or None.

    The span is within the sentence, and is that of its first finding. Without a finding, it is the
    first word after a run copied from `text`, if the sentence joins several runs, or else None.
    """
    support, (offset, end) = sentence.support, sentence.span
    if support is None or support >= least:
        return None
    if sentence.findings:
        message, (start, end) = sentence.findings[0].message, sentence.findings[0].spans[0]
        return support, message, (start - offset, end - offset)
    if any(text[slice(*span)] == sentence.text for span in sentence.evidence):
        return support, _OTHER_SPEAKER, None  # a whole copy is judged only under another's label
    seam = None
    if len(sentence.matches) > 1:
        seam = _WORD.search(sentence.text, sentence.matches[0][0][1] - offset)
    return support, _UNSURE.format(least), seam and seam.span()
