"""What a check returns. A span is a start and an end, in characters of the user's own string."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from summ_core.check.accuracy import caveat
from summ_core.check.page import fragment, page, section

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


@dataclass(frozen=True)
class Finding:
    kind: str  # one of Check.KINDS
    message: str
    spans: tuple[Span, ...]  # in the summary; the first is where it went wrong
    source_spans: tuple[Span, ...] = ()  # in the text: what was dropped, or stands there instead


@dataclass(frozen=True)
class CheckedSentence:
    text: str
    span: Span  # in the summary
    support: float  # from 0 to 1
    doubtful: bool  # then it has a finding; a sentence with a mild finding need not be doubtful
    evidence: tuple[Span, ...]  # sentences of the text, the one that gave most first
    matches: tuple[tuple[Span, Span], ...]  # each shared run of words: in the summary, in the text
    findings: tuple[Finding, ...]  # the gravest first
    entailment: float | None = None  # the entailment model's probability, if one was asked


@dataclass(frozen=True, repr=False)
class Check:
    """Where a summary may go wrong: a hint for a reader, and not a verdict."""

    KINDS: ClassVar[dict[str, str]] = KINDS  # each kind of finding, and its label

    text: str
    summary: str
    score: float  # from 0 to 1, higher for better supported
    sentences: tuple[CheckedSentence, ...]
    model: str | None = None  # the entailment model

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(finding for sentence in self.sentences for finding in sentence.findings)

    @property
    def doubtful(self) -> bool:
        return any(sentence.doubtful for sentence in self.sentences)

    @staticmethod
    def caveat(model: str | None = None) -> str:
        """What to tell a reader about how often the check is right."""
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
            "model": self.model,
            "caveat": caveat(self.model),
            "sentences": _with_lists(sentences),
        }

    def to_html(self) -> str:
        """A page that needs no network."""
        return page([section(self.to_dict(), self.text)], caveat(self.model))

    def _repr_html_(self) -> str:
        return fragment([section(self.to_dict(), self.text)], caveat(self.model))

    def __repr__(self) -> str:
        doubtful = sum(sentence.doubtful for sentence in self.sentences)
        return f"<Check: score {self.score:.2f}, {doubtful} of {len(self.sentences)} doubtful>"

    def __str__(self) -> str:
        lines = [f"Support {self.score:.2f}"]
        for sentence in self.sentences:
            mark = "?" if sentence.doubtful else " "
            lines += ["", f"{mark} {sentence.support:.2f}  {' '.join(sentence.text.split())}"]
            lines += [f"        - {finding.message}" for finding in sentence.findings]
            for start, end in sentence.evidence if sentence.findings else ():
                lines.append(f"        > {' '.join(self.text[start:end].split())}")
        return "\n".join(lines)


def _with_lists(value: Any) -> Any:
    """As JSON would give it back."""
    if isinstance(value, dict):
        return {key: _with_lists(item) for key, item in value.items()}
    return [_with_lists(item) for item in value] if isinstance(value, tuple | list) else value
