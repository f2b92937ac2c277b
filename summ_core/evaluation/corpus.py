"""Scoring summaries of a corpus, a model's or another system's."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from statistics import fmean
from typing import Any

from summ_core import processes
from summ_core.api.summarizer import Summarizer
from summ_core.errors import SummscopeError
from summ_core.evaluation.metrics import named_metric
from summ_core.io.corpus import Example
from summ_core.metrics.interface import score_metrics
from summ_core.metrics.rouge import ROUGES, rouge
from summ_core.metrics.statistics import describe, distinct_ngrams
from summ_core.text.document import read_document
from summ_core.text.tokens import UNKNOWN_WORD, split_tokens

LIKELIHOOD = "likelihood"

_CHUNK = 256
_HASHED_CHARACTERS = 400


@dataclass(frozen=True)
class Evaluation:
    """Each example's figures, in percent but for lengths, and for support, which is from 0 to 1.

    `rouge1` is F1, or recall under a byte limit; `rouge1_f1` and its kin are always what they say.
    """

    rows: list[dict[str, float]]
    without_summary: int  # each scores 0
    note: str | None
    further: tuple[str, ...] = ()  # the figures that came through the metric interface
    pooled: dict[str, float] = field(default_factory=dict)  # corpus figures that are no means

    def column(self, name: str) -> list[float]:
        return [row[name] for row in self.rows]

    def mean(self, name: str) -> float:
        return fmean(self.column(name))

    def totals(self) -> dict[str, float]:
        """Each figure for the whole corpus."""
        return {name: self.mean(name) for name in self.rows[0]} | self.pooled

    def adding(self, name: str, column: Sequence[float]) -> "Evaluation":
        rows = [row | {name: value} for row, value in zip(self.rows, column, strict=True)]
        return replace(self, rows=rows, further=(*self.further, name))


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
    """Each text's candidates, one sentence a line. Under torchrun, the processes share them."""
    texts, outputs = processes.own_share([example.text for example in examples]), []
    for start in range(0, len(texts), _CHUNK):
        summaries = summarizer.summarize_many(texts[start : start + _CHUNK], **settings)
        outputs += [["\n".join(c.sentences) for c in each.candidates] or [""] for each in summaries]
        advance(len(summaries) * processes.count())
    return processes.gathered(outputs)


def at_length(tokens: int | None) -> dict[str, Any]:
    """The search settings under which a model writes just so many tokens."""
    return {"min_length": tokens, "max_length": tokens, "whole_sentences": False} if tokens else {}


def cut_to(tokens: int | None, outputs: list[list[str]]) -> list[list[str]]:
    """For the systems that cannot be told a length, such as lead-3."""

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
    """`metrics` asks for those that cost time, by the names that `named_metric` takes."""
    asked = [named_metric(name) for name in metrics]
    if len(outputs) != len(examples):
        raise SummscopeError(f"There are {len(outputs):,} outputs for {len(examples):,} examples.")
    share = processes.own_share(list(zip(outputs, examples, strict=True)))
    has_several = any(len(candidates) > 1 for candidates in outputs)
    scored = []
    for candidates, example in share:
        row, note = _score(candidates[0], example, max_bytes)
        row |= _variety(candidates, example, max_bytes) if has_several else {}
        scored.append((row, score_metrics(candidates[0], *example, asked), note))
        advance(processes.count())
    scored = processes.gathered(scored)
    best, references = [x[0] for x in outputs], [example.references for example in examples]
    return Evaluation(
        rows=[further | row for row, further, _ in scored],
        without_summary=sum(not summary.strip() for summary in best),
        note=next((note for _, _, note in scored if note), None),
        further=tuple(
            name for row, further, _ in scored[:1] for name in further if name not in row
        ),
        pooled={name: pool(best, references) for name, _, pool in asked if pool},
    )


def example_key(example: Example) -> str:
    """A short name for a text, the same in its raw and tokenized forms."""
    words = "".join(token.word for token in split_tokens(example.text[: 5 * _HASHED_CHARACTERS]))
    plain = re.sub(r"[^a-z0-9]", "", words)[:_HASHED_CHARACTERS]
    return sha256(plain.encode()).hexdigest()[:10]


def _variety(candidates: list[str], example: Example, max_bytes: int | None) -> dict[str, float]:
    scores = [rouge(each, example.references, max_bytes) for each in candidates]
    part = "recall" if max_bytes else "f1"
    words, pairs = distinct_ngrams(candidates)
    return {
        **{f"best_{n}": max(getattr(getattr(s, n), part) for s in scores) for n in ROUGES},
        "distinct_1grams": 100 * words,
        "distinct_2grams": 100 * pairs,
        "candidates": len(candidates),
    }


def _score(output: str, example: Example, max_bytes: int | None) -> tuple[dict[str, float], Any]:
    scores = rouge(output, example.references, max_bytes)
    row: dict[str, float] = {}
    for name in ROUGES:
        measure = getattr(scores, name)
        row[name] = measure.recall if max_bytes else measure.f1
        row |= {f"{name}_{part}": value for part, value in measure._asdict().items()}
    statistics = describe([output], output, read_document(example.text)).statistics
    shares = {
        "copy_rate": statistics.copy_rate,
        "repetition": statistics.repetition,
        "unknown_rate": output.count(UNKNOWN_WORD) / max(1, statistics.words),
        **{f"novel_{n}grams": share for n, share in enumerate(statistics.novel_ngrams, start=1)},
    }
    row |= {name: 100 * share for name, share in shares.items()}
    return row | {"words": statistics.words}, scores.note
