"""Any table as a download."""

import re
from collections.abc import Callable, Iterable
from functools import partial

import pandas as pd
import streamlit as st

from summ_core import Table, write_table

_LABELS = {"csv": "CSV", "tex": "LaTeX", "xlsx": "Excel", "jsonl": "JSON Lines"}
_PACKAGES = "% Needs \\usepackage{booktabs} and \\usepackage{amssymb}.\n"
# Brackets and a star are in braces since, at the start of a row, they would be read as options.
_LATEX = {mark: f"\\{mark}" for mark in "&%$#_{}"} | {
    **{mark: f"{{{mark}}}" for mark in "[]*"},
    **{mark: f"${mark}$" for mark in "<>|"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "✓": r"\checkmark{}",
    "±": r"$\pm$",
    "−": "$-$",
}


def download_buttons(frame: pd.DataFrame, name: str, places: dict[str, int] | None = None) -> None:
    """A table of figures, for a spreadsheet or a paper. Numbers get two `places` by default."""
    places = dict.fromkeys(frame.select_dtypes("float"), 2) | (places or {})
    with st.container(horizontal=True, width="content"):
        _button(name, "csv", partial(as_csv, frame, places))
        _button(name, "tex", partial(as_latex, frame, places))


def table_buttons(table: Callable[[], Table], name: str) -> None:
    """A user's whole table, which is made only when it is asked for."""
    with st.container(horizontal=True, width="content"):
        for format in ("csv", "xlsx", "jsonl"):
            _button(name, format, partial(lambda format: write_table(table(), format), format))


def as_csv(frame: pd.DataFrame, places: dict[str, int]) -> bytes:
    cells = frame.astype(object)
    for column in places.keys() & set(frame):  # pandas' own rounding can differ from what is shown
        cells[column] = [round(float(value), places[column]) for value in frame[column]]
    cells = cells.astype(object).where(frame.notna(), None)
    rows = [dict(zip(frame, row, strict=True)) for row in cells.to_numpy()]
    return write_table(Table("figures", list(frame), rows))


def as_latex(frame: pd.DataFrame, places: dict[str, int]) -> str:
    def cell(column: str, value: object) -> str:
        if value is None or value != value:
            return ""
        return f"{value:.{places[column]}f}" if column in places else str(value)

    def line(cells: Iterable[str]) -> str:
        texts = (re.sub(r"\s+", " ", text).translate(str.maketrans(_LATEX)) for text in cells)
        return " & ".join(texts) + r" \\"

    numbers = frame.select_dtypes("number")
    alignment = "".join("r" if column in numbers else "l" for column in frame)
    body = [line(map(cell, frame, row)) for row in frame.astype(object).to_numpy()]
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", line(frame), r"\midrule", *body]
    return _PACKAGES + "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _button(name: str, format: str, make: Callable[[], bytes | str]) -> None:
    st.download_button(
        _LABELS[format],
        make,
        f"{name}.{format}",
        key=f"download-{name}-{format}",
        icon=":material/download:",
        on_click="ignore",
    )
