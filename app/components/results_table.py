"""A study's table: ours, and the published figures in columns of their own."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from app import workspace
from app.models import METHODS, sentence_case, short_title
from app.widgets import Binding, bound
from summ_core import Check

MEASURES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeL": "ROUGE-L"}
DETAILS = ("Published", "Intervals and seeds", "Precision and recall", "Summaries")
PLACES = {"Log-likelihood": 3, "Support": 3}  # other numbers have two decimals

_MOST_SINGLE_TICKS = 2  # more such columns become one of names, so that the scores stay in view
_VARIETY = {
    "best_rouge1": "Best of n, R-1",
    "best_rouge2": "Best of n, R-2",
    "distinct_1grams": "Distinct words, %",
    "distinct_2grams": "Distinct pairs, %",
}
_METRICS = {
    "likelihood": "Log-likelihood",
    "support": "Support",
    "doubtful": "Doubtful, %",
    "rules_support": "Support by rules",
    "rules_doubtful": "Doubtful by rules, %",
    "bleu": "BLEU",
    "bertscore": "BERTScore",
}
_HELP = {
    "Log-likelihood": "Of the references, in nats a word. Nearer 0 is better. It is unfair to a "
    "model that shuts out part of the text, and one that only extracts sentences has none.",
    "Support by rules": "Scored by word-matching rules, not by the trained checker. Such figures "
    "favour copying, and can't be compared with the checker's.",
    "Seeds": "The row's figures are means over this many training runs. A measure that was added "
    "later may have been scored on the first alone.",
}
_STATISTICS = {
    "words": "Words",
    "repetition": "Repeated, %",
    "copy_rate": "Copied, %",
    "novel_1grams": "Novel words, %",
    "novel_2grams": "Novel pairs, %",
    "unknown_rate": "Unknown, %",
}

Row = Mapping[str, Any]


def results_frame(rows: Sequence[Row], kept: Sequence[Row], details: Sequence[str]) -> pd.DataFrame:
    """The `rows` are means over seeds, and `kept` is the same models with the kept seed alone.

    Columns that say nothing about these rows are left out.
    """
    counts = Counter(name for row in rows for name in row.get("mechanisms", ()))
    rare = {name for name, count in counts.items() if count == 1}
    named = rare if len(rare) > _MOST_SINGLE_TICKS else set()
    table = pd.DataFrame([_cells(*both, details, named) for both in zip(rows, kept, strict=True)])
    if all(row["seeds"] == 1 for row in rows):
        del table["Seeds"]
    return table.loc[:, (table.notna() & (table != "")).any()]


def _cells(row: Row, kept: Row, details: Sequence[str], named: set[str]) -> dict[str, Any]:
    has = row.get("mechanisms", ())
    cells = {
        "Model": row["model"],
        "Attention": row.get("attention", ""),
        **{
            sentence_case(short_title(name)): "✓" * (name in has)
            for name in METHODS
            if name not in named
        },
        "Own part": ", ".join(short_title(name) for name in has if name in named),
        "Parameters, M": row["parameters"] / 1e6 if "parameters" in row else None,
    }
    cells |= {title: row[name] for name, title in MEASURES.items()}
    low, high = row["rouge1_interval"]
    cells["± R-1"] = (high - low) / 2
    cells["Seeds"] = row["seeds"]
    cells |= {_METRICS.get(name, name): row[name] for name in row.get("metrics", ())}
    for kind, label in Check.KINDS.items():
        cells[f"{label}, %"] = row.get(f"finding_{kind}")
        cells[f"{label} by rules, %"] = row.get(f"rules_finding_{kind}")
    cells |= {title: row.get(name) for name, title in _VARIETY.items()}
    for name in MEASURES:
        short = f"R-{name[-1]}"
        if "Published" in details:
            cells[f"Published {short}"] = row[f"{name}_published"]
        if "Intervals and seeds" in details:
            by_seed = row[f"{name}_seeds"]
            cells[f"{short}, 95%"] = "{:.2f} to {:.2f}".format(*row[f"{name}_interval"])
            cells[f"{short}, SD of seeds"] = by_seed[1] if by_seed else None
            cells[f"{short}, first seed"] = kept[name] if by_seed else None
        if "Precision and recall" in details:
            cells |= {f"{short} {part}": row[f"{name}_{part}"] for part in ("precision", "recall")}
    if "Summaries" in details:
        cells |= {title: row.get(name) for name, title in _STATISTICS.items()}
    return cells


def show_table(table: pd.DataFrame, key: str) -> list[str]:
    """The models whose rows are selected."""
    config = {
        name: st.column_config.NumberColumn(
            format=f"%.{PLACES.get(name, 2)}f", help=_HELP.get(name)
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

    work, models = workspace.current(), table["Model"].tolist()
    selected = [model for model in work.views.get(key, ()) if model in models]
    selection = {"rows": list(map(models.index, selected)), "columns": [], "cells": []}
    bound(draw, "Results", to=Binding(key, {"selection": selection}, select))
    return selected
