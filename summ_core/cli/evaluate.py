"""`summscope evaluate`"""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

from typer import Exit, Option

from summ_core import processes
from summ_core.api.catalogue import checkpoint_of, find_checkpoint, load, task_of
from summ_core.api.function import LEAD_NAME
from summ_core.checkpoint import records
from summ_core.checkpoint.finding import DEFAULT_MODEL
from summ_core.cli import options
from summ_core.cli.search_options import with_search_options
from summ_core.cli.verdicts import STOPPED, Checker, table_judge
from summ_core.errors import SummscopeError
from summ_core.evaluation import corpus
from summ_core.evaluation.corpus import LIKELIHOOD, Evaluation, checkpoint_has_likelihood
from summ_core.evaluation.figures import as_text, figures, notes, paired_tests
from summ_core.evaluation.outputs import column_outputs, file_outputs, order_note
from summ_core.evaluation.support import support_rows
from summ_core.io.corpus import Example, read_corpus
from summ_core.io.tables.table import Table
from summ_core.io.tables.table_formats import is_table, read_table
from summ_core.metrics.rouge import ROUGES
from summ_core.search.settings import MAX_LENGTH
from summ_core.studies.results import pick_examples

_Value = TypeVar("_Value")


class _System(NamedTuple):
    name: str
    outputs: list[list[str]]  # each example's candidates
    checkpoint: Path | None = None


@with_search_options
def evaluate(
    data: Annotated[Path, Option(help="A corpus of texts and references.")],
    model: options.Model = DEFAULT_MODEL,
    outputs: Annotated[
        Path | None,
        Option(help="Score this file in place of a model: one summary a line, or a table."),
    ] = None,
    summary_column: Annotated[
        list[str] | None,
        Option(help="Score this column, of --outputs or else of --data. A second is compared."),
    ] = None,
    against: Annotated[
        str | None,
        Option(metavar="OTHER", help="Add paired tests against a model, or a file of outputs."),
    ] = None,
    as_json: options.Json = False,
    max_bytes: Annotated[
        int | None, Option(min=1, help="Cut the texts to N bytes and report recall; DUC uses 75.")
    ] = None,
    equal_length: Annotated[
        int | None,
        Option(min=1, max=MAX_LENGTH, help="Make models write N tokens, and cut other summaries."),
    ] = None,
    likelihood: Annotated[
        bool, Option("--likelihood", help="Add the references' log-likelihood per word.")
    ] = False,
    limit: Annotated[int | None, Option(min=1, help="Score only the first N examples.")] = None,
    only: Annotated[
        Path | None, Option(help="Score only the examples that a study's examples file names.")
    ] = None,
    record: Annotated[
        str | None, Option(metavar="LABEL", help="Write the scores to the model's card.")
    ] = None,
    text_column: options.TextColumn = None,
    reference_column: options.ReferenceColumn = None,
    sheet: options.Sheet = None,
    verdict: Annotated[
        bool, Option("--verdict", help="Add support, by the checker's verdicts.")
    ] = False,
    checker: Checker = None,
    bertscore: Annotated[bool, Option("--bertscore", help="Add BERTScore.")] = False,
    bertscore_model: Annotated[
        str | None, Option(metavar="MODEL", help="Add BERTScore by this encoder.")
    ] = None,
    device: options.Device = "cpu",
    *,
    settings: dict[str, Any],
) -> None:
    """Score a model, or another system's summaries, with ROUGE, BLEU and more."""
    columns = summary_column or []
    if record and (settings or outputs or columns or max_bytes or equal_length):
        raise SummscopeError("--record scores a model as it is stored, with no other settings.")
    if record and model == LEAD_NAME:
        raise SummscopeError(f"{model} has no card to record scores in.")
    if len(columns) > (1 if against else 2):
        raise SummscopeError("evaluate compares two systems; summscope check takes any number.")
    if likelihood and (outputs or columns or not checkpoint_of(model)):
        raise SummscopeError("--likelihood needs a model that Summscope trained, such as writer.")
    if likelihood and not checkpoint_has_likelihood(checkpoint_of(model)):
        raise SummscopeError(f"{model} only picks sentences, so it has no likelihood.")
    if equal_length and {"min_length", "max_length"} & set(settings):
        raise SummscopeError("--equal-length takes the place of --min-length and --max-length.")
    settings = settings | corpus.at_length(equal_length)
    folder = find_checkpoint(model) if record else None
    set_aside = [] if outputs else columns
    whole = read_corpus(
        data, task_of(model), text_column, reference_column, sheet, set_aside, drops_marks=True
    )
    picked = pick_examples(whole, only) if only else whole
    examples = picked[:limit]
    if not any(text.strip() for example in examples for text in example.references):
        raise SummscopeError(f"Every reference in {data} is empty.")

    systems: list[_System] = []
    if outputs:
        systems += (_from_file(outputs, column, picked, limit) for column in columns)
        systems = systems or [_from_file(outputs, None, picked, limit)]
    elif columns:
        table = read_table(data, sheet=sheet)
        systems += (_from_data(table, column, whole, examples) for column in columns)
    if against and os.path.isfile(against):
        column = columns[0] if outputs and columns and is_table(Path(against)) else None
        written = _from_file(Path(against), column, picked, limit).outputs
        systems.append(_System(Path(against).name, _of(examples, picked, written)))
    metrics = ["bleu"]
    if bertscore or bertscore_model:
        metrics.append(f"bertscore:{bertscore_model or ''}")
    with processes.joined(device):
        if not (outputs or columns):
            systems.insert(0, _from_model(model, examples, settings))
        if against and len(systems) == 1:
            systems.append(_from_model(against, examples, settings)._replace(name=against))
        systems = [x._replace(outputs=corpus.cut_to(equal_length, x.outputs)) for x in systems]
        results = [_scored(x, examples, max_bytes, metrics, likelihood) for x in systems]
        if not results[0].column("rouge1"):
            raise SummscopeError(results[0].notes[0])
        report = _report(systems, results)
        printed = [] if as_json else as_text(report, results[0].further, max_bytes).splitlines()
        for line in printed:
            options.say(line)
        if folder and record and processes.rank() == 0:
            scores = {key: report[key] for key in ("examples", *ROUGES)}
            records.add_score(folder, records.Score(data=record, **scores))
        was_stopped = False
        try:
            if verdict or checker:
                results, identity = _with_support(systems, results, examples, checker)
                report = _report(systems, results) | {"checker": identity}
        except KeyboardInterrupt:
            was_stopped = True
        if as_json:
            options.print_json(report)
        else:
            for line in as_text(report, results[0].further, max_bytes).splitlines():
                if line not in printed:
                    options.say(line)
        for note in notes([(x.name, y) for x, y in zip(systems, results, strict=True)]):
            options.tell(f"Note: {note}")
        if was_stopped:
            options.tell("Stopped, so there is no support. The verdicts so far are kept.")
            raise Exit(STOPPED)


