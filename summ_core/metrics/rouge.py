"""ROUGE (Lin 2004) through rouge-score, with stemming.

ROUGE-L is worked out here, to the same values: rouge-score takes minutes on long texts.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from statistics import fmean
from types import SimpleNamespace
from typing import Any, NamedTuple

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.metrics.subsequences import union_words
from summ_core.text.document import read_document

ROUGES = ("rouge1", "rouge2", "rougeL")
NON_LATIN_NOTE = "ROUGE reads only the letters a to z and digits; other characters don't count."


class Measure(NamedTuple):
    """A measure gives precision, recall and F1 as percentages."""

    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Rouge:
    rouge1: Measure
    rouge2: Measure
    rougeL: Measure  # summary-level, which rouge-score calls rougeLsum
    note: str | None = None  # why the scores may mislead


def rouge(summary: str, references: str | Sequence[str], max_bytes: int | None = None) -> Rouge:
    """Return a summary's ROUGE-1, 2 and L against one reference, or pooled over several.

    A text with line breaks has one sentence a line; any other is split into sentences here. With
    `max_bytes`, each text is instead cut to that length and not split into sentences. The DUC
    (Document Understanding Conference) evaluations cut at 75 bytes.
    """
    references = [references] if isinstance(references, str) else references
    if not references:
        raise SummscopeError("ROUGE needs at least one reference.")
    if not all(isinstance(text, str) for text in (summary, *references)):
        raise SummscopeError("ROUGE takes strings, such as a summary's .text.")
    for text in (summary, *references):
        limits.check("A text to score", len(text), limits.CHARACTERS, "characters")
    note = NON_LATIN_NOTE if any(map(_is_non_latin, [summary, *references])) else None
    summary, *references = (
        _cut(text, max_bytes) if max_bytes else _sentence_lines(text)
        for text in (summary, *references)
    )
    scorer, lines = rouge_scorer("rouge1", "rouge2"), _token_lines(summary)
    scores, lengths = [], []
    for reference in references:
        wanted = _token_lines(reference)
        scores.append([*scorer.score(reference, summary).values(), _rouge_l(lines, wanted)])
        lengths.append(sum(map(len, wanted)))
    sizes = (lengths, [max(0, length - 1) for length in lengths], lengths)
    rouge1, rouge2, rouge_l = map(_pooled, zip(*scores, strict=True), sizes)
    return Rouge(rouge1, rouge2, rouge_l, note)


def _rouge_l(summary: list[list[str]], reference: list[list[str]]) -> Any:
    """Return summary-level ROUGE-L's `precision` and `recall`, each from 0 to 1.

    Each text is a list of sentences of words. A word counts at most as often as the summary has it.
    """
    written = Counter(word for line in summary for word in line)
    hits = (Counter(union_words(reference, summary)) & written).total()
    sizes = (written.total(), sum(map(len, reference)))
    precision, recall = (hits / max(1, size) for size in sizes)
    return SimpleNamespace(precision=precision, recall=recall)


def rouge_tokens(text: str) -> list[str]:
    """Return the stemmed words that ROUGE counts."""
    return list(_tokenizer().tokenize(text))


def _token_lines(text: str) -> list[list[str]]:
    return list(map(rouge_tokens, text.split("\n")))


def _pooled(scores: Sequence[Any], sizes: Sequence[int]) -> Measure:
    """Combine the `scores` against several references: all matches, over all their n-grams.

    `sizes` gives each reference's number of n-grams. The original script, ROUGE-1.5.5, does this.
    """
    precision = 100 * fmean(score.precision for score in scores)
    recall = 100 * fmean([score.recall for score in scores], sizes) if any(sizes) else 0.0
    return Measure(precision, recall, 2 * precision * recall / (precision + recall or 1))


def _cut(text: str, max_bytes: int) -> str:
    return text.encode(errors="replace")[:max_bytes].decode(errors="ignore")


def _sentence_lines(text: str) -> str:
    if "\n" in text.strip():
        return text
    document = read_document(text)
    numbered = groupby(zip(document.sentence_of, document.tokens, strict=True), lambda x: x[0])
    sentences = ([token for _, token in group] for _, group in numbered)
    return "\n".join(text[tokens[0].start : tokens[-1].end] for tokens in sentences)


def _is_non_latin(text: str) -> bool:
    letters = re.findall(r"[^\W\d_]", text)
    return 2 * sum(not letter.isascii() for letter in letters) > len(letters)


@cache
def rouge_scorer(*kinds: str) -> Any:
    """Build rouge-score's own scorer for some of rouge1, rouge2 and rougeL."""
    from rouge_score.rouge_scorer import RougeScorer

    names = [kind.replace("rougeL", "rougeLsum") for kind in kinds]
    return RougeScorer(names, tokenizer=_tokenizer())


@cache
def _tokenizer() -> Any:
    # Imported late: nltk takes a second to load.
    from nltk.stem.porter import PorterStemmer
    from rouge_score import tokenize

    stemmer = SimpleNamespace(stem=lru_cache(maxsize=1 << 16)(PorterStemmer().stem))
    return SimpleNamespace(tokenize=lambda text: tokenize.tokenize(text, stemmer))
