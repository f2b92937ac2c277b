"""A user's text is checked and tidied for a model, and results are mapped back to the original."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.layout.blocks import Role
from summ_core.layout.sections import section_starts
from summ_core.layout.tidying import Tidied, tidy, tidy_as_corpus, tidy_to_spans
from summ_core.summary.repair import notes_on_repairs
from summ_core.summary.result import Candidate, Summary
from summ_core.text.document import Document, read_as_corpus, read_document
from summ_core.text.english import looks_foreign
from summ_core.text.genre import is_unlike_news
from summ_core.text.tokens import is_word

FOREIGN_NOTE = "The text does not look like English, the only language that the models know."
FRONT_MATTER_NOTE = "The title, byline or caption above the story was left out."
LEFT_OUT_NOTES: dict[Role, str] = {
    "front matter": FRONT_MATTER_NOTE,
    "dateline": "The dateline was left out.",
    "heading": "Headings were left out.",
    "caption": "Captions were left out.",
    "note": "Footnotes or their marks were left out.",
    "references": "The bibliographic references were left out.",
    "running head": "Running heads, page numbers or other marks in the margins were left out.",
    "table": "Tables, formulas or the labels in figures were left out.",
    "code": "Code was left out.",
    "struck out": "Struck-out text was left out.",
    "mail header": "The mail's header was left out.",
    "quoted mail": "The earlier mail that this one quotes was left out.",
    "signature": "The signature was left out.",
    "sound": "Descriptions of sounds were left out.",
}

_ADDRESSES = re.compile(
    r"(?:[\s\ufeff]*+<?(?:https?://|www\.|[\w.-]+\.[a-z]{2,}/)\S++)++\s*", re.IGNORECASE
)
_TOO_LONG_A_WORD = re.compile(rf"(?<!\S)\S{{{limits.WORD_CHARACTERS + 1}}}")


@dataclass(frozen=True)
class Intake:
    """This holds a text as tidied for a model, and maps a summary's spans back to the original."""

    tidied: Tidied
    document: Document

    def summary(self, summary: Summary) -> Summary:
        is_all = summary.characters_read == len(self.tidied.text)
        skipped = summary.characters_skipped
        return replace(
            summary,
            characters_skipped=self.tidied.span(skipped, skipped + 1)[0] if skipped else 0,
            candidates=tuple(map(self._candidate, summary.candidates)),
            characters_read=len(self.tidied.original)
            if is_all
            else self.tidied.end(summary.characters_read),
            notes=self.notes + summary.notes + notes_on_repairs(summary.repairs),
            unlike_news="references" in self.tidied.left_out or is_unlike_news(self.document),
        )

    def _candidate(self, candidate: Candidate) -> Candidate:
        words = (replace(x, span=x.span and self.tidied.span(*x.span)) for x in candidate.words)
        return (
            replace(candidate, words=tuple(words))
            if self.tidied.text != self.tidied.original
            else candidate
        )

    @property
    def notes(self) -> tuple[str, ...]:
        left_out = (note for kind, note in LEFT_OUT_NOTES.items() if kind in self.tidied.left_out)
        if looks_foreign(self.tidied.text):
            return (FOREIGN_NOTE, *left_out)
        return tuple(left_out)


def take_in(text: object) -> Intake:
    if not isinstance(text, str):
        raise SummscopeError(f"The text must be a string, not {type(text).__name__}.")
    check_size(text, "The text")
    if not text.strip():
        raise SummscopeError("The text is empty: there is nothing to summarize.")
    if _ADDRESSES.fullmatch(text):
        raise SummscopeError(
            "That is a web address, and Summscope fetches nothing. "
            "Paste the page's text, or save the page and open the file."
        )
    tidied = tidy(text)
    document = read_document(tidied.text, tidied.breaks)
    if not any(is_word(word) and word.strip("#") for word in document.words):
        raise SummscopeError("The text has no words: there is nothing to summarize.")
    return Intake(tidied, document)


def document_at(text: str, spans: Sequence[tuple[int, int]]) -> Document:
    """Tokenize `text` into the document that a saved trace had, whose tokens lay at `spans`.

    A trace records a model's steps by token position, so the tokens must be the same. Summscope 0.1
    read all text by the rules for corpora, and a later version may have left out other lines or
    marks than the current version does.
    """
    intake = take_in(text)
    if _has_spans(intake.document, intake.tidied, spans):
        return intake.document
    as_corpus = tidy_as_corpus(text)
    document = read_as_corpus(as_corpus.text)
    if _has_spans(document, as_corpus, spans):
        return document
    recorded = tidy_to_spans(text, spans)
    return read_document(recorded.text, recorded.breaks)


def _has_spans(document: Document, tidied: Tidied, spans: Sequence[tuple[int, int]]) -> bool:
    found = [tidied.span(*token[1:]) for token in document.tokens]
    first = found.index(spans[0]) if spans and spans[0] in found else 0
    return found[first : first + len(spans)] == list(spans)


def check_size(text: str, name: str) -> None:
    limits.check(name, len(text), limits.CHARACTERS, "characters")
    if len(text) > 2 * limits.WORDS:
        count = sum(1 for _ in islice(re.finditer(r"\S+", text), limits.WORDS + 1))
        limits.check(name, count, limits.WORDS, "words")
    if word := _TOO_LONG_A_WORD.search(text):
        limits.check(
            f"The word {word[0][:20]!a}…", len(word[0]), limits.WORD_CHARACTERS, "characters"
        )


def split_sections(text: str) -> list[tuple[int, int]]:
    """Return the spans of the parts that `summarize(text, by_section=True)` takes one by one.

    They cover the text, and each is short enough for the article models to read whole.
    """
    intake = take_in(text)
    starts = section_starts(intake.document, intake.tidied)
    return list(zip(starts, [*starts[1:], len(text)], strict=True))
