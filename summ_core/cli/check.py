"""`summscope check`"""

from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, NamedTuple

from typer import Argument, Option

from summ_core.check.accuracy import DEFAULT_CHECKER
from summ_core.check.checker import check as check_summary
from summ_core.check.page import page, paragraph, section
from summ_core.check.result import KINDS, Check
from summ_core.cli import options
from summ_core.cli.summarize import read_input
from summ_core.errors import SummscopeError
from summ_core.evaluation import outputs
from summ_core.evaluation.rows import is_empty
from summ_core.evaluation.support import Verdict, verdict
from summ_core.io.outputs import check_output, claimed
from summ_core.io.tables.reading import is_table, read_table
from summ_core.io.tables.table import Table

Entailment = Annotated[
    bool, Option("--entailment", help="Add an entailment model, from the pretrained extra.")
]
EntailmentModel = Annotated[
    str | None, Option(metavar="MODEL", help="Add this one: a name on the Hub, or a folder.")
]

_ROWS_PRINTED = 5
_ROWS_ON_A_PAGE = 500


class _Row(NamedTuple):
    number: int  # from 1
    place: str
    system: str
    is_empty: bool
    figures: dict[str, float]
    check: Check | None
    problem: str | None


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
    entailment: Entailment = False,
    entailment_model: EntailmentModel = None,
    text_column: options.TextColumn = None,
    sheet: options.Sheet = None,
) -> None:
    """Show where a summary may go wrong, whoever wrote it."""
    model = entailment_model or (DEFAULT_CHECKER if entailment else None)
    if html:
        _check_target(html, file, summary)
    if file and (is_table(file) or summary_column or text_column or sheet):
        if summary:
            raise SummscopeError(f"{file} is a table: name its summaries with --summary-column.")
        rows = _check_table(read_table(file, sheet=sheet), text_column, summary_column, model)
        report, document, text = _report(rows), _page(rows, model), _overview(rows)
    else:
        if not summary:
            raise SummscopeError("Give the summary with --summary FILE.")
        if str(summary) == str(file or "-") == "-":
            raise SummscopeError("The text and the summary cannot both come from standard input.")
        result = check_summary(read_input(file), read_input(summary), model)
        report, document, text = result.to_dict(), result.to_html(), str(result)
    if html:
        with claimed(html):
            options.write(html, lambda out: out.write(document.encode(errors="replace")))
        options.tell(f"Wrote {html}.")
    if as_json:
        options.print_json(report)
    elif not html:
        options.say(text)
        options.tell(Check.caveat(model))


def _check_target(html: Path, *inputs: Path | None) -> None:
    if html.name.startswith("--"):
        raise SummscopeError(f"--html needs the name of a file, not {html}.")
    if any(path and path.resolve() == html.resolve() for path in inputs):
        raise SummscopeError(f"--html would overwrite {html}, which is being checked.")
    check_output(html)


def _check_table(
    table: Table, text_column: str | None, given: list[str] | None, model: str | None
) -> list[_Row]:
    text_column = table.text_column(text_column)
    names: list[str | None] = [*(given or ())] or [None]
    systems = dict.fromkeys(outputs.summary_column(table, name, text_column) for name in names)
    if text_column in systems:
        raise SummscopeError(f"The column {text_column} cannot hold both texts and summaries.")
    texts = [outputs.cell_text(row.get(text_column)) for row in table.rows]
    written = {x: [outputs.cell_text(row.get(x)) for row in table.rows] for x in systems}
    warnings = ((x, outputs.order_note(written[x], texts)) for x in systems)
    for note in (*table.notes, *(f"{system}: {note}" for system, note in warnings if note)):
        options.tell(f"Note: {note}")
    rows = []
    with options.progress_bar() as bar:
        for i in bar.track(range(len(texts)), description="Checking"):
            for system in systems:
                summary, found = written[system][i], Verdict({}, problem=table.problems.get(i))
                if not found.problem:
                    found = verdict(texts[i], summary, model)
                rows.append(_Row(i + 1, table.places[i], system, is_empty(summary), *found))
    problems = [f"{row.place}, {row.system}: {row.problem}" for row in rows if row.problem]
    if len(problems) == len(rows):
        raise SummscopeError(f"No row could be checked; {problems[0]}")
    for problem in problems[:_ROWS_PRINTED]:
        options.tell(f"Not checked: {problem}")
    if problems[_ROWS_PRINTED:]:
        options.tell(f"In all, {len(problems):,} summaries are not checked; --json says why.")
    return rows


def _systems(rows: list[_Row]) -> dict[str, dict[str, Any]]:
    """Each system's mean support, and how many of its summaries are doubtful or have a finding."""
    systems = {}
    for system in dict.fromkeys(row.system for row in rows):
        counted = [row for row in rows if row.system == system and row.figures]
        checks, supports = (
            [x.check for x in counted if x.check],
            [x.figures["support"] for x in counted],
        )
        kinds = Counter(kind for one in checks for kind in {x.kind for x in one.findings})
        systems[system] = {
            "rows": len(counted),
            "empty": sum(row.is_empty for row in counted),
            "checked": len(checks),
            "support": round(fmean(supports), 4) if supports else None,
            "doubtful": sum(bool(row.figures["doubtful"]) for row in counted),
            "findings": {kind: kinds[kind] for kind in KINDS},
        }
    return systems


def _report(rows: list[_Row]) -> dict[str, Any]:
    listed = [
        {"row": row.number, "system": row.system}
        | (row.check.to_dict() if row.check else {"error": row.problem})
        for row in rows
    ]
    return {"systems": _systems(rows), "rows": listed}


def _worst_first(rows: list[_Row]) -> list[tuple[str, Check]]:
    checked = [(f"Row {row.number}, {row.system}", row.check) for row in rows if row.check]
    return sorted(checked, key=lambda pair: pair[1].score)


def _totals(rows: list[_Row]) -> list[str]:
    lines = []
    for name, system in _systems(rows).items():
        if system["rows"]:
            line = "support {support:.2f}; {doubtful:,} of {rows:,} doubtful".format(**system)
            if system["empty"]:
                line += f", counting {system['empty']:,} empty"
            kinds = ", ".join(f"{kind} {n:,}" for kind, n in system["findings"].items() if n)
            lines.append(f"{name}: {line} (findings: {kinds})" if kinds else f"{name}: {line}")
    return lines


def _overview(rows: list[_Row]) -> str:
    doubtful = [f"{title}: {result}" for title, result in _worst_first(rows) if result.doubtful]
    more = len(doubtful[_ROWS_PRINTED:])
    rest = [f"{more:,} more are doubtful; --html OUT or --json shows them."] * bool(more)
    return "\n\n".join(["\n".join(_totals(rows)), *doubtful[:_ROWS_PRINTED], *rest])


def _page(rows: list[_Row], model: str | None) -> str:
    ranked = _worst_first(rows)
    shown = ranked[:_ROWS_ON_A_PAGE]
    order = (
        f"The worst {len(shown):,} of {len(ranked):,}." if ranked[len(shown) :] else "Worst first."
    )
    sections = (section(result.to_dict(), result.text, title) for title, result in shown)
    return page([*map(paragraph, [*_totals(rows), order]), *sections], Check.caveat(model))
