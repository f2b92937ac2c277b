"""Several systems' summaries of one table's texts, side by side."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from itertools import chain
from os import PathLike
from statistics import fmean
from typing import Any, NamedTuple

from summ_core.check.checker import checker_name
from summ_core.check.result import Check
from summ_core.errors import SummscopeError
from summ_core.evaluation import rows as counting
from summ_core.evaluation.metrics import named_metric
from summ_core.evaluation.outputs import cell_text, order_note, summary_column
from summ_core.evaluation.support import by_text, checked, not_averaged, rank, with_figures
from summ_core.io.tables.table import Table, references_in
from summ_core.metrics.interface import Metric
from summ_core.metrics.rouge import ROUGES

_SHOWN = (*ROUGES, "words", "copy_rate", "novel_1grams", "novel_2grams", "novel_3grams")
_PARTS = 10
_FEWEST_PAIRS = 2
_MOST_NOTES = 3  # of one system's rows, since a metric's error may differ in each


class Scored(NamedTuple):
    """This holds one system's summary of one table row, with its scores and its support check."""

    summary: str
    figures: dict[str, float]  # in percent but for `words`, and `support`, which is from 0 to 1
    check: Check | None = None
    problem: str | None = None  # why there is no check
    tenths: tuple[float, ...] = ()  # of what it shares with the text, the percentage in each tenth
    note: str | None = None  # why a figure is absent, or may mislead

    @property
    def lacks_verdict(self) -> bool:
        return self.check is not None and not self.check.has_verdict


class Comparison:
    """A comparison checks and scores `systems`: columns of summaries, or names mapped to columns.

    ROUGE and the `metrics` ("bleu", "bertscore") need a `reference_column`. Verdicts take time, so
    they are asked for, with `model=True` or a checker's name. A system has a total of `support` and
    of `doubtful` only once none of its summaries lacks a verdict. The metric "completeness" needs
    neither a reference nor a verdict.

    `report` is called with the number of summaries scored so far, and may raise to stop. `done` is
    a cache of scored summaries, which is read and added to. With no `model`, any of the default
    checker's verdicts in `done` are shown, and so are those that `verdicts(text, summary)` returns.

    >>> row = {"text": "The ferry carried 40 cars.", "ours": "It carried 90 cars."}
    >>> Comparison(Table("news", list(row), [row]), ["ours"]).totals["ours"]["finding_number"]
    100.0
    """

    texts: list[str]
    references: list[tuple[str, ...]]
    rows: dict[str, list[Scored]]  # by system, in the table's order
    totals: dict[str, dict[str, float]]  # by system, with the numbers of `rows` and of `empty`
    tenths: dict[str, list[float]]  # by system, the mean of its summaries' tenths
    notes: list[str]

    def __init__(
        self,
        table: Table,
        systems: Sequence[str] | Mapping[str, str],
        *,
        text_column: str | None = None,
        reference_column: str | None = None,
        metrics: Sequence[str] = (),
        model: str | PathLike[str] | bool | None = False,
        done: MutableMapping[Any, Scored] | None = None,
        verdicts: Callable[[str, str], Check | None] = lambda text, summary: None,
        report: Callable[[int], None] = lambda count: None,
    ) -> None:
        text_column = table.text_column(text_column)
        reference_column = reference_column and table.reference_column(
            reference_column, text_column=text_column
        )
        columns, asked = _columns(table, systems, text_column), list(map(named_metric, metrics))
        cells = (row.get(reference_column) if reference_column else None for row in table.rows)
        self.references = [tuple(filter(str.strip, references_in(cell))) for cell in cells]
        self.texts = [cell_text(row.get(text_column)) for row in table.rows]
        done = {} if done is None else done
        scored: dict[tuple[str, int], Scored] = {}
        for index in chain.from_iterable(by_text(self.texts)):
            for system, column in columns.items():
                summary = cell_text(table.rows[index].get(column))
                example = summary, self.texts[index], self.references[index]
                key = (*example, tuple(metrics), checker_name(model))
                if problem := table.problems.get(index):
                    why = f"At {table.places[index]}: {problem}."
                    scored[system, index] = Scored(summary, {}, problem=why)
                    continue
                if key not in done or (model is not False and done[key].lacks_verdict):
                    done[key] = _score(*example, asked, model)
                if done[key].lacks_verdict:
                    done[key] = _with_verdict(done[key], verdicts(self.texts[index], summary))
                scored[system, index] = done[key]
            report(len(scored))
        self.rows = {x: [scored[x, index] for index in range(len(table.rows))] for x in columns}
        self._is_asked = model is not False
        self._asked = asked
        self.totals = {system: self._totals(system) for system in columns}
        self.tenths = {
            system: list(map(fmean, zip(*(x.tenths for x in rows if x.tenths), strict=True)))
            for system, rows in self.rows.items()
        }
        self.notes = self._notes()

    def worst_first(self) -> list[tuple[int, str]]:
        """List the checked summaries as (row index, system), the least supported first."""
        ranks = [
            (rank(scored.check), index, system)
            for system, rows in self.rows.items()
            for index, scored in enumerate(rows)
            if scored.check
        ]
        return [(index, system) for _, index, system in sorted(ranks)]

    def test(self, system: str, baseline: str) -> dict[str, dict[str, float]]:
        """Compare `system` with `baseline` on each figure, by a paired permutation test.

        Each figure's name maps to the number of `rows`, the means of `system` and `baseline`, and
        their difference: its `mean`, its interval from `low` to `high`, and its `p_value`.

        A figure is tested on the rows where both systems have it. A test needs a score for each
        row, so BLEU's is on `sentence_bleu`. Under six rows, no difference can be ruled out, and
        `low` and `high` are infinite.
        """
        from summ_core.metrics.intervals import paired_difference  # late: numpy is slow to load

        first, second, tests = self._figures(system), self._figures(baseline), {}
        pooled = {metric.name for metric in self._asked if metric.pool}
        for name in self.totals[system]:
            pairs = counting.pairs(first, second, name)
            if len(pairs) >= _FEWEST_PAIRS:
                values, others = zip(*pairs, strict=True)
                tests[f"sentence_{name}" if name in pooled else name] = {
                    "rows": len(pairs),
                    "system": fmean(values),
                    "baseline": fmean(others),
                    **paired_difference(values, others)._asdict(),
                }
        return tests

    def __repr__(self) -> str:
        return f"<Comparison of {', '.join(self.rows)} on {len(self.texts):,} rows>"

    def _figures(self, system: str) -> list[dict[str, float]]:
        if system not in self.rows:
            raise SummscopeError(f"There is no system {system!r}, only {', '.join(self.rows)}.")
        rows = self.rows[system]
        unfit = not_averaged([scored.check for scored in rows])
        return [{k: v for k, v in scored.figures.items() if k not in unfit} for scored in rows]

    def _totals(self, system: str) -> dict[str, float]:
        rows, summaries = self._figures(system), [scored.summary for scored in self.rows[system]]
        counted = [scored.summary for scored in self.rows[system] if scored.figures]
        return {
            "rows": len(counted),
            "empty": sum(map(counting.is_empty, counted)),
            **counting.totals(rows),
            **counting.pooled(rows, summaries, self.references, self._asked),
        }

    def _notes(self) -> list[str]:
        notes = []
        if any(self.references) and (lacking := self.references.count(())):
            notes.append(counting.unreferenced_note(lacking))
        for system, rows in self.rows.items():
            if empty := self.totals[system]["empty"]:
                notes.append(f"{system}: {counting.empty_note(int(empty))}")
            if unchecked := sum(not (x.check or "support" in x.figures) for x in rows):
                notes.append(counting.unchecked_note(unchecked))
            if self._is_asked:
                notes += [
                    x.check.note for x in rows if x.lacks_verdict and x.check and x.check.note
                ]
            if astray := order_note([scored.summary for scored in rows], self.texts):
                notes.append(f"{system}: {astray}")
            notes += list(dict.fromkeys(scored.note for scored in rows if scored.note))[
                :_MOST_NOTES
            ]
        return list(dict.fromkeys(notes))


