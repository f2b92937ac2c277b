"""`summscope summarize`"""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from summ_core import limits
from summ_core.api.catalogue import load
from summ_core.checkpoint.finding import DEFAULT_MODEL
from summ_core.cli import options
from summ_core.cli.batch import summarize_rows
from summ_core.cli.search_options import with_search_options
from summ_core.errors import SummscopeError
from summ_core.io.documents.file_types import read_file_with_notes
from summ_core.io.files import read_within
from summ_core.io.tables.table_formats import is_table
from summ_core.summary.result import Summary


@with_search_options
def summarize(
    file: Annotated[
        Path | None,
        Argument(help="A document, a folder of them, or a table; by default, standard input."),
    ] = None,
    model: Annotated[
        list[str] | None,
        Option(
            "--model",
            "-m",
            help="article (the default), headline, lead-3, another name, a folder or "
            "openai:NAME; repeatable.",
        ),
    ] = None,
    as_json: options.Json = False,
    by_section: Annotated[
        bool, Option("--by-section", help="Summarize all of a long text, a section at a time.")
    ] = False,
    out: Annotated[
        Path | None,
        Option(help="For a folder or a table: a .csv, .tsv, .xlsx or .jsonl file to write."),
    ] = None,
    text_column: options.TextColumn = None,
    reference_column: options.ReferenceColumn = None,
    sheet: options.Sheet = None,
    *,
    settings: dict[str, Any],
) -> None:
    """Summarize a document, or many. With --out, the same command resumes after a kill."""
    names, settings = (
        list(dict.fromkeys(model or [DEFAULT_MODEL])),
        settings | {"by_section": by_section},
    )
    if file and (is_table(file) or text_column or sheet):
        if out and out.resolve() == file.resolve():
            raise SummscopeError(f"--out would overwrite {file}.")
        columns = {"text_column": text_column, "reference_column": reference_column}
        summarize_rows(file, names, out, as_json, settings, sheet=sheet, **columns)
        return
    if out or reference_column:
        raise SummscopeError(
            "--out is for a folder or a table; for a table in a text file, give --text-column."
        )
    text = read_input(file)
    summaries = []
    for loaded in [load(name) for name in names]:  # a wrong name stops it before any is paid for
        with options.streamed(loaded) as streaming:
            summaries.append(streaming.summarize(text, **settings))
    if as_json:
        results = [summary.to_dict() for summary in summaries]
        options.print_json(results if results[1:] else results[0])
        return
    for summary in summaries:
        _print(summary, is_named=len(summaries) > 1)


def _print(summary: Summary, is_named: bool) -> None:
    if is_named:
        print(f"[{summary.model}]")
    if len(summary.candidates) > 1:
        for candidate in summary.candidates:
            print(f"{candidate.score:.3f}\t{candidate.text}", flush=True)
    else:
        print(summary.text, flush=True)
    for note in summary.notes:
        options.tell(f"Note: {note}")
    if summary.leaves_sections:
        options.tell("Note: --by-section summarizes all of it.")


def read_input(file: Path | None) -> str:
    if file is not None and str(file) != "-":
        if is_table(file):
            raise SummscopeError(
                f"{file} is a table or a folder, and this takes one document; "
                "summscope summarize takes many."
            )
        text, notes = read_file_with_notes(file)
    else:
        if sys.stdin.isatty():
            options.tell("Paste the text, then press Ctrl-D (Ctrl-Z and Enter on Windows).")
        name = "standard input"
        data = read_within(sys.stdin.buffer, name, limits.DOCUMENT_BYTES)
        text, notes = read_file_with_notes(data, name)
    for note in notes:
        options.tell(f"Note: {note}")
    return text
