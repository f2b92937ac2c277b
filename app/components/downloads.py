"""Any table as a download."""

from collections.abc import Callable, Mapping
from functools import partial

import pandas as pd
import streamlit as st

from summ_core import Figures, Table, write_table

_LABELS = {"csv": "CSV", "tex": "LaTeX", "xlsx": "Excel", "jsonl": "JSON Lines"}


def download_buttons(
    frame: pd.DataFrame, name: str, places: Mapping[str, int] | None = None
) -> None:
    """Draw buttons to download `frame` as CSV and LaTeX, in files called `name` plus a suffix.

    `places` gives each column's decimal places, which are two by default.
    """
    figures = figures_of(frame, places)
    with st.container(horizontal=True, width="content"):
        _button(name, "csv", figures.to_csv)
        _button(name, "tex", figures.to_latex)


def table_buttons(table: Callable[[], Table], name: str) -> None:
    """Draw buttons to download a user's whole table, in files called `name` plus a suffix.

    `table` is called only when a button is pressed.
    """
    with st.container(horizontal=True, width="content"):
        for format in ("csv", "xlsx", "jsonl"):
            _button(name, format, partial(lambda format: write_table(table(), format), format))


def figures_of(frame: pd.DataFrame, places: Mapping[str, int] | None = None) -> Figures:
    named = frame.rename(columns=str)
    return Figures(list(named), named.to_dict("records"), places or {})


def _button(name: str, format: str, make: Callable[[], bytes | str]) -> None:
    st.download_button(
        _LABELS[format],
        make,
        f"{name}.{format}",
        key=f"download-{name}-{format}",
        icon=":material/download:",
        on_click="ignore",
    )