def _columns(
    table: Table, systems: Sequence[str] | Mapping[str, str], text_column: str
) -> dict[str, str]:
    names = [systems] if isinstance(systems, str) else systems
    given = names if isinstance(names, Mapping) else {name: name for name in names}
    columns = {name: summary_column(table, column, text_column) for name, column in given.items()}
    if text_column in columns.values():
        raise SummscopeError(f"The column {text_column} cannot hold both texts and summaries.")
    return columns


def _score(
    summary: str,
    text: str,
    references: Sequence[str],
    metrics: Sequence[Metric],
    model: str | PathLike[str] | bool | None,
) -> Scored:
    figures, check, problem = checked(text, summary, model)
    overlap, note = counting.overlap(summary, references)
    further, failure = counting.further_figures(
        summary, text, references if overlap else (), metrics
    )
    usual = overlap | counting.description(summary, text)
    figures = figures | {name: usual[name] for name in _SHOWN if name in usual} | further
    return Scored(
        summary, figures, check, problem, _tenths(check) if check else (), note or failure
    )


def _with_verdict(scored: Scored, check: Check | None) -> Scored:
    if not (check and check.has_verdict):
        return scored
    return scored._replace(figures=scored.figures | with_figures(check).figures, check=check)


def _tenths(result: Check) -> tuple[float, ...]:
    """Return what percentage of the summary's matched wording lies in each tenth of the text.

    Wording is counted in characters. If the summary shares none with the text, the result is empty.
    """
    spans = [source for sentence in result.sentences for _, source in sentence.matches]
    size, total = len(result.text) / _PARTS, sum(end - start for start, end in spans)
    within = (
        sum(max(0, min(end, size * (part + 1)) - max(start, size * part)) for start, end in spans)
        for part in range(_PARTS)
    )
    return tuple(100 * characters / total for characters in within) if total else ()
