"""`summscope summarize` on a folder or a table."""

import json
import sys
from collections import UserDict
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import Any

from typer import Exit

from summ_core.api.batch import summarize_table
from summ_core.api.catalogue import fingerprint_of, load, task_of
from summ_core.cli import options
from summ_core.errors import SummscopeError
from summ_core.io.files import write_whole
from summ_core.io.tables.table import Table
from summ_core.io.tables.writing import check_format, write_table
from summ_core.metrics.rouge import ROUGES

_PROBLEMS_SHOWN = 10


def summarize_rows(
    table: Table,
    names: list[str],
    out: Path | None,
    as_json: bool,
    settings: dict[str, Any],
    text_column: str | None,
    reference_column: str | None,
) -> None:
    format = out.suffix[1:].lower() if out else "jsonl" if as_json else "csv"
    check_format(format)
    text_column = table.text_column(text_column)
    reference_column = table.reference_column(reference_column, task_of(names[0]), text_column)
    loaded = [load(name) for name in names]
    own_names = [model.name for model in loaded]
    models = dict(
        zip(own_names if len(set(own_names)) == len(names) else names, loaded, strict=True)
    )
    journal = Journal(out, list(map(fingerprint_of, names))) if out else None
    if journal:
        options.tell(f"Resuming: {len(journal):,} summaries are done.")
    with options.progress_bar() as bar:
        task = bar.add_task("Summarizing", total=len(table.rows) * len(models))
        try:
            result = summarize_table(
                table,
                models,
                text_column=text_column,
                reference_column=reference_column,
                done=journal,
                report=lambda count: bar.update(task, completed=count),
                **settings,
            )
        except KeyboardInterrupt:
            options.tell("Stopped. " + ("Run the same command to resume." if out else ""))
            raise Exit(130) from None
    data = write_table(result, format)
    if out and journal is not None:
        write_whole(out, data)
        journal.path.unlink()
        options.tell(f"Wrote {len(result.rows):,} rows to {out}.")
    else:
        sys.stdout.buffer.write(data.removeprefix(b"\xef\xbb\xbf"))
        sys.stdout.flush()
    _tell_of(result, result.columns[len(table.columns) :])


def _tell_of(result: Table, added: list[str]) -> None:
    for name in (name for name in added if any(f" {each}" in name for each in ROUGES)):
        if scores := [row[name] for row in result.rows if name in row]:
            options.tell(f"{name}: {fmean(scores):.2f} over {len(scores):,} rows")
    for index in sorted(result.problems)[:_PROBLEMS_SHOWN]:
        options.tell(f"No summary for {result.places[index]}: {result.problems[index]}.")
    if len(result.problems) > _PROBLEMS_SHOWN:
        options.tell(f"In all, {len(result.problems):,} rows have none; their notes say why.")
    if len(result.problems) == len(result.rows):
        raise SummscopeError("No row could be summarized.")


class Journal(UserDict[str, list[Any]]):
    """The summaries made so far, kept beside the output until that is written.

    Its first line names its version and the models' weights, so that no other's are taken up.
    """

    def __init__(self, out: Path, models: list[str]) -> None:
        super().__init__()
        self.path = out.with_name(f".{out.name}.unfinished")
        heading = json.dumps({"format_version": 1, "models": models})
        with suppress(OSError, ValueError):  # a kill may have cut the last line short
            first, *lines = self.path.read_text(encoding="ascii").split("\n")
            for line in lines if first == heading else ():
                self.data |= json.loads(line)
        write_whole(self.path, f"{heading}\n{json.dumps(self.data)}\n".encode())

    def update(self, new: Any = (), /, **_: Any) -> None:
        self.data |= new
        try:
            with self.path.open("a", encoding="ascii") as file:
                file.write(json.dumps(new) + "\n")
        except OSError as error:
            raise SummscopeError(f"Cannot write {self.path}: {error.strerror}.") from None
