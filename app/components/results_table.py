"""A study's table: ours, and the published figures in columns of their own."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from app.visitor import session
from app.widgets import Binding, bound

MEASURES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeL": "ROUGE-L"}

_HELP = {
    "Log-likelihood": "Of the references, in nats a word. Nearer 0 is better. It is unfair to a "
    "model that shuts out part of the text, and one that only extracts sentences has none.",
    "Support": "The checker's score for a summary's weakest sentence, from 0 to 1, as a mean.",
    "Doubtful, %": "Of the summaries, those with a sentence that the checker doubts.",
    "Joined, %": "Of the summaries, those that connect parts which the text keeps apart.",
    "Support by rules": "Scored by word-matching rules, not by the trained checker. Such figures "
    "favour copying, and can't be compared with the checker's.",
    "Seeds": "The row's figures are means over this many training runs. A measure that was added "
    "later may have been scored on the first alone.",
}


def show_table(table: pd.DataFrame, places: Mapping[str, int], key: str) -> list[str]:
    """Draw a study's results table, and return the models whose rows are selected.

    `places` gives each column's decimal places, which are two by default.
    """
    config = {
        name: st.column_config.NumberColumn(
            format=f"%.{places.get(name, 2)}f", help=_HELP.get(name)
        )
        for name in table.select_dtypes("float")
    }
    config["Seeds"] = st.column_config.NumberColumn(help=_HELP["Seeds"])
    # The grid sizes a column by its usual text, which would cut the ends off the longest names.
    names = st.column_config.TextColumn(pinned=True, width=24 + 7 * max(map(len, table["Model"])))

    def draw(label: str, key: str, on_change: Callable[[], None], value: Any) -> None:
        st.dataframe(
            table,
            height="content",
            hide_index=True,
            column_config=config | {"Model": names},
            placeholder="",
            key=key,
            on_select=on_change,
            selection_mode="multi-row",
            selection_default=value,
        )

    def select(state: Any) -> None:
        work.keep_view(
            key, dict.fromkeys((models[row] for row in state["selection"]["rows"]), True)
        )

    work, models = session.current(), table["Model"].tolist()
    selected = [model for model in work.views.get(key, ()) if model in models]
    selection = {"rows": list(map(models.index, selected)), "columns": [], "cells": []}
    bound(draw, "Results", to=Binding(key, {"selection": selection}, select))
    return selected
