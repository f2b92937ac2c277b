"""BLEU (Papineni et al. 2002) through sacrebleu, in lower case, as the corpora are."""

from collections.abc import Sequence
from functools import cache
from itertools import zip_longest
from typing import Any


def sentence_bleu(summary: str, text: str, references: Sequence[str]) -> float:
    return _scorer(is_for_one=True).sentence_score(_line(summary), [*map(_line, references)]).score


def corpus_bleu(summaries: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """Compute BLEU, from 0 to 100, from n-gram counts pooled over all the summaries.

    This is not the mean of each summary's score. `references` has a list for each summary.
    """
    streams = list(zip_longest(*(map(_line, texts) for texts in references)))
    return _scorer(is_for_one=False).corpus_score([*map(_line, summaries)], streams).score


def _line(text: str) -> str:
    return " ".join(text.split())


@cache
def _scorer(is_for_one: bool) -> Any:
    from sacrebleu.metrics.bleu import BLEU  # late: it takes a tenth of a second to load

    # `force` is against its warning that the text looks tokenized.
    return BLEU(lowercase=True, force=True, effective_order=is_for_one)
