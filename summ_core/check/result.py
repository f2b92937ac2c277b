"""What a check returns. A span is a start and an end, in characters of the user's own string."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar, Self

from summ_core.check.accuracy import caveat
from summ_core.errors import SummscopeError
from summ_core.render.check_page import fragment, page, section

Span = tuple[int, int]

KINDS = {
    "joined": "Joined",
    "negation": "Negation",
    "attribution": "Attribution",
    "hedge": "Hedge",
    "condition": "Condition",
    "name": "Name",
    "number": "Number",
    "date": "Date",
    "pronoun": "Pronoun",
    "unsourced": "No source",
}
_OUTDATED = "There is no verdict: this was saved before the trained checker, so check it again."


@dataclass(frozen=True)
class Finding:
    kind: str  # one of Check.KINDS
    message: str
    spans: tuple[Span, ...]  # in the summary; the first is where it went wrong
    source_spans: tuple[Span, ...] = ()  # in the text: what stands there instead


@dataclass(frozen=True)
class CheckedSentence:
    text: str
    span: Span  # in the summary
    support: float | None  # from 0 to 1; None if there is no verdict, as is the next
    doubtful: bool | None  # then it has a finding
    evidence: tuple[Span, ...]  # sentences of the text, the one that gave most first
    matches: tuple[tuple[Span, Span], ...]  # each shared run of words: in the summary, in the text
    findings: tuple[Finding, ...]  # the gravest first
    entailment: float | None = None  # the model's probability, if one was asked
    is_claim: bool = True  # a greeting, or a heading that only labels, is none

    def describe(self, text: str) -> str:
        """Format the sentence for a terminal, with its findings and their evidence in `text`."""
        support = "  - " if self.support is None or not self.is_claim else f"{self.support:.2f}"
        lines = [f"{'?' if self.doubtful else ' '} {support}  {' '.join(self.text.split())}"]
        lines += [f"        - {finding.message}" for finding in self.findings]
        for start, end in self.evidence if self.findings else ():
            lines.append(f"        > {' '.join(text[start:end].split())}")
        return "\n".join(lines)


@dataclass(frozen=True)
class OmittedSentence:
    span: Span  # in the text
    text: str
    importance: float  # the chance that it states the main point or a key fact


@dataclass(frozen=True)
class OmittedDetail:
    span: Span  # in the text
    text: str


@dataclass(frozen=True)
class Omissions:
    """This lists what a summary leaves out, the most important first."""

    completeness: float  # from 0 to 1
    sentences: tuple[OmittedSentence, ...]
    details: tuple[OmittedDetail, ...]  # names and numbers

    def to_dict(self) -> dict[str, Any]:
        return dict(_with_lists(asdict(self)))

    def __str__(self) -> str:
        lines = [f"Completeness {self.completeness:.2f}"]
        lines += [f"  Leaves out: {' '.join(x.text.split())}" for x in self.sentences]
        if self.details:
            lines.append(f"  Lacks: {'; '.join(' '.join(x.text.split()) for x in self.details)}")
        return "\n".join(lines)


@dataclass(frozen=True, repr=False)
class Check:
    """A check holds each sentence of a summary, with its evidence, findings and any verdict."""

    KINDS: ClassVar[dict[str, str]] = KINDS  # each kind of finding, and its label

    text: str
    summary: str
    sentences: tuple[CheckedSentence, ...]
    model: str | None = None  # the checker that was asked
    note: str | None = None  # why there is no verdict, or nothing to give one on
    omissions: Omissions | None = None  # if they were asked for

    @property
    def has_verdict(self) -> bool:
        return all(sentence.support is not None for sentence in self.sentences)

    @property
    def score(self) -> float | None:
        """The score is the worst claim's support, or None while any claim lacks a verdict."""
        supports = [x.support for x in self.sentences if x.support is not None]
        return min(supports, default=1.0) if self.has_verdict else None

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(finding for sentence in self.sentences for finding in sentence.findings)

    @property
    def doubtful(self) -> bool:
        """A summary is doubtful if a verdict has gone against any of its sentences."""
        return any(sentence.doubtful for sentence in self.sentences)

    @staticmethod
    def caveat(model: str | None = None) -> str:
        """Return the warning that tells a reader how often the checker named `model` is right.

        None means the default checker, which is the only one whose accuracy has been measured.
        """
        return caveat(model)

    def to_dict(self) -> dict[str, Any]:
        sentences = [
            asdict(sentence) | {"evidence_text": [self.text[a:b] for a, b in sentence.evidence]}
            for sentence in self.sentences
        ]
        return {
            "summary": self.summary,
            "score": self.score,
            "doubtful": self.doubtful,
            "has_verdict": self.has_verdict,
            "note": self.note,
            "model": self.model,
            "caveat": caveat(self.model),
            "sentences": _with_lists(sentences),
            "omissions": self.omissions and self.omissions.to_dict(),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], text: str) -> Self:
        """Rebuild a check of `text` from the output of `to_dict`.

        Data in the older format, which has no "has_verdict" key, loses its verdicts and findings.
        """
        try:
            sentences = tuple(map(_sentence, data["sentences"]))
            if "has_verdict" in data:
                lacked = _omissions(data["omissions"]) if data.get("omissions") else None
                return cls(text, data["summary"], sentences, data["model"], data["note"], lacked)
            blank: dict[str, Any] = dict.fromkeys(("support", "doubtful", "entailment"))
            sentences = tuple(replace(x, findings=(), **blank) for x in sentences)
            return cls(text, data["summary"], sentences, note=_OUTDATED)
        except (KeyError, TypeError, ValueError):
            raise SummscopeError("This is not a check as `Check.to_dict` gives one.") from None

    def to_html(self) -> str:
        """Return the check as an HTML page that works offline."""
        return page([section(self.to_dict(), self.text)], caveat(self.model))

    def _repr_html_(self) -> str:
        return fragment([section(self.to_dict(), self.text)], caveat(self.model))

    def __repr__(self) -> str:
        if self.score is None:
            return f"<Check: no verdict, findings: {len(self.findings)}>"
        doubtful = sum(bool(sentence.doubtful) for sentence in self.sentences)
        return f"<Check: score {self.score:.2f}, {doubtful} of {len(self.sentences)} doubtful>"

    def __str__(self) -> str:
        parts = [*(x.describe(self.text) for x in self.sentences), self.conclusion()]
        return "\n\n".join([*parts, str(self.omissions)] if self.omissions else parts)

    def conclusion(self) -> str:
        """Return a line that states the score, or else says why there is no score."""
        if self.note or self.score is None:
            return self.note or "There is no verdict yet."
        return f"Support {self.score:.2f}"


def _sentence(data: Mapping[str, Any]) -> CheckedSentence:
    return CheckedSentence(
        data["text"],
        _with_tuples(data["span"]),
        data["support"],
        data["doubtful"],
        _with_tuples(data["evidence"]),
        _with_tuples(data["matches"]),
        tuple(Finding(**{k: _with_tuples(v) for k, v in x.items()}) for x in data["findings"]),
        data.get("entailment"),
        data.get("is_claim", True),
    )


def _omissions(data: Mapping[str, Any]) -> Omissions:
    def restored(name: str) -> list[dict[str, Any]]:
        return [{key: _with_tuples(value) for key, value in x.items()} for x in data[name]]

    return Omissions(
        data["completeness"],
        tuple(OmittedSentence(**x) for x in restored("sentences")),
        tuple(OmittedDetail(**x) for x in restored("details")),
    )


def _with_tuples(value: Any) -> Any:
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value


def _with_lists(value: Any) -> Any:
    """Turn tuples into lists, as a round trip through JSON would."""
    if isinstance(value, dict):
        return {key: _with_lists(item) for key, item in value.items()}
    return [_with_lists(item) for item in value] if isinstance(value, tuple | list) else value
