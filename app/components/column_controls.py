"""The controls above a column of Compare."""

from textwrap import shorten

import streamlit as st

from app.columns import FEWEST, MOST, PASTED, Column
from app.components.messages import literal
from app.components.search_controls import search_controls
from app.models import catalogue, model_label
from app.studies import weakness_of
from app.visitor import session
from app.widgets import Binding, bound


def column_controls(number: int) -> None:
    """Draw the model chooser and search settings above column `number` of the Compare page.

    The widgets' keys hold the column's id, since its position changes when a column is removed.
    """
    work = session.current()
    column = work.columns[number]
    key, is_pasted = f"column-{column.id}", column.model == PASTED

    def remove() -> None:
        if len(work.columns) > FEWEST:
            work.columns = [other for other in work.columns if other is not column]

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        bound(
            st.selectbox,
            f"Model {number + 1}",
            [*catalogue(), PASTED],
            to=Binding(f"{key}-model", column.model, column.use_model),
            format_func=lambda name: "Pasted summary" if name == PASTED else model_label(name),
        )
        with st.popover("Set", icon=":material/tune:", key=key):
            if column.stored:
                search_controls(column, key)
            elif is_pasted and column.summary.strip():
                _summary_box(column)
            st.button(
                "Remove this column",
                key=f"{key}-remove",
                on_click=remove,
                disabled=len(work.columns) <= FEWEST,
            )
    weakness = weakness_of(column.model)
    about = "Checked against the whole article" if is_pasted else "With its own settings"
    caption = literal(column.caption) or about
    if weakness:
        caption += " · :orange[a weak model]"
    st.caption(caption, help=weakness and literal(weakness))
    if is_pasted and not column.summary.strip():
        _summary_box(column)


def set_aside_buttons() -> None:
    """Draw a button to bring back each pasted summary that lost its column on the Compare page."""
    work = session.current()

    def bring_back(column: Column) -> None:
        if len(work.columns) < MOST and any(other is column for other in work.set_aside):
            work.set_aside = [other for other in work.set_aside if other is not column]
            column.use_model(PASTED)
            work.columns.append(column)

    is_full = len(work.columns) >= MOST
    with st.container(horizontal=True, key="if-any-set-aside"):
        for column in work.set_aside:
            st.button(
                f"Bring back your summary: {literal(shorten(column.summary, 40, placeholder='…'))}",
                key=f"bring-back-{column.id}",
                icon=":material/undo:",
                help="Remove a column first." if is_full else None,
                disabled=is_full,
                on_click=bring_back,
                args=[column],
            )


def _summary_box(column: Column) -> None:
    bound(
        st.text_area,
        "Summary to check",
        to=session.text_box(f"{PASTED}_{column.id}", column.summary),
        height=220,
        placeholder="From a chat model, another tool or a person",
    )
    # It takes the focus from the box, which sends the text.
    st.button("Check it", type="primary", key=f"check-{column.id}")
