"""Labels on a text's first sentences. They hold numbers alone, so that no corpus text travels."""

from hashlib import sha256
from itertools import groupby
from typing import Self

from pydantic import model_validator

from summ_core.schema import Schema
from summ_core.summary.intake import Intake


class SentenceLabels(Schema):
    """These labels describe one text's sentences, numbered from 0 in the order of `spans`."""

    id: str  # from `text_id`
    spans: tuple[tuple[int, int], ...]  # in characters, so that they outlive the sentence splitter
    main: tuple[int, ...]  # each of these states the main point
    key: tuple[int, ...]  # a good summary draws on these
    debris: tuple[int, ...]  # captions, credits and link text
    needs: dict[int, tuple[int, ...]]  # each is understood only after one of these others

    @model_validator(mode="after")
    def _check_numbers(self) -> Self:
        if not self.spans or not all(0 <= start < end for start, end in self.spans):
            raise ValueError("there must be spans, and each must start before it ends")
        if not all(0 <= n < len(self.spans) for n in (*self.main, *self.key, *self.debris)):
            raise ValueError("a label names a sentence that the text lacks")
        for later, earlier in self.needs.items():
            if not 0 <= later < len(self.spans) or not all(0 <= n < later for n in earlier):
                raise ValueError(f"sentence {later} must exist, and can need only earlier ones")
        return self


def text_id(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:12]


def sentence_spans(intake: Intake) -> list[tuple[int, int]]:
    """Return each sentence's start and end, in characters of the original, untidied text."""
    numbered = zip(intake.document.sentence_of, intake.document.tokens, strict=True)
    sentences = ([token for _, token in group] for _, group in groupby(numbered, lambda x: x[0]))
    return [intake.tidied.span(tokens[0].start, tokens[-1].end) for tokens in sentences]
