"""Scoring a summarizer on a corpus."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from summ_core.data.corpus import Example
from summ_core.evaluation.rouge import Rouge, mean_rouge, rouge
from summ_core.summarizers.base import Summarizer

_CHUNK = 32


class Evaluation(NamedTuple):
    rouge: Rouge
    examples: int
    without_summary: int  # wordless inputs; each scores 0
    mean_words: float


def evaluate(
    summarizer: Summarizer,
    examples: Sequence[Example],
    advance: Callable[[int], None] = lambda count: None,
    **settings: Any,
) -> Evaluation:
    scores, without_summary, words = [], 0, 0
    for start in range(0, len(examples), _CHUNK):
        chunk = examples[start : start + _CHUNK]
        summaries = summarizer.summarize_many([example.text for example in chunk], **settings)
        for example, summary in zip(chunk, summaries, strict=True):
            scores.append(rouge("\n".join(summary.sentences), example.references))
            without_summary += summary.error is not None
            words += len(summary.text.split())
        advance(len(chunk))
    return Evaluation(mean_rouge(scores), len(examples), without_summary, words / len(examples))
