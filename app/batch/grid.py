"""The table in its own order, with the systems' summaries side by side."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from app.batch.cards import open_row
from app.batch.report import TITLES, Report
from app.batch.state import Batch

_FIGURES = {
    "support": "%.2f",
    "completeness": "%.2f",
    "rouge1": "%.1f",
    "rouge2": "%.1f",
    "rougeL": "%.1f",
}
_LONGEST_CELL = 80
_LONGEST_SUMMARY = 2000


def show_grid(batch: Batch, report: Report) -> None:
    table, rows = report.table, report.comparison.rows
    longest = max(len(row.summary) for scored in rows.values() for row in scored)
    width = 640 if len(rows) == 1 and longest > 150 else 400  # pixels, 6.5 to a letter
    row_height = 16 + 20 * min(8, 1 + int(6.5 * longest / width))
    cells: dict[str, list[Any]] = {}
    config: dict[str, Any] = {}

    def add(values: list[Any], column: Any) -> None:
        """Add a column to the grid, keyed by its number so as not to clash with a user's column."""
        name = f"column {len(cells)}"
        cells[name], config[name] = values, column

    kinds = st.column_config
    add(list(range(1, len(table.rows) + 1)), kinds.NumberColumn("Row", width=50, pinned=True))
    for number, (system, scored) in enumerate(rows.items()):
        key, page = f"batch-grid-{number}", "Inspect" if system in report.models else "Compare"
        on_click = partial(_use_row, batch, key, system)
        button = kinds.ButtonColumn(" ", width="small", key=key, on_click=on_click)
        add([page if row.figures and row.summary.strip() else None for row in scored], button)
        summaries = [_cut(row.summary, _LONGEST_SUMMARY) for row in scored]
        add(summaries, kinds.TextColumn(system, width=width))
        for name, format in _FIGURES.items():
            if any(name in row.figures for row in scored):
                column = kinds.NumberColumn(TITLES[name], format=format)
                add([row.figures.get(name) for row in scored], column)
        labels = [report.label(batch.labels, i, system) for i in range(len(scored))]
        if any(labels):
            add(labels, kinds.TextColumn("Label"))
    for name in (name for name in table.columns if name not in report.columns.values()):
        add([_cut(row.get(name), _LONGEST_CELL) for row in table.rows], kinds.TextColumn(name))
    st.dataframe(
        pd.DataFrame(cells),
        hide_index=True,
        column_config=config,
        placeholder="",
        row_height=row_height,
        height=min(720, 38 + row_height * len(table.rows)),
    )
    if place := batch.leaving_for:
        batch.leaving_for = None
        open_row(batch, report, *place)


def _use_row(batch: Batch, key: str, system: str) -> None:
    if pressed := st.session_state.get(key):
        batch.leaving_for = pressed["row"], system


def _cut(cell: Any, length: int) -> str:
    text = "" if cell is None else str(cell)
    if len(text) > length:
        text = text[:length] + "…"
    return text.encode(errors="replace").decode()
