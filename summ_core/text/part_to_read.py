"""Which part of a text a model reads."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from math import log

from pydantic import Field

from summ_core.schema import Schema
from summ_core.text.document import Document
from summ_core.text.headline import START, capitals_of, headlines_of, sentences_of
from summ_core.text.qualifiers import caveats, denials, may_frame
from summ_core.text.tokens import is_word

_SHORTEST_SENTENCE = 10  # anything shorter is a dateline or a fragment, so read on
_STORY_TOKENS = 640  # enough to tell what a story is about
_RIVALS = 4  # sentences, of which the one with a shorter headline may win
_LONG = 12  # tokens in a headline, past which each counts against its sentence

Rater = Callable[[Document], Sequence[float]]  # each sentence's chance of being the main point


class ReadingSettings(Schema):
    max_tokens: int = Field(400, ge=1, le=4096)
    first_sentence: bool = False
    news_sentence: bool = False  # instead, the one that seems to hold the news, and the next
    length_cost: float = Field(0, ge=0, le=10)  # in nats, for each token of a long headline


def part_to_read(
    document: Document, settings: ReadingSettings, rate: Rater | None = None
) -> Document:
    """Return the part of a document that a model reads.

    By default it is the opening, cut at a sentence's end unless that loses over a quarter of
    `max_tokens`. With `settings.news_sentence` it starts at the main news instead, found by `rate`,
    which gives each sentence's chance of being the main point.
    """
    if settings.news_sentence and rate:
        return _news_part(document, settings, rate)
    numbers = document.sentence_of
    length = len(numbers)
    if settings.first_sentence and length > _SHORTEST_SENTENCE:
        length = bisect_right(numbers, numbers[_SHORTEST_SENTENCE - 1])
    if length > settings.max_tokens:
        whole = bisect_left(numbers, numbers[settings.max_tokens])
        length = whole if whole >= 0.75 * settings.max_tokens else settings.max_tokens
    return document.head(length)


def _news_part(document: Document, settings: ReadingSettings, rate: Rater) -> Document:
    """Return the sentence that seems to hold the main news, the next sentence and any caveats.

    `rate` gives each sentence's chance of holding that news. A caveat is a later sentence that
    denies or limits it. These sentences are read whole, since a qualifier may come last. A text of
    only one sentence is cut to `settings.max_tokens`.
    """
    story = document.head(_STORY_TOKENS)
    numbers, sentences = story.sentence_of, sentences_of(story.words, story.sentence_of)
    if len(sentences) == 1:
        return document.head(settings.max_tokens)
    capitals, chances = capitals_of(story), rate(story)

    def merit(number: int) -> float:
        found = headlines_of(sentences[number:], capitals[bisect_left(numbers, number) :])
        excess = max(0, found.fewest[START] - _LONG)
        return log(chances[number] + 1e-30) - settings.length_cost * excess

    # What follows a sentence that calls something a claim may be that claim.
    framing = (n for n, words in enumerate(sentences[:-1]) if may_frame(words))
    allowed = range(1 + next(framing, len(sentences) - 2))
    likeliest, *rivals = sorted(allowed, key=lambda number: -chances[number])[:_RIVALS]
    # A denial makes its claim's headline long, but says nothing without it.
    answers = {likeliest + 1 + place for place in denials(sentences[likeliest + 1 :])}
    first = max([likeliest, *(n for n in rivals if n not in answers)], key=merit)
    last = first + 1 + max(caveats(sentences[first + 1 :]), default=0)
    return run_of(document, bisect_left(numbers, first), bisect_right(numbers, last))


def run_of(document: Document, start: int, end: int) -> Document:
    """Return a run of tokens as a document of its own, with spans into the same text."""
    numbers = document.sentence_of[start:end]
    return Document(
        document.text,
        document.tokens[start:end],
        tuple(number - numbers[0] for number in numbers),
        frozenset(place - start for place in document.closers if start <= place < end),
    )


def describe_cut(read: Document, whole: Document) -> str | None:
    """Return a note for the user on how much of the text the model read, or None if it read all."""
    skipped = whole.tokens.index(read.tokens[0])
    if not skipped and not any(map(is_word, whole.words[len(read.tokens) :])):
        return None
    seen = len(whole.text[characters_skipped(read, whole) : read.tokens[-1].end].split())
    total = len(whole.text.split())
    if skipped:
        return (
            f"The model began at sentence {whole.sentence_of[skipped] + 1}, which seems to hold "
            f"the news, and read {seen:,} of the text's {total:,} words."
        )
    if seen == total:
        return "The model read only the start of the text."
    if read.sentence_of[-1] == 0 < whole.sentence_of[len(read.tokens)]:
        return f"The model read only the first sentence: {seen:,} of the text's {total:,} words."
    return f"The model read only the first {seen:,} of the text's {total:,} words."


def characters_skipped(read: Document, whole: Document) -> int:
    return 0 if read.tokens[0] == whole.tokens[0] else read.tokens[0].start


def characters_read(read: Document, whole: Document) -> int:
    return len(whole.text) if read.tokens[-1] == whole.tokens[-1] else read.tokens[-1].end
