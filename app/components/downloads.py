"""Any table as a download."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from app.components.latex import Column, latex_table
from summ_core import Table, write_table

_LABELS = {"csv": "CSV", "tex": "LaTeX", "xlsx": "Excel", "jsonl": "JSON Lines"}


def download_buttons(frame: pd.DataFrame, name: str, places: dict[str, int] | None = None) -> None:
    """A table of figures, for a spreadsheet or a paper. Numbers get two `places` by default."""
    with st.container(horizontal=True, width="content"):
        _button(name, "csv", partial(as_csv, frame, places or {}))
        _button(name, "tex", partial(as_latex, frame, places or {}))


def table_buttons(table: Callable[[], Table], name: str) -> None:
    """A user's whole table, which is made only when it is asked for."""
    with st.container(horizontal=True, width="content"):
        for format in ("csv", "xlsx", "jsonl"):
            _button(name, format, partial(lambda format: write_table(table(), format), format))


def as_csv(frame: pd.DataFrame, places: dict[str, int]) -> bytes:
    cells, places = frame.astype(object), _decimals(frame, places)
    for column in places:  # pandas' own rounding can differ from what is shown
        cells[column] = [round(float(value), places[column]) for value in frame[column]]
    cells = cells.astype(object).where(frame.notna(), None)
    rows = [dict(zip(frame, row, strict=True)) for row in cells.to_numpy()]
    return write_table(Table("figures", list(frame), rows))


def as_latex(frame: pd.DataFrame, places: dict[str, int]) -> str:
    places = _decimals(frame, places)

    def cell(column: str, value: object) -> str:
        if value is None or value != value:
            return ""
        return f"{value:.{places[column]}f}" if column in places else str(value)

    numbers = frame.select_dtypes("number")
    return latex_table(
        [Column(str(x), [cell(x, y) for y in frame[x]], x in numbers) for x in frame]
    )


def _decimals(frame: pd.DataFrame, places: dict[str, int]) -> dict[str, int]:
    return {column: places.get(column, 2) for column in frame.select_dtypes("float")}


def _button(name: str, format: str, make: Callable[[], bytes | str]) -> None:
    st.download_button(
        _LABELS[format],
        make,
        f"{name}.{format}",
        key=f"download-{name}-{format}",
        icon=":material/download:",
        on_click="ignore",
    )
