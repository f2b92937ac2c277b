"""`summscope summarize` on a folder or a table."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from typer import Exit

from summ_core.api.batch import added_columns, key_of, summarize_table
from summ_core.api.catalogue import load, task_of
from summ_core.api.summarizer import Summarizer
from summ_core.cli import options
from summ_core.cli.journal import Journal
from summ_core.errors import SummscopeError
from summ_core.io.outputs import check_output, claimed
from summ_core.io.tables.parts import read_in_parts
from summ_core.io.tables.table import Table
from summ_core.io.tables.writing import check_format, write_rows, write_text
from summ_core.metrics.rouge import ROUGES

_PROBLEMS_SHOWN = 10


def summarize_rows(
    file: Path,
    names: list[str],
    out: Path | None,
    as_json: bool,
    settings: dict[str, Any],
    *,
    sheet: str | None,
    text_column: str | None,
    reference_column: str | None,
) -> None:
    format = out.suffix[1:].lower() if out else "jsonl" if as_json else "csv"
    check_format(format)
    with ExitStack() as stack:
        table, row_count, parts = stack.enter_context(read_in_parts(file, sheet))
        for note in table.notes:
            options.tell(f"Note: {note}")
        if table.sheets[1:] and sheet is None:
            options.tell("Note: --sheet NAME chooses another.")
        text_column = table.text_column(text_column)
        reference_column = table.reference_column(reference_column, task_of(names[0]), text_column)
        models = _load(names)
        columns_of = added_columns(table.columns, models, bool(reference_column))
        added = columns_of.values()
        columns = [*table.columns, *(name for group in added for name in group.values())]
        tally = _Tally([group[part] for group in added for part in group if part in ROUGES])
        identities = {model.identity(**settings) for model in models.values()}
        journal = stack.enter_context(_journal(out, identities)) if out else None
        earlier: list[dict[str, str]] = []
        failed = _Failures()
        bar = stack.enter_context(options.progress_bar(prints_result=not out))
        task = bar.add_task("Summarizing", total=row_count * len(models))

        def rows() -> Iterator[dict[str, Any]]:
            for part in parts:
                result = summarize_table(
                    part,
                    models,
                    text_column=text_column,
                    reference_column=reference_column,
                    done=journal,
                    failed=failed,
                    report=lambda count: bar.update(
                        task, completed=tally.rows * len(models) + count
                    ),
                    **settings,
                )
                tally.add(result)
                if journal is not None and journal.earlier_keys:
                    earlier.extend(_replaced(journal, result, text_column, columns_of, settings))
                yield from result.rows

        try:
            if out and journal is not None:
                options.write(out, partial(write_rows, columns=columns, rows=rows(), format=format))
                _keep_earlier(journal, earlier, out, format)
                options.tell(f"Wrote {row_count:,} rows to {out}.")
                if failed and journal:
                    options.tell("Run the same command to ask again, only where the server failed.")
                else:
                    journal.path.unlink()
            else:
                options.print_table(
                    partial(write_text, columns=columns, rows=rows(), format=format)
                )
        except KeyboardInterrupt:
            options.tell("Stopped. " + ("Run the same command to resume." if out else ""))
            raise Exit(130) from None
    tally.tell()


def _load(names: list[str]) -> dict[str, Summarizer]:
    """Load the models, keyed by `model.name`, or all by the strings given if any two share one."""
    loaded = [load(name) for name in names]
    labels = [model.name for model in loaded]
    return dict(zip(labels if len(set(labels)) == len(names) else names, loaded, strict=True))


@contextmanager
def _journal(out: Path, identities: set[str]) -> Iterator[Journal]:
    check_output(out)
    with claimed(out):
        journal = Journal(out, identities)
        if journal:
            options.tell(f"Resuming: {len(journal):,} summaries are done.")
        if journal.earlier_keys:
            options.tell(
                f"Starting again on {len(journal.earlier_keys):,} summaries of the unfinished {out}"
                ": they were made by another model, setting, plugin or release of Summscope."
            )
        yield journal


def _replaced(
    journal: Journal,
    result: Table,
    text_column: str,
    columns_of: dict[str, dict[str, str]],
    settings: dict[str, Any],
) -> Iterator[dict[str, str]]:
    """Yield the summaries from an earlier, unfinished run that differ from those in `result`.

    Each is a dict of its row's `place`, its `model` and the `summary`. `columns_of` names each
    model's columns in `result`, as `added_columns` gives them.
    """
    for place, row in zip(result.places, result.rows, strict=True):
        for label, names in columns_of.items():
            for summary in journal.take_earlier(key_of(label, settings, row.get(text_column))):
                if summary != row.get(names["summary"]):
                    yield {"place": place, "model": label, "summary": summary}


def _keep_earlier(journal: Journal, replaced: list[dict[str, str]], out: Path, format: str) -> None:
    """Save an earlier run's `replaced` summaries in a file beside `out`, if there are any.

    Earlier summaries in the journal that match no row of this run are saved there too.
    """
    others = (summary for key in [*journal.earlier_keys] for summary in journal.take_earlier(key))
    if rows := [*replaced, *({"summary": summary} for summary in others)]:
        path, columns = out.with_stem(f"{out.stem}.earlier"), ["place", "model", "summary"]
        options.write(path, partial(write_rows, columns=columns, rows=rows, format=format))
        options.tell(f"Kept {len(rows):,} earlier summaries that differ in {path}.")


class _Failures(dict[str, list[Any]]):
    """This dict holds the rows that a server failed on, and prints the first failure at once.

    A server that is down would fail each row slowly.
    """

    def __setitem__(self, key: str, entry: list[Any]) -> None:
        if not self:
            options.tell(f"Note: A row has failed, and the others go on. {entry[3]}")
        super().__setitem__(key, entry)


@dataclass
class _Tally:
    """This collects a batch's ROUGE scores, problems and notes, to report them at the end."""

    score_columns: list[str]
    rows: int = 0
    scores: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    problems: list[str] = field(default_factory=list)
    notes: dict[str, None] = field(default_factory=dict)

    def add(self, part: Table) -> None:
        self.rows += len(part.rows)
        for name in self.score_columns:
            self.scores[name] += (row[name] for row in part.rows if name in row)
        self.problems += (f"{part.places[i]}: {part.problems[i]}" for i in sorted(part.problems))
        self.notes |= dict.fromkeys(part.notes)

    def tell(self) -> None:
        for name, scores in self.scores.items():
            if scores:
                options.tell(f"{name}: {fmean(scores):.2f} over {len(scores):,} rows")
        for note in self.notes:
            options.tell(f"Note: {note}")
        for problem in self.problems[:_PROBLEMS_SHOWN]:
            options.tell(f"No summary for {problem}.")
        if len(self.problems) > _PROBLEMS_SHOWN:
            options.tell(f"In all, {len(self.problems):,} rows have none; their notes say why.")
        if len(self.problems) == self.rows:
            raise SummscopeError("No row could be summarized.")
