"""`summscope check` on a table."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from statistics import fmean
from typing import Any

from summ_core.check.checker import CannotCheck, omissions
from summ_core.check.result import KINDS, Check, Omissions
from summ_core.cli import options
from summ_core.cli.verdicts import table_judge
from summ_core.errors import SummscopeError
from summ_core.evaluation import outputs
from summ_core.evaluation.rows import is_empty
from summ_core.evaluation.support import Checked, each_row, not_averaged, rank
from summ_core.io.tables.table import Table
from summ_core.render.check_page import page, paragraph, section

_ROWS_PRINTED = 5
_ROWS_ON_A_PAGE = 500


class CheckedTable:
    def __init__(self, table: Table, text_column: str | None, given: list[str] | None) -> None:
        text_column = table.text_column(text_column)
        names: list[str | None] = [*(given or ())] or [None]
        systems = [outputs.summary_column(table, name, text_column) for name in names]
        if text_column in systems:
            raise SummscopeError(f"The column {text_column} cannot hold both texts and summaries.")
        self._table = table
        self._texts = [outputs.cell_text(row.get(text_column)) for row in table.rows]
        self._written = {x: [outputs.cell_text(row.get(x)) for row in table.rows] for x in systems}
        self._rows = {
            index: [Checked({}, problem=problem)] * len(self._written)
            for index, problem in table.problems.items()
        }
        self._omissions: dict[tuple[int, str], Omissions] = {}
        self.model: str | None = None
        self.was_stopped = False
        warnings = ((x, outputs.order_note(y, self._texts)) for x, y in self._written.items())
        for note in (*table.notes, *(f"{system}: {note}" for system, note in warnings if note)):
            options.tell(f"Note: {note}")

    def check(self, checker: str | None, no_verdict: bool) -> None:
        """Check each row's summaries by rules, then with the checker model unless `no_verdict`.

        The rules go over all rows first, so that Ctrl-C during the slow pass leaves a whole report.
        """
        texts, systems = self._texts, list(self._written.values())
        rows = [index for index in range(len(texts)) if index not in self._rows]
        with options.progress_bar() as bar:
            found = each_row(texts, systems, False, rows)
            for index, row in bar.track(found, len(rows), description="Checking"):
                self._rows[index] = row
                for name, written in self._written.items():
                    with suppress(CannotCheck):
                        self._omissions[index, name] = omissions(texts[index], written[index])
        self._tell_problems()
        rows = [i for i in rows if not_averaged([one.check for one in self._rows[i]])]
        pairs = ((texts[index], system[index]) for index in rows for system in systems)
        if no_verdict or not rows or not (judge := table_judge(checker, pairs)):
            return
        self.model = judge.name
        try:
            with options.progress_bar() as bar:
                found = each_row(texts, systems, judge, rows)
                self._rows.update(bar.track(found, len(rows), description="Verdicts"))
        except KeyboardInterrupt:
            self.was_stopped = True
            options.tell("Stopped. The same command goes on from here.")

    def to_dict(self) -> dict[str, Any]:
        listed = [
            {"row": index + 1, "system": system}
            | (one.check.to_dict() if one.check else {"error": one.problem})
            for index, system, one in self._listed()
        ]
        return {"systems": {name: self._system(name) for name in self._written}, "rows": listed}

    def to_html(self) -> str:
        ranked = self._worst_first()
        shown, order = ranked[:_ROWS_ON_A_PAGE], "Worst first."
        if len(shown) < len(ranked):
            order = f"The worst {len(shown):,} of {len(ranked):,}."
        sections = (section(result.to_dict(), result.text, title) for title, result in shown)
        paragraphs = map(paragraph, [*self._totals(), order])
        return page([*paragraphs, *sections], Check.caveat(self.model))

    def __str__(self) -> str:
        marked = [f"{title}:\n{result}" for title, result in self._worst_first() if result.findings]
        parts = ["\n".join(self._totals()), *marked[:_ROWS_PRINTED]]
        if more := len(marked[_ROWS_PRINTED:]):
            parts.append(f"{more:,} more have findings; --html OUT or --json shows them.")
        return "\n\n".join(parts)

    def _listed(self) -> list[tuple[int, str, Checked]]:
        listed = []
        for index, row in sorted(self._rows.items()):
            for system, one in zip(self._written, row, strict=True):
                lacked = self._omissions.get((index, system))
                check = one.check and replace(one.check, omissions=lacked)
                listed.append((index, system, one._replace(check=check)))
        return listed

    def _tell_problems(self) -> None:
        listed, places = self._listed(), self._table.places
        problems = [f"{places[i]}, {system}: {x.problem}" for i, system, x in listed if x.problem]
        if len(problems) == len(listed):
            raise SummscopeError(f"No row could be checked; {problems[0]}")
        for problem in problems[:_ROWS_PRINTED]:
            options.tell(f"Not checked: {problem}")
        if problems[_ROWS_PRINTED:]:
            options.tell(f"In all, {len(problems):,} summaries are not checked; --json says why.")

    def _system(self, name: str) -> dict[str, Any]:
        """Return the totals for the summary column `name`: mean scores, and counts of problems."""
        counted = {i: one for i, system, one in self._listed() if system == name and one.figures}
        checks = [one.check for one in counted.values() if one.check]
        kinds = Counter(kind for one in checks for kind in {x.kind for x in one.findings})
        # A summary with no word leaves out everything.
        shares = [x.omissions.completeness for x in checks if x.omissions]
        shares += [0.0] * (len(counted) - len(checks))
        support = doubtful = None
        if counted and not not_averaged(checks):
            support = round(fmean(one.figures["support"] for one in counted.values()), 4)
            doubtful = sum(1 for one in counted.values() if one.figures["doubtful"])
        return {
            "rows": len(counted),
            "empty": sum(is_empty(self._written[name][index]) for index in counted),
            "checked": len(checks),
            "without_verdict": sum(not one.has_verdict for one in checks),
            "support": support,
            "doubtful": doubtful,
            "completeness": round(fmean(shares), 4) if shares else None,
            "findings": {kind: kinds[kind] for kind in KINDS},
        }

    def _worst_first(self) -> list[tuple[str, Check]]:
        checks = [(f"Row {i + 1}, {system}", x.check) for i, system, x in self._listed() if x.check]
        return sorted(checks, key=lambda pair: rank(pair[1]))

    def _totals(self) -> list[str]:
        lines = []
        for name in self._written:
            system = self._system(name)
            if not system["rows"]:
                continue
            if system["without_verdict"]:
                line = "no verdict on {without_verdict:,} of {rows:,}".format(**system)
            else:
                line = "support {support:.2f}; {doubtful:,} of {rows:,} doubtful".format(**system)
                if system["empty"]:
                    line += f", counting {system['empty']:,} empty"
            if system["completeness"] is not None:
                line += f"; completeness {system['completeness']:.2f}"
            kinds = ", ".join(f"{kind} {n:,}" for kind, n in system["findings"].items() if n)
            lines.append(f"{name}: {line} (findings: {kinds})" if kinds else f"{name}: {line}")
        return lines
