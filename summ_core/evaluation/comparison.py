"""Several systems' summaries of one table's texts, side by side."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from os import PathLike
from statistics import fmean
from typing import Any, NamedTuple

from summ_core.check.checker import CannotCheck, check
from summ_core.check.result import KINDS, Check
from summ_core.errors import SummscopeError
from summ_core.evaluation.metrics import named_metric
from summ_core.evaluation.outputs import cell_text, order_note, summary_column
from summ_core.io.tables.table import Table, references_in
from summ_core.metrics.interface import Metric, score_metrics
from summ_core.metrics.rouge import ROUGES, rouge
from summ_core.metrics.statistics import describe
from summ_core.text.document import read_document

_PARTS = 10
_FEWEST_PAIRS = 2


class Scored(NamedTuple):
    """One system's summary of one row."""

    summary: str
    figures: dict[str, float]  # in percent but for `words`, and `support`, which is from 0 to 1
    check: Check | None = None
    problem: str | None = None  # why there is no check
    tenths: tuple[float, ...] = ()  # of what it shares with the text, the percentage in each tenth
    note: str | None = None  # why a figure is absent, or may mislead


class Comparison:
    """Checks and scores each of the `systems`: columns of summaries, or names mapped to columns.

    ROUGE and the `metrics` ("bleu", "bertscore") need a `reference_column`. `model` is as for
    `check`. `report` hears how many summaries are ready. Those in `done` are not scored again, and
    each new one is added to it.

    >>> row = {"text": "The mayor did not resign.", "ours": "The mayor did resign."}
    >>> Comparison(Table("news", list(row), [row]), ["ours"]).totals["ours"]["finding_negation"]
    100.0
    """

    texts: list[str]
    references: list[tuple[str, ...]]
    rows: dict[str, list[Scored]]  # by system, in the table's order
    totals: dict[str, dict[str, float]]  # by system, with the number of `rows` that count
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
        model: str | PathLike[str] | bool | None = None,
        done: MutableMapping[Any, Scored] | None = None,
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
        self.rows = {system: [] for system in columns}
        done = {} if done is None else done
        for index, row in enumerate(table.rows):
            for system, column in columns.items():
                example = cell_text(row.get(column)), self.texts[index], self.references[index]
                key = (*example, tuple(metrics), model)
                if problem := table.problems.get(index):
                    why = f"At {table.places[index]}: {problem}."
                    self.rows[system].append(Scored(example[0], {}, problem=why))
                    continue
                if key not in done:
                    done[key] = _score(*example, asked, model)
                self.rows[system].append(done[key])
            report((index + 1) * len(columns))
        self._pools = {name: pool for name, _, pool in asked if pool}
        self.totals = {system: self._totals(system) for system in columns}
        self.tenths = {
            system: list(map(fmean, zip(*(x.tenths for x in rows if x.tenths), strict=True)))
            for system, rows in self.rows.items()
        }
        self.notes = self._notes()

    def worst_first(self) -> list[tuple[int, str]]:
        """The row's index and the system, for each summary that was checked."""
        supports = [
            (scored.check.score, index, system)
            for system, rows in self.rows.items()
            for index, scored in enumerate(rows)
            if scored.check
        ]
        return [(index, system) for _, index, system in sorted(supports)]

    def test(self, system: str, baseline: str) -> dict[str, dict[str, float]]:
        """A paired bootstrap test of each figure, on the `rows` where both systems have it.

        A test needs a score for each row, so BLEU's is on `sentence_bleu`.
        """
        from summ_core.metrics.bootstrap import paired_difference  # late: numpy is slow to load

        first, second, tests = self._counted(system), self._counted(baseline), {}
        for name in self.totals[system]:
            pairs = [
                (figures[name], second[index][name])
                for index, figures in first.items()
                if name in figures and name in second.get(index, ())
            ]
            if len(pairs) >= _FEWEST_PAIRS:
                values, others = zip(*pairs, strict=True)
                tests["sentence_" * (name in self._pools) + name] = {
                    "rows": len(pairs),
                    "system": fmean(values),
                    "baseline": fmean(others),
                    **paired_difference(values, others)._asdict(),
                }
        return tests

    def __repr__(self) -> str:
        return f"<Comparison of {', '.join(self.rows)} on {len(self.texts):,} rows>"

    def _counted(self, system: str) -> dict[int, dict[str, float]]:
        """The figures of the checked rows; with none, as in a table in French, of all."""
        if system not in self.rows:
            raise SummscopeError(f"There is no system {system!r}, only {', '.join(self.rows)}.")
        rows = list(enumerate(self.rows[system]))
        checked = {index: scored.figures for index, scored in rows if scored.check}
        return checked or {index: scored.figures for index, scored in rows if scored.figures}

    def _totals(self, system: str) -> dict[str, float]:
        counted = self._counted(system)
        totals: dict[str, float] = {"rows": len(counted)}
        for name in dict.fromkeys(name for figures in counted.values() for name in figures):
            indices = [index for index, figures in counted.items() if name in figures]
            if pool := self._pools.get(name):
                summaries = [self.rows[system][index].summary for index in indices]
                totals[name] = pool(summaries, [self.references[index] for index in indices])
            else:
                totals[name] = fmean(counted[index][name] for index in indices)
        return totals

    def _notes(self) -> list[str]:
        notes = []
        if any(self.references) and (lacking := self.references.count(())):
            notes.append(f"ROUGE leaves out the rows with no reference, {lacking:,} in all.")
        for system, rows in self.rows.items():
            if astray := order_note([scored.summary for scored in rows], self.texts):
                notes.append(f"{system}: {astray}")
            notes += filter(None, (rows[index].note for index in self._counted(system)))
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
    try:
        result = check(text, summary, model)
    except CannotCheck as error:
        scored = Scored(summary, {}, problem=str(error))
    else:
        scored = Scored(summary, _check_figures(result), result, tenths=_tenths(result))
    if not (summary.strip() and text.strip()):
        return scored
    overlap, note = _rouge_figures(summary, references)
    figures = scored.figures | overlap
    figures |= _statistics(summary, text) if scored.check else {"words": len(summary.split())}
    try:
        figures |= score_metrics(summary, text, references, metrics if overlap else ())
    except SummscopeError as error:
        if scored.check and overlap:
            raise
        note = note or str(error)  # a user's metric may need the reference that this row lacks
    return scored._replace(figures=figures, note=note)


