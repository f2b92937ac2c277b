"""The user's table with its scores, and with every label that they gave to its texts."""

from collections import defaultdict
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from app.batch.labels import LABELS, Label, Labels, digest, given, label_key
from app.batch.report import TITLES, Report, titled
from summ_core import Table


def scored_table(report: Report, labels: Labels) -> Table:
    """Return the table with columns for scores and labels added.

    A system that is no longer chosen has no scores, but keeps its labels.
    """
    source, systems = report.table, {column: name for name, column in report.columns.items()}
    table = replace(source, columns=[*source.columns], rows=list(map(dict, source.rows)))
    keys = _keys_by_column(report)
    for column in [*systems, *(column for column in keys if column not in systems)]:
        if column in systems:
            for part, cells in _scores(report, systems[column]).items():
                _add(table, f"{systems[column]} {part}", cells)
        if column in systems or any(key in labels for key in keys[column]):
            verdicts = [report.cell_label(labels, i, column, x) for i, x in enumerate(keys[column])]
            _add_labels(table, column, verdicts)
    for model, rows in _absent_summaries(report, labels, keys).items():
        for found in zip_longest(*rows):
            column = _add(table, f"{model} labelled summary", [x and x.summary for x in found])
            _add_labels(table, column, [x and x.verdict for x in found])
    return table


def labels_left_out(report: Report, labels: Labels) -> int:
    """Count the visitor's labels that belong to other tables, and that a download would lack."""
    in_cells = {key for keys in _keys_by_column(report).values() for key in keys}
    texts = set(map(digest, report.comparison.texts))
    return sum(
        key not in in_cells and not (label.model and key.partition("-")[0] in texts)
        for key, label in given(labels).items()
    )


def _keys_by_column(report: Report) -> dict[str, list[str]]:
    texts, keys = report.comparison.texts, {}
    for column in (x for x in report.table.columns if x != report.request.text_column):
        cells = [_summary_in(row.get(column)) for row in report.table.rows]
        pairs = zip(texts, cells, strict=True)
        keys[column] = [label_key(text, cell) if cell else "" for text, cell in pairs]
    for system, column in report.columns.items():
        keys[column] = [report.label_key(index, system) for index in range(len(texts))]
    return keys


def _summary_in(cell: Any) -> str:
    """Read a cell as text, as `Comparison` does: a list has a line per item, and None is empty."""
    if isinstance(cell, list):
        return "\n".join(map(_summary_in, cell))
    return "" if cell is None else str(cell)


def _absent_summaries(
    report: Report, labels: Labels, keys: dict[str, list[str]]
) -> dict[str, list[list[Label]]]:
    """Return, by model and row, the labels of model summaries that the report no longer has.

    Such a model has been deselected or retrained since the labelling. `keys` has each row's
    `label_key`, by summary column.
    """
    on_show = {key for column in report.columns.values() for key in keys[column]}
    found = defaultdict[str, defaultdict[str, list[Label]]](lambda: defaultdict(list))
    for key, label in given(labels).items():
        if label.model and key not in on_show:
            found[label.model][key.partition("-")[0]].append(label)
    texts = list(map(digest, report.comparison.texts))
    return {model: [by_text[text] for text in texts] for model, by_text in found.items()}


def _scores(report: Report, system: str) -> dict[str, list[Any]]:
    rows = report.comparison.rows[system]
    columns: dict[str, list[Any]] = {}
    for name in titled({name: None for row in rows for name in row.figures}):
        places = 2 if name in TITLES and name not in ("support", "completeness") else 4
        values = (row.figures.get(name) for row in rows)
        columns[name] = [None if x is None else round(x, places) for x in values]
    doubts = (row.figures.get("doubtful") for row in rows)
    columns["doubtful"] = [None if x is None else bool(x) for x in doubts]
    columns["findings"] = [
        " ".join(x.message for x in row.check.findings)
        if row.check
        else report.why_unchecked(index, system)
        for index, row in enumerate(rows)
    ]
    return columns


def _add_labels(table: Table, column: str, verdicts: list[Any]) -> None:
    """Add the visitor's labels, `verdicts`, to the table as the column "`column` label".

    An earlier download's labels under that name are overwritten, but never the user's own data.
    """
    name = f"{column} label"
    if name in table.columns and all(row.get(name) in (*LABELS, "", None) for row in table.rows):
        for row, verdict in zip(table.rows, verdicts, strict=True):
            row[name] = verdict
    else:
        _add(table, name, verdicts)


def _add(table: Table, name: str, cells: list[Any]) -> str:
    while name in table.columns:
        name += " (new)"
    table.columns.append(name)
    for row, cell in zip(table.rows, cells, strict=True):
        row[name] = cell
    return name
