"""How a summary relates to its text. Only words and numbers count, in lower case."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from summ_core.schema import Schema
from summ_core.text.document import Document
from summ_core.text.tokens import is_word, split_tokens

_REPEAT = 3


class Statistics(Schema):
    """These figures describe a summary's wording. All but `words` are shares from 0 to 1."""

    words: int  # as spaces divide them
    copy_rate: float  # of words, those that stand beside the same neighbour in the text
    novel_ngrams: tuple[float, float, float]  # of runs of 1, 2 and 3 words, those not in the text
    repetition: float  # of runs of 3 words, those that the summary has had already


class Described(NamedTuple):
    statistics: Statistics
    novel: list[bool]  # for each token
    repeated: list[bool]


def describe(
    tokens: Sequence[str], summary: str, document: Document, replaced: Collection[int] = ()
) -> Described:
    """Measure how much a summary copies from `document`, invents and repeats.

    `tokens` is `summary` in pieces, and the result also flags each piece that is novel or repeated.
    `replaced` holds the indexes of tokens that stand in for unknown words, and so were not copied.
    """
    owned = [
        (i, t.word) for i, text in enumerate(tokens) for t in split_tokens(text) if is_word(t.word)
    ]
    owners, words = [i for i, _ in owned], [word for _, word in owned]
    source = list(filter(is_word, document.words))

    def unseen(size: int) -> list[bool]:
        known = set(_runs(source, size))
        return [run not in known for run in _runs(words, size)]

    def tokens_in(flags: Sequence[bool], size: int) -> list[bool]:
        marked = {owners[place] for place in _covered(flags, size)}
        return [i in marked for i in range(len(tokens))]

    runs = _runs(words, _REPEAT)
    first: dict[tuple[str, ...], int] = {}
    again = [first.setdefault(run, i) < i for i, run in enumerate(runs)]
    new_words, new_pairs, new_triples = unseen(1), unseen(2), unseen(3)
    copied = _covered([not new for new in new_pairs], 2)
    statistics = Statistics(
        words=len(summary.split()),
        copy_rate=sum(owners[place] not in replaced for place in copied) / max(1, len(words)),
        novel_ngrams=(_share(new_words), _share(new_pairs), _share(new_triples)),
        repetition=_share(again),
    )
    return Described(statistics, tokens_in(new_words, 1), tokens_in(again, _REPEAT))


def distinct_ngrams(summaries: Sequence[str]) -> tuple[float, float]:
    """Return the shares of distinct words and of distinct pairs of words (Li et al. 2016)."""
    rows = [[t.word for t in split_tokens(each) if is_word(t.word)] for each in summaries]
    words, pairs = ([run for row in rows for run in _runs(row, size)] for size in (1, 2))
    return len(set(words)) / max(1, len(words)), len(set(pairs)) / max(1, len(pairs))


def _runs(words: Sequence[str], size: int) -> list[tuple[str, ...]]:
    return [tuple(words[i : i + size]) for i in range(len(words) - size + 1)]


def _covered(flags: Sequence[bool], size: int) -> set[int]:
    return {start + offset for start, flag in enumerate(flags) if flag for offset in range(size)}


def _share(flags: Sequence[bool]) -> float:
    return sum(flags) / max(1, len(flags))
