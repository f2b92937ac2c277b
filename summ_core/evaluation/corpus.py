"""Scoring summaries of a corpus, a model's or another system's."""

import logging
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from statistics import fmean
from typing import Any

from summ_core import processes
from summ_core.api.summarizer import Summarizer
from summ_core.checkpoint.records import read_config
from summ_core.errors import SummscopeError
from summ_core.evaluation.metrics import named_metric
from summ_core.evaluation.rows import (
    description,
    further_figures,
    is_empty,
    overlap,
    pooled,
    totals,
)
from summ_core.io.corpus import Example
from summ_core.metrics.rouge import ROUGES, rouge
from summ_core.metrics.statistics import distinct_ngrams
from summ_core.models.methods import list_methods
from summ_core.text.tokens import split_tokens

LIKELIHOOD = "likelihood"

_CHUNK = 256
_HASHED_CHARACTERS = 400


@dataclass(frozen=True)
class Evaluation:
    """This holds one system's scores on a corpus, as a row of figures for each example.

    Figures are in percent, except for lengths and for support (0 to 1). `rouge1` is F1, or recall
    if summaries were cut to a byte limit, whereas `rouge1_f1` is always F1. A row lacks any figure
    that does not apply to it, such as ROUGE if its example has no reference.
    """

    rows: list[dict[str, float]]
    without_summary: int
    notes: tuple[str, ...]
    further: tuple[str, ...]  # the figures that came through the metric interface
    pooled: dict[str, float]  # corpus figures that are no means

    def column(self, name: str) -> list[float]:
        return [row[name] for row in self.rows if name in row]

    def mean(self, name: str) -> float:
        return fmean(self.column(name))

    def totals(self) -> dict[str, float]:
        """Return each figure for the whole corpus."""
        return totals(self.rows) | self.pooled

    def adding(self, name: str, column: Sequence[float | None]) -> "Evaluation":
        both = zip(self.rows, column, strict=True)
        rows = [row if value is None else row | {name: value} for row, value in both]
        return replace(self, rows=rows, further=(*self.further, name))

    def including(self, more: Sequence[dict[str, float]]) -> "Evaluation":
        """Return a copy in which each row also has its figures from `more`."""
        rows = [row | figures for row, figures in zip(self.rows, more, strict=True)]
        names = dict.fromkeys(name for figures in more for name in figures)
        return replace(self, rows=rows, further=(*self.further, *names))


def has_likelihood(parts: Iterable[str]) -> bool:
    """Say whether a model can give a reference summary a likelihood; `parts` names its methods.

    A model that only extracts sentences cannot write a reference, so its likelihood means nothing.
    """
    return {method.name for method in list_methods() if method.only_extracts}.isdisjoint(parts)


def checkpoint_has_likelihood(folder: Path | None) -> bool:
    return folder is not None and has_likelihood(read_config(folder).model.mechanisms)


def evaluate(
    summarizer: Summarizer,
    examples: Sequence[Example],
    advance: Callable[[int], None] = lambda count: None,
    max_bytes: int | None = None,
    **settings: Any,
) -> Evaluation:
    return score_outputs(
        summarize_all(summarizer, examples, advance, **settings), examples, max_bytes
    )


def summarize_all(
    summarizer: Summarizer,
    examples: Sequence[Example],
    advance: Callable[[int], None] = lambda count: None,
    **settings: Any,
) -> list[list[str]]:
    """Summarize each example, and return its candidate summaries, each with a sentence a line.

    `advance` is called with the number of texts just finished, and `settings` go to
    `summarize_many`. Under torchrun, processes share the texts.
    """
    texts, outputs, errors = processes.own_share([example.text for example in examples]), [], []
    size = 1 if summarizer.server else _CHUNK
    for start in range(0, len(texts), size):
        summaries = summarizer.summarize_many(texts[start : start + size], **settings)
        outputs += [["\n".join(c.sentences) for c in each.candidates] or [""] for each in summaries]
        errors += [each.error for each in summaries if each.error]
        advance(len(summaries) * processes.count())
    if errors:
        message = "%s gave no summary of %d of the texts. The first cause: %s"
        logging.getLogger(__name__).warning(message, summarizer.name, len(errors), errors[0])
    return processes.gathered(outputs)


def at_length(tokens: int | None) -> dict[str, Any]:
    """Return the search settings that make a summary exactly `tokens` long, or {} for None."""
    return {"min_length": tokens, "max_length": tokens, "whole_sentences": False} if tokens else {}


def cut_to(tokens: int | None, outputs: list[list[str]]) -> list[list[str]]:
    """Cut summaries to this many tokens, for systems such as lead-3 that take no length."""

    def cut(summary: str) -> str:
        beyond = split_tokens(summary)[tokens:]
        return summary[: beyond[0].start].rstrip() if beyond else summary

    return [list(map(cut, candidates)) for candidates in outputs] if tokens else outputs


def score_outputs(
    outputs: Sequence[list[str]],
    examples: Sequence[Example],
    max_bytes: int | None = None,
    metrics: Sequence[str] = (),
    advance: Callable[[int], None] = lambda count: None,
) -> Evaluation:
    """Score `outputs`, which hold each example's candidate summaries, the best first.

    With `max_bytes`, ROUGE reads only that many bytes and reports recall. `metrics` asks for slow
    metrics, by the names that `named_metric` takes. `advance` is called with the number of examples
    just scored.
    """
    asked = [named_metric(name) for name in metrics]
    if len(outputs) != len(examples):
        raise SummscopeError(f"There are {len(outputs):,} outputs for {len(examples):,} examples.")
    references = [tuple(filter(str.strip, example.references)) for example in examples]
    texts = [example.text for example in examples]
    share = processes.own_share(list(zip(outputs, texts, references, strict=True)))
    has_several = any(len(candidates) > 1 for candidates in outputs)
    scored = []
    for candidates, text, wanted in share:
        row, note = overlap(candidates[0], wanted, max_bytes)
        further, failure = further_figures(candidates[0], text, wanted if row else (), asked)
        if has_several and row:
            row |= _variety(candidates, wanted, max_bytes)
        scored.append((row | description(candidates[0], text), further, note, failure))
        advance(processes.count())
    scored = processes.gathered(scored)
    usual, more, notes, failures = zip(*scored, strict=True)
    best, rows = [x[0] for x in outputs], [b | a for a, b in zip(usual, more, strict=True)]
    return Evaluation(
        rows=rows,
        without_summary=sum(map(is_empty, best)),
        notes=tuple(filter(None, [*dict.fromkeys(notes), next(filter(None, failures), None)])),
        further=tuple({x: None for a, b in zip(usual, more, strict=True) for x in b if x not in a}),
        pooled=pooled(rows, best, references, asked),
    )


def example_key(example: Example) -> str:
    """Return a short hash of the text's start, the same for its raw and tokenized forms."""
    words = "".join(token.word for token in split_tokens(example.text[: 5 * _HASHED_CHARACTERS]))
    plain = re.sub(r"[^a-z0-9]", "", words)[:_HASHED_CHARACTERS]
    return sha256(plain.encode()).hexdigest()[:10]


def _variety(
    candidates: list[str], references: Sequence[str], max_bytes: int | None
) -> dict[str, float]:
    scores = [rouge(each, references, max_bytes) for each in candidates]
    part = "recall" if max_bytes else "f1"
    words, pairs = distinct_ngrams(candidates)
    return {
        **{f"best_{n}": max(getattr(getattr(s, n), part) for s in scores) for n in ROUGES},
        "distinct_1grams": 100 * words,
        "distinct_2grams": 100 * pairs,
        "candidates": len(candidates),
    }
