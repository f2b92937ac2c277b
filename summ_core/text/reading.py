"""How much of a text a model reads."""

from bisect import bisect_left, bisect_right

from pydantic import Field

from summ_core.schema import Schema
from summ_core.text.document import Document
from summ_core.text.tokens import is_word

_SHORTEST_SENTENCE = 10  # anything shorter is a dateline or a fragment, so read on


class ReadingSettings(Schema):
    max_tokens: int = Field(400, ge=1, le=4096)
    first_sentence: bool = False


def part_to_read(document: Document, settings: ReadingSettings) -> Document:
    """The opening of the document, ending on a whole sentence unless that loses too much."""
    numbers = document.sentence_of
    length = len(numbers)
    if settings.first_sentence and length > _SHORTEST_SENTENCE:
        length = bisect_right(numbers, numbers[_SHORTEST_SENTENCE - 1])
    if length > settings.max_tokens:
        whole = bisect_left(numbers, numbers[settings.max_tokens])
        length = whole if whole >= 0.75 * settings.max_tokens else settings.max_tokens
    return document.head(length)


def describe_cut(read: Document, whole: Document) -> str | None:
    """What to tell the user when words were left unread."""
    if not any(map(is_word, whole.words[len(read.tokens) :])):
        return None
    seen, total = len(whole.text[: read.tokens[-1].end].split()), len(whole.text.split())
    if seen == total:
        return "The model read only the start of the text."
    if read.sentence_of[-1] == 0 < whole.sentence_of[len(read.tokens)]:
        return f"The model read only the first sentence: {seen:,} of the text's {total:,} words."
    return f"The model read only the first {seen:,} of the text's {total:,} words."


def characters_read(read: Document, whole: Document) -> int:
    return len(whole.text) if len(read.tokens) == len(whole.tokens) else read.tokens[-1].end
