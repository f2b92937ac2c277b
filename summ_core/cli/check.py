"""`summscope check`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from summ_core.check.checker import Model, check_in_steps, omissions
from summ_core.check.result import Check
from summ_core.cli import options
from summ_core.cli.check_table import CheckedTable
from summ_core.cli.summarize import read_input
from summ_core.cli.verdicts import STOPPED, Checker
from summ_core.errors import SummscopeError
from summ_core.io.outputs import check_output, claimed
from summ_core.io.tables.table_formats import is_table, read_table


def check(
    file: Annotated[
        Path | None, Argument(help="A document, or a table; by default, standard input.")
    ] = None,
    summary: Annotated[
        Path | None, Option(metavar="FILE", help="The document's summary; - is standard input.")
    ] = None,
    summary_column: Annotated[
        list[str] | None, Option(help="A table's column of summaries; repeatable.")
    ] = None,
    as_json: options.Json = False,
    html: Annotated[Path | None, Option(metavar="OUT", help="Write an offline page.")] = None,
    no_verdict: Annotated[
        bool, Option("--no-verdict", help="Ask no model: give only evidence and exact findings.")
    ] = False,
    checker: Checker = None,
    text_column: options.TextColumn = None,
    sheet: options.Sheet = None,
) -> None:
    """Show where a summary may go wrong and what it leaves out, whoever wrote it."""
    if no_verdict and checker:
        raise SummscopeError("--no-verdict asks no model, so it takes no checker.")
    if html:
        _check_target(html, file, summary)
    prints = not (as_json or html)
    result: Check | CheckedTable
    if file and (is_table(file) or summary_column or text_column or sheet):
        if summary:
            raise SummscopeError(f"{file} is a table: name its summaries with --summary-column.")
        result = CheckedTable(read_table(file, sheet=sheet), text_column, summary_column)
        result.check(checker, no_verdict)
        if prints:
            options.say(str(result))
    else:
        if not summary:
            raise SummscopeError("Give the summary with --summary FILE.")
        if str(summary) == str(file or "-") == "-":
            raise SummscopeError("The text and the summary cannot both come from standard input.")
        model = False if no_verdict else checker
        result = _check_one(read_input(file), read_input(summary), model, prints)
    if html:
        document = result.to_html().encode(errors="replace")
        with claimed(html):
            options.write(html, lambda out: out.write(document))
        options.tell(f"Wrote {html}.")
    if as_json:
        options.print_json(result.to_dict())
    if prints and result.model:
        options.tell(Check.caveat(result.model))
    if isinstance(result, CheckedTable) and result.was_stopped:
        raise Exit(STOPPED)


def _check_target(html: Path, *inputs: Path | None) -> None:
    if html.name.startswith("--"):
        raise SummscopeError(f"--html needs the name of a file, not {html}.")
    if any(path and path.resolve() == html.resolve() for path in inputs):
        raise SummscopeError(f"--html would overwrite {html}, which is being checked.")
    check_output(html)


def _check_one(text: str, summary: str, model: Model, prints: bool) -> Check:
    """Check one summary against `text`, find its omissions, and return the result.

    With `prints`, each sentence is printed as soon as its verdict has come.
    """
    printed = 0
    for result in check_in_steps(text, summary, model):
        if prints:
            for sentence in result.sentences[printed:]:
                if sentence.support is None and not result.note:
                    break
                options.say(sentence.describe(text) + "\n")
                printed += 1
    if prints:
        options.say(result.conclusion())
    elif result.note:
        options.tell(f"Note: {result.note}")
    try:
        result = replace(result, omissions=omissions(text, summary))
    except SummscopeError as error:
        options.tell(f"Note: What it leaves out is not shown. {error}")
    if prints and result.omissions:
        options.say(str(result.omissions))
    return result
