"""A summary that came as a string is split into `Word`s that keep its spelling and spacing."""

from collections.abc import Sequence

from summ_core.summary.result import Word
from summ_core.text.document import read_document


def words_as_written(text: str) -> tuple[Word, ...]:
    ends = [token.end for token in read_document(text).tokens if token.start < token.end]
    return verbatim_words(text, list(zip([0, *ends], ends, strict=False)))


def verbatim_words(text: str, spans: Sequence[Sequence[int]]) -> tuple[Word, ...]:
    """Make a `Word` of each span of `text`. Each span must start where the previous span ends."""
    document = read_document(text)
    numbered = list(zip(document.tokens, document.sentence_of, strict=True))
    words, sentence = [], 0
    for start, end in spans:
        spaced = text[start].isspace()
        if spaced:  # sentences are joined by a space, so one can start only after a space
            sentence = next((number for token, number in numbered if token.end > start), sentence)
        words.append(Word(text[start:end].strip(), spaced, sentence, "generated", None))
    return tuple(words)
