"""What a summarizer returns."""

from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any, Literal

from summ_core.layout.sections import WHOLE_TOKENS
from summ_core.summary.repair import Repair

Origin = Literal["copied", "generated", "replaced"]
# Of a server: a final one was a reply, which was paid for and would come again.
Failure = Literal["passing", "final"]


@dataclass(frozen=True)
class Word:
    """A word is one token of a summary, as it is written.

    Its `origin` is "copied" when most of its probability came from pointing at the article, and
    "replaced" when it stands in for an unknown word or for a number placeholder such as "##".
    Otherwise it is "generated".
    """

    text: str
    space_before: bool
    sentence: int
    origin: Origin
    span: tuple[int, int] | None  # where the article has this word, in characters
    section: int = 0  # of a text that was summarized by section


@dataclass(frozen=True)
class Candidate:
    words: tuple[Word, ...]
    log_prob: float | None = None  # None where no search took place
    score: float | None = None  # what it is ranked by: log_prob normalised by length, or MMI
    cut: bool = False  # the length limit stopped it
    group: int = 0  # of a diverse beam; a sample is a group of its own
    reverse_log_prob: float | None = None  # log P(text | summary), under MMI reranking
    first_rank: int | None = None  # its place before any reranking, from 0
    added_by_rule: tuple[int, ...] = ()  # those of its sentences that no network chose, from 0
    repairs: tuple[Repair, ...] = ()  # under `verify`
    written: str | None = None  # a reply as it came, with its lines

    @property
    def sentences(self) -> list[str]:
        groups = groupby(self.words, key=lambda word: word.sentence)
        joined = (
            "".join(f" {word.text}" if word.space_before else word.text for word in words)
            for _, words in groups
        )
        return [sentence.strip() for sentence in joined if sentence.strip()]

    @property
    def text(self) -> str:
        """Return the summary as prose, with a paragraph for each section."""
        if self.written is not None:
            return self.written
        sections = (tuple(words) for _, words in groupby(self.words, lambda word: word.section))
        return "\n\n".join(" ".join(Candidate(words).sentences) for words in sections)


@dataclass(frozen=True)
class Summary:
    """This is a summarizer's result for one text: ranked candidates, notes and how much was read.

    `text`, `sentences` and `words` are those of the best candidate.
    """

    model: str
    candidates: tuple[Candidate, ...] = ()  # best first
    tokens_read: int = 0
    tokens_total: int = 0
    characters_read: int = 0  # the model saw text[characters_skipped:characters_read]
    notes: tuple[str, ...] = ()  # what a reader should be told
    error: str | None = None  # why a text in a batch has no summary
    characters_skipped: int = 0  # of an opening that was passed over for the news
    unlike_news: bool = False  # the text reads like a blog, a paper or notes
    failure: Failure | None = None  # the kind of `error`, if it is a server's

    @property
    def text(self) -> str:
        return self._best.text

    @property
    def sentences(self) -> list[str]:
        return self._best.sentences

    @property
    def words(self) -> tuple[Word, ...]:
        return self._best.words

    @property
    def repairs(self) -> tuple[Repair, ...]:
        return self._best.repairs

    @property
    def leaves_sections(self) -> bool:
        """Tell whether the model skipped part of a long text, which `by_section` would cover."""
        is_joined = any(word.section for word in self.words)
        return self.tokens_total > max(self.tokens_read, WHOLE_TOKENS) and not is_joined

    @property
    def _best(self) -> Candidate:
        return self.candidates[0] if self.candidates else Candidate(())

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "summary": self.text,
            "sentences": self.sentences,
            "candidates": [
                {"summary": c.text, "log_prob": c.log_prob, "score": c.score, "cut": c.cut}
                for c in self.candidates
            ],
            "tokens_read": self.tokens_read,
            "tokens_total": self.tokens_total,
            "notes": list(self.notes),
            "repairs": [asdict(repair) for repair in self.repairs],
        }
