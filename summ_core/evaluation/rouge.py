"""ROUGE (Lin 2004) through rouge-score, with stemming."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from statistics import fmean
from types import SimpleNamespace
from typing import Any, NamedTuple

from summ_core.errors import SummscopeError
from summ_core.text.document import read_document

NON_LATIN_NOTE = "ROUGE reads only the letters a to z and digits; other characters don't count."


class Measure(NamedTuple):
    """Percentages."""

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
    """Score a summary against one reference, or take the mean over several.

    A text with line breaks has one sentence a line; any other is split into sentences here.
    `max_bytes` first cuts the summary and the references, as DUC did at 75.
    """
    references = [references] if isinstance(references, str) else references
    if not references:
        raise SummscopeError("ROUGE needs at least one reference.")
    if max_bytes:
        summary, *references = (_cut(text, max_bytes) for text in (summary, *references))
    lines = _sentence_lines(summary)
    scores = []
    for reference in references:
        measures = _scorer().score(target=_sentence_lines(reference), prediction=lines).values()
        rouge1, rouge2, rouge_l = (Measure(*(100 * part for part in each)) for each in measures)
        note = NON_LATIN_NOTE if _is_non_latin(summary) or _is_non_latin(reference) else None
        scores.append(Rouge(rouge1, rouge2, rouge_l, note))
    return mean_rouge(scores)


def mean_rouge(scores: Sequence[Rouge]) -> Rouge:
    """A plain mean, so the same inputs always give the same figures."""

    def mean(name: str) -> Measure:
        return Measure(*map(fmean, zip(*(getattr(score, name) for score in scores), strict=True)))

    note = next((score.note for score in scores if score.note), None)
    return Rouge(mean("rouge1"), mean("rouge2"), mean("rougeL"), note)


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
def _scorer() -> Any:
    # Imported late: nltk takes a second to load.
    from nltk.stem.porter import PorterStemmer
    from rouge_score import rouge_scorer, tokenize

    stemmer = SimpleNamespace(stem=lru_cache(maxsize=1 << 16)(PorterStemmer().stem))
    tokenizer = SimpleNamespace(tokenize=lambda text: tokenize.tokenize(text, stemmer))
    return rouge_scorer.RougeScorer(["rouge1", "rouge2", "rougeLsum"], tokenizer=tokenizer)
