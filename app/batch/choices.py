"""Which columns hold what, and which models to run."""

import re
from collections.abc import Callable
from importlib.util import find_spec

import streamlit as st

from app.batch.state import Batch, Choices, bound
from app.columns import MOST
from app.models import IS_PRIVATE, catalogue, model_label
from summ_core import SummscopeError, Table

MOST_COLUMNS = 8

_EXTRAS = {"entailment": "Check with an entailment model", "bertscore": "BERTScore"}
_NOT_A_SYSTEM = re.compile(r"(?i)(title|name|url|link|file|notes?|findings)( \(new\))*$")
_ROWS_SAMPLED = 20
_FEWEST_WORDS = 4


def first_choices(table: Table, before: Choices) -> Choices:
    text = _guess(table.text_column)
    reference = _reference(table, text, before.models)
    others = [column for column in table.columns if column not in (text, reference)]
    summaries = [column for column in others if text and _holds_summaries(table, column, text)]
    return Choices(text, reference, reference, summaries[:MOST_COLUMNS], before.models)


def show_choices(batch: Batch, table: Table) -> None:
    choices = batch.choices
    others = [column for column in table.columns if column != choices.text_column]
    if choices.reference_column == choices.guessed_reference:
        guess = _reference(table, choices.text_column, choices.models)
        if guess not in choices.summary_columns:
            choices.reference_column = choices.guessed_reference = guess
    if choices.reference_column not in others:
        choices.reference_column = None
    choices.summary_columns = [column for column in choices.summary_columns if column in others]

    texts, references, summaries, models = st.columns([2, 2, 3, 3])
    texts.selectbox(
        "Column of texts",
        table.columns,
        index=None,
        placeholder="Choose one",
        **bound(choices, "text_column"),
    )
    references.selectbox(
        "Column of references",
        others,
        index=None,
        placeholder="None, so no ROUGE",
        **bound(choices, "reference_column", guessed_reference=""),
    )
    summaries.multiselect(
        "Columns of summaries",
        others,
        max_selections=MOST_COLUMNS,
        placeholder="None",
        **bound(choices, "summary_columns"),
    )
    models.multiselect(
        "Models",
        [name for name, info in catalogue().items() if not (info.download_megabytes or info.needs)],
        format_func=model_label,
        max_selections=MOST,
        placeholder="None",
        **bound(choices, "models"),
    )
    wanted = {(choices.text_column, name) for name in choices.models if choices.text_column}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Summarize them",
            type="primary",
            disabled=wanted <= batch.started,
            on_click=batch.started.update,
            args=[wanted],
        )
        if wanted - batch.started and choices.summary_columns:
            st.caption("Adds the models to the report. Your own columns need none.")
        st.space("stretch")
        _show_extras(choices)


def _show_extras(choices: Choices) -> None:
    """Only the owner may start a download."""
    if find_spec("transformers") and IS_PRIVATE:
        with st.popover("Slower measures", type="tertiary"):
            st.pills(
                "Each downloads a model of a few hundred MB, once.",
                list(_EXTRAS),
                format_func=_EXTRAS.__getitem__,
                selection_mode="multi",
                **bound(choices, "extras"),
            )


def _reference(table: Table, text_column: str | None, models: list[str]) -> str | None:
    task = catalogue()[models[0]].task if models else "article"
    return _guess(lambda: table.reference_column(task=task, text_column=text_column))


def _guess(find: Callable[[], str | None]) -> str | None:
    try:
        return find()
    except SummscopeError:
        return None


def _holds_summaries(table: Table, column: str, text_column: str) -> bool:
    """Whether most of its cells are prose, no longer than their texts, that shares their words."""
    votes = []
    for row in table.rows[:_ROWS_SAMPLED]:
        cell, text = (
            re.findall(r"\w+", str(row.get(name) or "")[:20_000].lower())
            for name in (column, text_column)
        )
        if cell and text:
            is_short = _FEWEST_WORDS <= len(cell) <= len(text) and cell != text
            votes.append(is_short and 3 * len(set(cell) & set(text)) >= len(set(cell)))
    return 2 * sum(votes) >= len(votes) > 0 and not _NOT_A_SYSTEM.search(column)
