"""An evaluation's figures for the whole corpus, as JSON's values and as lines to print."""

from collections.abc import Iterator, Sequence
from math import inf, isfinite
from typing import Any

from summ_core.check.result import KINDS
from summ_core.evaluation import rows
from summ_core.evaluation.corpus import LIKELIHOOD, Evaluation
from summ_core.metrics.rouge import ROUGES

_TITLES = {"bleu": "BLEU", "bertscore": "BERTScore", "completeness": "Completeness"}
_RANGES = dict.fromkeys([*ROUGES, "doubtful"], (0, 100)) | {
    "support": (0, 1),
    "completeness": (0, 1),
}


def tested(further: Sequence[str]) -> list[str]:
    """Name the figures that get an interval and a paired test: ROUGE and those in `further`.

    `further` is an `Evaluation`'s other figures. Of those, the rates of the support check's
    findings and of the rows that it could not check are left out.
    """
    counts = {"unchecked", *(f"finding_{kind}" for kind in KINDS)}
    return [*ROUGES, *(name for name in further if name not in counts)]


def possible(name: str, low: float, high: float) -> tuple[float, float]:
    """Clip the interval from `low` to `high` to the range of the metric called `name`."""
    least, most = _RANGES.get(name, (-inf, inf))
    return max(low, least), min(high, most)


def interval(name: str, values: Sequence[float]) -> tuple[float, float]:
    from summ_core.metrics.intervals import mean_of  # late: numpy is slow to load

    found = mean_of(values)
    return possible(name, found.low, found.high)


def figures(result: Evaluation) -> dict[str, Any]:
    def rounded(name: str, value: float) -> float | None:
        return _finite(round(value, 4 if name in result.further else 2))

    means = [name for name in tested(result.further) if name not in result.pooled]
    ends = {name: interval(name, result.column(name)) for name in means}
    return {
        "examples": len(result.column("rouge1")),
        "without_reference": len(result.rows) - len(result.column("rouge1")),
        "without_summary": result.without_summary,
        **{name: rounded(name, value) for name, value in result.totals().items()},
        "intervals": {name: [rounded(name, end) for end in ends[name]] for name in means},
    }


def paired_tests(result: Evaluation, baseline: Evaluation) -> dict[str, dict[str, float | None]]:
    """Run a paired permutation test of each metric in `result` against `baseline`.

    A test needs a score for each example, so BLEU's is on sentence BLEU, and is named so.
    """
    from summ_core.metrics.intervals import paired_difference

    tests = {}
    for name in tested(result.further):
        if pairs := rows.pairs(result.rows, baseline.rows, name):
            test = paired_difference(*zip(*pairs, strict=True))._asdict()
            key = f"sentence_{name}" if name in result.pooled else name
            tests[key] = {part: _finite(value) for part, value in test.items()}
    return tests


def notes(systems: Sequence[tuple[str, Evaluation]]) -> list[str]:
    """List notes for the user on the rows that each system's scores leave out, or count as 0."""
    found = []
    for name, result in systems:
        if lacking := len(result.rows) - len(result.column("rouge1")):
            found.append(rows.unreferenced_note(lacking))
        if unchecked := sum("unchecked" in row and "support" not in row for row in result.rows):
            found.append(rows.unchecked_note(unchecked))
        if result.without_summary:
            found.append(f"{name}: {rows.empty_note(result.without_summary)}")
        found += result.notes
    return list(dict.fromkeys(found))


def as_text(report: dict[str, Any], further: Sequence[str], max_bytes: int | None) -> str:
    measure = f"recall at {max_bytes} bytes" if max_bytes else "F1"
    lines = [f"{report['model']} on {report['examples']:,} examples: mean {measure} with stemming"]
    for name in ROUGES:
        line = (
            f"ROUGE-{name[-1]}  {report[name]:5.2f}  ({_spread(report['intervals'][name], '.2f')}; "
            f"precision {report[f'{name}_precision']:.2f}, recall {report[f'{name}_recall']:.2f})"
        )
        lines.append(f"{line}  rougeLsum" if name == "rougeL" else line)
    lines += _further_lines(report, further)
    statistics = (
        "{words:.1f} words: {copy_rate:.1f}% copied, {repetition:.1f}% repeated, "
        "{unknown_rate:.1f}% unknown; novel n-grams "
        "{novel_1grams:.1f} / {novel_2grams:.1f} / {novel_3grams:.1f}%"
    )
    if "words" in report:
        lines.append(statistics.format(**report))
    if "candidates" in report:
        variety = (
            "Best of {candidates:.1f} candidates: {best_rouge1:.2f} / {best_rouge2:.2f} / "
            "{best_rougeL:.2f}; distinct words {distinct_1grams:.1f}%, pairs {distinct_2grams:.1f}%"
        )
        lines.append(variety.format(**report))
    for name, test in report.get("against", {}).items():
        form = "+.3f" if name in ("support", "completeness", LIKELIHOOD) else "+.2f"
        spread, p_value = _spread([test["low"], test["high"]], form), test["p_value"]
        chance = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
        gain = f"{test['mean']:{form}} ({spread}; {chance})"
        lines.append(f"Against {report['baseline']['model']}, {name}: {gain}")
    return "\n".join(lines)


def _further_lines(report: dict[str, Any], further: Sequence[str]) -> Iterator[str]:
    for name in tested(further)[len(ROUGES) :]:
        value, ends = report[name], report["intervals"].get(name)
        if name == "support":
            doubtful = f"{report['doubtful']:.1f}% of summaries are doubtful"
            yield f"Support  {value:.3f}  ({_spread(ends, '.3f')}; {doubtful})"
            shares = ((kind, report.get(f"finding_{kind}")) for kind in KINDS)
            found = ", ".join(f"{kind} {share:.1f}" for kind, share in shares if share)
            yield f"Findings, in % of summaries: {found}" if found else "No findings"
        elif name == LIKELIHOOD:
            spread = _spread(ends, ".3f")
            yield f"Log-likelihood of the references  {value:.3f} nats a word  ({spread})"
        elif name != "doubtful":
            spread = f"  ({_spread(ends, '.2f')})" if ends else ""
            yield f"{_TITLES.get(name, name):7}  {value:5.2f}{spread}"


def _spread(ends: Sequence[float | None], form: str) -> str:
    low, high = ends
    if low is None or high is None:
        return "too few examples for an interval"
    return f"95%: {low:{form}} to {high:{form}}"


def _finite(value: float) -> float | None:
    """Return `value`, or None if it is not finite, since JSON has no infinity."""
    return value if isfinite(value) else None