def _report(systems: list[_System], results: list[Evaluation]) -> dict[str, Any]:
    report = {"model": systems[0].name, **figures(results[0])}
    for baseline in results[1:]:
        report["against"] = paired_tests(results[0], baseline)
        report["baseline"] = {"model": systems[1].name, **figures(baseline)}
    return report


def _with_support(
    systems: list[_System], results: list[Evaluation], examples: list[Example], checker: str | None
) -> tuple[list[Evaluation], str | None]:
    """Add the checker's faithfulness scores to `results`; return them and the checker's id.

    If no checker is available, the results are unchanged and the id is None.
    """
    texts = [example.text for example in examples]
    written = [[candidates[0] for candidates in system.outputs] for system in systems]
    judge = table_judge(checker, (x for own in written for x in zip(texts, own, strict=True)))
    if judge is None:
        return results, None
    with options.progress_bar() as bar:
        advance = partial(bar.advance, bar.add_task("Verdicts", total=len(texts)))
        rows = support_rows(texts, written, judge, advance)
    return list(map(Evaluation.including, results, rows)), judge.identity


def _from_model(model: str, examples: Sequence[Example], settings: dict[str, Any]) -> _System:
    summarizer = load(model)
    with options.progress_bar() as bar:
        advance = partial(bar.advance, bar.add_task("Summarizing", total=len(examples)))
        written = corpus.summarize_all(summarizer, examples, advance, **settings)
    return _System(summarizer.name, written, checkpoint_of(model))


def _from_file(
    path: Path, column: str | None, examples: list[Example], limit: int | None
) -> _System:
    written = file_outputs(path, column, len(examples))
    if len(written[:limit]) != len(examples[:limit]):
        raise SummscopeError(
            f"There are {len(written):,} outputs for {len(examples[:limit]):,} examples: "
            f"{path} does not line up with the texts."
        )
    return _lined_up(column or path.name, written[:limit], examples)


def _from_data(table: Table, column: str, whole: list[Example], examples: list[Example]) -> _System:
    return _lined_up(column, _of(examples, whole, column_outputs(table, column)), examples)


def _of(some: list[Example], examples: list[Example], values: list[_Value]) -> list[_Value]:
    """Return the `values` for the subset `some` of `examples`; `values` aligns with `examples`.

    Examples are matched by object identity, so equal ones are told apart.
    """
    by_example = {id(example): value for example, value in zip(examples, values, strict=False)}
    return [by_example[id(example)] for example in some]


def _lined_up(name: str, written: list[str], examples: list[Example]) -> _System:
    if note := order_note(written, [example.text for example in examples]):
        options.tell(f"Note: {name}: {note}")
    return _System(name, [[summary] for summary in written])


def _scored(
    system: _System,
    examples: Sequence[Example],
    max_bytes: int | None,
    metrics: list[str],
    likelihood: bool,
) -> Evaluation:
    with options.progress_bar() as bar:
        advance = partial(bar.advance, bar.add_task("Scoring", total=len(examples)))
        result = corpus.score_outputs(system.outputs, examples, max_bytes, metrics, advance)
    if not (likelihood and system.checkpoint and checkpoint_has_likelihood(system.checkpoint)):
        return result
    from summ_core.evaluation.likelihood import reference_likelihoods  # late: it loads torch

    return result.adding(LIKELIHOOD, reference_likelihoods(system.checkpoint, examples))