def _rouge_figures(summary: str, references: Sequence[str]) -> tuple[dict[str, float], str | None]:
    if not references:
        return {}, None
    try:
        scores = rouge(summary, references)
    except SummscopeError as error:
        return {}, str(error)
    return {name: getattr(scores, name).f1 for name in ROUGES}, scores.note


def _check_figures(result: Check) -> dict[str, float]:
    kinds = {finding.kind for finding in result.findings}
    return {
        "support": result.score,
        "doubtful": 100 * result.doubtful,
        **{f"finding_{kind}": 100 * (kind in kinds) for kind in KINDS},
    }


def _statistics(summary: str, text: str) -> dict[str, float]:
    statistics = describe([summary], summary, read_document(text)).statistics
    return {
        "words": statistics.words,
        "copy_rate": 100 * statistics.copy_rate,
        **{f"novel_{n}grams": 100 * x for n, x in enumerate(statistics.novel_ngrams, start=1)},
    }


def _tenths(result: Check) -> tuple[float, ...]:
    """By characters, of the runs of words that the check aligned."""
    spans = [source for sentence in result.sentences for _, source in sentence.matches]
    size, total = len(result.text) / _PARTS, sum(end - start for start, end in spans)
    within = (
        sum(max(0, min(end, size * (part + 1)) - max(start, size * part)) for start, end in spans)
        for part in range(_PARTS)
    )
    return tuple(100 * characters / total for characters in within) if total else ()
