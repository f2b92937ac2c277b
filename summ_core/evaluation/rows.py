"""Which rows count in which figure: one rule for `evaluate`, studies and `Comparison`.

A row lacks a score only for a reason that all systems share, such as a missing reference. An empty
summary gets the worst scores, and is left out of the figures that describe summaries.
"""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.metrics.interface import METRICS, Metric, score_metric
from summ_core.metrics.rouge import ROUGES, rouge
from summ_core.metrics.statistics import describe
from summ_core.text.document import read_document
from summ_core.text.tokens import UNKNOWN_WORD

Figures = Mapping[str, float]


def is_empty(summary: str) -> bool:
    """Say whether a summary has no letter or digit. A dash says no more than a blank does."""
    return not any(map(str.isalnum, summary))


def overlap(
    summary: str, references: Sequence[str], max_bytes: int | None = None
) -> tuple[dict[str, float], str | None]:
    """Return the summary's ROUGE scores, and any note on why they are absent or may mislead.

    With `max_bytes`, ROUGE reads only that many bytes, and `rouge1` and the like are recall, not
    F1.
    """
    if not references:
        return {}, None
    try:
        scores = rouge(summary[: limits.CHARACTERS], references, max_bytes)
    except SummscopeError as error:
        return {}, str(error)
    figures = {}
    for name in ROUGES:
        measure = getattr(scores, name)
        figures[name] = measure.recall if max_bytes else measure.f1
        figures |= {f"{name}_{part}": value for part, value in measure._asdict().items()}
    return figures, scores.note


def description(summary: str, text: str) -> dict[str, float]:
    if is_empty(summary) or max(len(summary), len(text)) > limits.CHARACTERS:
        return {}
    statistics = describe([summary], summary, read_document(text)).statistics
    shares = {
        "copy_rate": statistics.copy_rate,
        "repetition": statistics.repetition,
        "unknown_rate": summary.count(UNKNOWN_WORD) / statistics.words,
        **{f"novel_{n}grams": share for n, share in enumerate(statistics.novel_ngrams, start=1)},
    }
    return {"words": statistics.words} | {name: 100 * share for name, share in shares.items()}


def further_figures(
    summary: str, text: str, references: Sequence[str], asked: Iterable[Metric]
) -> tuple[dict[str, float], str | None]:
    """Return the scores of the `asked` metrics and of all those that the user has registered.

    The second value is a note if one of the user's metrics failed, and otherwise None.
    """
    figures: dict[str, float] = {}
    note = None
    for metric in asked:
        if references or not metric.needs_reference:
            figures |= score_metric(metric, summary, text, references)
    for metric in METRICS.values():
        try:
            figures |= score_metric(metric, summary, text, references)
        except SummscopeError as error:
            note = note or f"{error} It leaves out the rows where it fails."
    return figures, note


def totals(rows: Sequence[Figures]) -> dict[str, float]:
    """Return each figure's mean over the rows that have it."""
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: fmean(row[name] for row in rows if name in row) for name in names}


def pooled(
    rows: Sequence[Figures],
    summaries: Sequence[str],
    references: Sequence[Sequence[str]],
    metrics: Iterable[Metric],
) -> dict[str, float]:
    """Compute the metrics that pool a whole corpus, such as BLEU, over the rows that have them."""
    found = {}
    for metric in metrics:
        counted = [index for index, row in enumerate(rows) if metric.name in row]
        if metric.pool and counted:
            ours, wanted = [summaries[i] for i in counted], [references[i] for i in counted]
            found[metric.name] = metric.pool(ours, wanted)
    return found


def pairs(
    rows: Sequence[Figures], others: Sequence[Figures], name: str
) -> list[tuple[float, float]]:
    """Pair two systems' values of the figure `name`, on the rows where both have a value."""
    both = zip(rows, others, strict=True)
    return [(row[name], other[name]) for row, other in both if name in row and name in other]


def empty_note(count: int) -> str:
    return f"Rows with no summary score 0, and count as doubtful: {count:,} of them."


def unreferenced_note(count: int) -> str:
    return f"Rows with no reference are left out of the scores that need one: {count:,} of them."


def unchecked_note(count: int) -> str:
    return f"Rows whose text cannot be checked are left out of support: {count:,} of them."
