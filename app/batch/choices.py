"""Choosing the columns, the models and the measures."""

from functools import partial

import streamlit as st

from app.batch.roles import MOST_COLUMNS, guess_roles, one_role_each, possible_references
from app.batch.state import Choices
from app.columns import MOST
from app.components.messages import literal
from app.models import IS_PRIVATE, catalogue, model_label
from app.widgets import Binding, attribute, bound
from summ_core import Table

_EXTRAS = {"completeness": "Completeness", "bertscore": "BERTScore (a download)"}


def keep_to_offer(choices: Choices, table: Table) -> list[str]:
    """Drop from `choices` what the app or table lacks, and return a warning per dropped model."""
    one_role_each(choices, table)
    offered, models = _models(), list(dict.fromkeys(choices.models))[:MOST]
    choices.models = [name for name in models if name in offered]
    choices.extras = [name for name in _extras() if name in choices.extras]
    return [
        f"There is no model named {name!r} here now, so it was left out. Its labels are kept."
        for name in models
        if name not in offered
    ]


def show_choices(choices: Choices, table: Table) -> None:
    def use_texts(column: str | None) -> None:
        choices.text_column = column
        if column and not (choices.reference_column or choices.summary_columns):
            guess_roles(choices, table)

    def use_summaries(columns: list[str]) -> None:
        choices.summary_columns = columns
        if choices.reference_column in columns:
            _use_references(choices, None)

    others = [column for column in table.columns if column != choices.text_column]
    texts, references, summaries, models = st.columns([2, 2, 3, 3])
    bound(
        texts.selectbox,
        "Column of texts",
        table.columns,
        to=Binding("column_of_texts", choices.text_column, use_texts),
        placeholder="Choose one",
    )
    bound(
        references.selectbox,
        "Column of references",
        [None, *others],
        to=Binding("references", choices.reference_column, partial(_use_references, choices)),
        format_func=lambda column: "None, so no ROUGE" if column is None else column,
        placeholder="None, so no ROUGE",
    )
    bound(
        summaries.multiselect,
        "Columns of summaries",
        others,
        to=Binding("summary_columns", choices.summary_columns, use_summaries),
        max_selections=MOST_COLUMNS,
        placeholder="None",
    )
    bound(
        models.multiselect,
        "Models",
        _models(),
        to=attribute(choices, "models"),
        format_func=model_label,
        max_selections=MOST,
        placeholder="None",
    )
    with st.container():
        _ask_for_references(choices, table)
    wanted = {(choices.text_column, name) for name in choices.models if choices.text_column}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Summarize them",
            type="primary",
            disabled=wanted <= choices.started,
            on_click=choices.started.update,
            args=[wanted],
        )
        if wanted - choices.started and choices.summary_columns:
            st.caption("Adds the models to the report. Your own columns need none.")
        st.space("stretch")
        _show_extras(choices)


def _use_references(choices: Choices, column: str | None) -> None:
    choices.reference_column, choices.is_reference_chosen = column, True


def _ask_for_references(choices: Choices, table: Table) -> None:
    answer = partial(_use_references, choices)
    if columns := possible_references(choices, table):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(
                ":material/help: **Which column holds the references?** "
                "ROUGE scores the summaries against it, so it is no system itself.",
                width="content",
            )
            for number, column in enumerate([*columns, choices.reference_column]):
                label = "None of them" if column is None else literal(column)
                st.button(label, key=f"batch-answer-{number}", on_click=answer, args=[column])


def _show_extras(choices: Choices) -> None:
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        st.caption("Slower measures", width="content")
        bound(
            st.pills,
            "Slower measures",
            _extras(),
            to=attribute(choices, "extras"),
            format_func=_EXTRAS.__getitem__,
            selection_mode="multi",
            label_visibility="collapsed",
        )


def _models() -> list[str]:
    return [name for name, x in catalogue().items() if not (x.download_megabytes or x.needs)]


def _extras() -> list[str]:
    """List the optional slow metrics. BERTScore is a download, so only the app's owner gets it."""
    return list(_EXTRAS) if IS_PRIVATE else ["completeness"]
