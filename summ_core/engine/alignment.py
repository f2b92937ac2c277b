"""Which source word, if any, each of a summary's actions stands for."""

from collections.abc import Callable, Sequence

from torch import Tensor

from summ_core.models.source import to_word
from summ_core.summary.prose import Choice
from summ_core.summary.result import Origin
from summ_core.text.document import Document
from summ_core.text.tokens import UNKNOWN_WORD, fold, is_shape, is_word
from summ_core.text.vocabulary import Vocabulary


def align(
    actions: Sequence[int],
    attention: Tensor,
    copy_share: Sequence[float],
    document: Document,
    vocabulary: Vocabulary,
    replace_unknown: bool,
    given: Sequence[str] = (),
) -> list[Choice]:
    """Find the word that each decoder action writes, and that word's source position, if any.

    `attention` [T, S] has a row for each action, and `copy_share` has the part of each one's
    probability that came from copying. With `replace_unknown`, a source word stands in for each
    <unk>. `given` are the first words, which the user wrote.
    """
    choices: list[Choice] = []
    order = attention[:, : len(document.words)].argsort(descending=True, stable=True).tolist()
    for action, share, by_attention in zip(actions, copy_share, order, strict=False):
        step = len(choices)
        word = given[step] if step < len(given) else to_word(action, document, vocabulary)
        last = choices[-1] if choices else Choice("", None, "generated")
        is_copied = share > 0.5 or action >= vocabulary.output_size
        origin: Origin = "copied" if is_copied else "generated"
        if word == UNKNOWN_WORD:
            position = _stand_in(by_attention, document, last) if replace_unknown else None
            origin = "generated" if position is None else "replaced"
        else:
            position = _place_of(word, by_attention, document, last)
            if position is not None and is_shape(word) and document.words[position] != word:
                origin = "replaced"
        choices.append(
            Choice(word if position is None else document.words[position], position, origin)
        )
    return choices


def _place_of(word: str, by_attention: list[int], document: Document, last: Choice) -> int | None:
    """Return the source position of `word`, or None if the source lacks it.

    The position right after that of `last`, the word written before, is tried first. Then comes
    `by_attention`, which lists the positions from the most attended down. Failing an exact match, a
    number of the same shape ("42" for "##") or the word with accents will do.
    """
    words = document.words
    if last.position is not None and words[last.position + 1 : last.position + 2] == [word]:
        return last.position + 1
    exact = _first(by_attention, lambda position: words[position] == word)
    if exact is not None:
        return exact
    return _first(by_attention, lambda position: fold(words[position]) == word)


def _stand_in(by_attention: list[int], document: Document, last: Choice) -> int | None:
    """Return the position of the most attended source word, to replace <unk>, or None.

    `by_attention` lists the positions from the most attended down. Punctuation is passed over, and
    so, if possible, is `last`, the word just written. See §5.1 of the NATS survey (Shi et al.).
    """

    def is_real(position: int) -> bool:
        word = document.words[position]
        return is_word(word) and not word.startswith(("'", "n'"))

    fresh = _first(by_attention, lambda p: is_real(p) and document.words[p] != last.word)
    return _first(by_attention, is_real) if fresh is None else fresh


def _first(positions: list[int], fits: Callable[[int], bool]) -> int | None:
    return next(filter(fits, positions), None)
