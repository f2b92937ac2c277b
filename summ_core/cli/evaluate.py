"""`summscope evaluate`"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from summ_core import processes
from summ_core.api.catalogue import find_checkpoint, load, task_of
from summ_core.api.function import LEAD_NAME
from summ_core.checkpoint import records
from summ_core.checkpoint.finding import DEFAULT_MODEL
from summ_core.cli import options
from summ_core.cli.search_options import with_search_options
from summ_core.errors import SummscopeError
from summ_core.evaluation import corpus
from summ_core.evaluation.corpus import Evaluation
from summ_core.io.corpus import Example, read_corpus, read_outputs
from summ_core.metrics.rouge import ROUGES
from summ_core.studies.results import pick_examples


@with_search_options
def evaluate(
    data: Annotated[Path, Option(help="A corpus of texts and references.")],
    model: options.Model = DEFAULT_MODEL,
    outputs: Annotated[
        Path | None, Option(help="Score this file, one summary a line, in place of a model.")
    ] = None,
    against: Annotated[
        str | None, Option(metavar="MODEL", help="Also run a paired test against this model.")
    ] = None,
    as_json: options.Json = False,
    max_bytes: Annotated[
        int | None, Option(min=1, help="Cut the texts to N bytes and report recall; DUC uses 75.")
    ] = None,
    limit: Annotated[int | None, Option(min=1, help="Score only the first N examples.")] = None,
    only: Annotated[
        Path | None, Option(help="Score only the examples that a study's examples file names.")
    ] = None,
    record: Annotated[
        str | None, Option(metavar="LABEL", help="Write the scores to the model's card.")
    ] = None,
    text_column: options.TextColumn = None,
    reference_column: options.ReferenceColumn = None,
    *,
    settings: dict[str, Any],
) -> None:
    """Score a model, or a file of summaries, with ROUGE."""
    if record and (settings or outputs or max_bytes):
        raise SummscopeError("--record scores a model as it is stored, with no other settings.")
    if record and model == LEAD_NAME:
        raise SummscopeError(f"{model} has no card to record scores in.")
    folder = find_checkpoint(model) if record else None
    examples = read_corpus(data, task_of(model), text_column, reference_column)
    examples = (pick_examples(examples, only) if only else examples)[:limit]
    if not outputs:
        examples = _with_references(examples, data)
    with processes.joined():
        if outputs:
            name, written = outputs.name, [[line] for line in read_outputs(outputs)[:limit]]
        else:
            name, written = _summaries(model, examples, settings)
        result = corpus.score_outputs(written, examples, max_bytes)
        baseline = None
        if against:
            _, written = _summaries(against, examples, settings)
            baseline = corpus.score_outputs(written, examples, max_bytes)
        report = {"model": name, **_report(result, baseline)}
        if as_json:
            options.print_json(report)
        else:
            options.say(_table(report, max_bytes, against))
        if result.without_summary:
            options.tell(f"Note: {result.without_summary:,} texts have no summary, and score 0.")
        if result.note:
            options.tell(f"Note: {result.note}")
        if folder and record and processes.rank() == 0:
            scores = {key: report[key] for key in ("examples", *ROUGES)}
            records.add_score(folder, records.Score(data=record, **scores))


def _with_references(examples: list[Example], data: Path) -> list[Example]:
    kept = [example for example in examples if any(map(str.strip, example.references))]
    if not kept:
        raise SummscopeError(f"Every reference in {data} is empty.")
    if len(kept) < len(examples):
        options.tell(
            f"Note: {len(examples) - len(kept):,} rows have no reference, and are left out."
        )
    return kept


def _summaries(
    model: str, examples: Sequence[Example], settings: dict[str, Any]
) -> tuple[str, list[list[str]]]:
    summarizer = load(model)
    with options.progress_bar() as bar:
        advance = partial(bar.advance, bar.add_task("Summarizing", total=len(examples)))
        return summarizer.name, corpus.summarize_all(summarizer, examples, advance, **settings)


def _report(result: Evaluation, baseline: Evaluation | None) -> dict[str, Any]:
    from summ_core.metrics.bootstrap import interval, paired_difference

    report = {
        "examples": len(result.rows),
        "without_summary": result.without_summary,
        **{name: round(result.mean(name), 2) for name in result.rows[0]},
        "intervals": {
            name: [round(x, 2) for x in interval(result.column(name))] for name in ROUGES
        },
    }
    if baseline:
        tests = {
            name: paired_difference(result.column(name), baseline.column(name)) for name in ROUGES
        }
        report["against"] = {name: test._asdict() for name, test in tests.items()}
    return report


def _table(report: dict[str, Any], max_bytes: int | None, against: str | None) -> str:
    measure = f"recall at {max_bytes} bytes" if max_bytes else "F1"
    lines = [f"{report['model']} on {report['examples']:,} examples: mean {measure} with stemming"]
    for name in ROUGES:
        low, high = report["intervals"][name]
        lines.append(
            f"ROUGE-{name[-1]}  {report[name]:5.2f}  (95%: {low:.2f} to {high:.2f}; precision "
            f"{report[f'{name}_precision']:.2f}, recall {report[f'{name}_recall']:.2f})"
            + "  rougeLsum"
            * (name == "rougeL")
        )
    statistics = (
        "{words:.1f} words: {copy_rate:.1f}% copied, {repetition:.1f}% repeated, "
        "{unknown_rate:.1f}% unknown; novel n-grams "
        "{novel_1grams:.1f} / {novel_2grams:.1f} / {novel_3grams:.1f}%"
    )
    lines.append(statistics.format(**report))
    if "candidates" in report:
        variety = (
            "Best of {candidates:.1f} candidates: {best_rouge1:.2f} / {best_rouge2:.2f} / "
            "{best_rougeL:.2f}; distinct words {distinct_1grams:.1f}%, pairs {distinct_2grams:.1f}%"
        )
        lines.append(variety.format(**report))
    for name, test in report.get("against", {}).items():
        gain = "{mean:+.2f} (95%: {low:+.2f} to {high:+.2f}; p = {p_value:.3f})".format(**test)
        lines.append(f"Against {against}, {name}: {gain}")
    return "\n".join(lines)
