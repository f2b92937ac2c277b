"""The controls above a column of Compare."""

import streamlit as st

from app import workspace
from app.columns import FEWEST, PASTED, Column
from app.components.messages import literal
from app.components.search_controls import search_controls
from app.models import catalogue, model_label
from app.studies import weakness_of


def column_controls(number: int) -> None:
    state, work = st.session_state, workspace.current()
    column, key = work.columns[number], f"column-{number}"
    is_pasted = column.model == PASTED

    def use_model() -> None:
        work.columns[number] = Column(state[f"{key}-model"], {})

    def remove() -> None:
        if len(work.columns) > FEWEST:
            work.columns = [other for other in work.columns if other is not column]

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        state[f"{key}-model"] = column.model
        st.selectbox(
            f"Model {number + 1}",
            [*catalogue(), PASTED],
            format_func=lambda name: "Pasted summary" if name == PASTED else model_label(name),
            key=f"{key}-model",
            on_change=use_model,
        )
        # A new key closes it, so that a second click cannot remove the next column.
        with st.popover("Set", icon=":material/tune:", key=f"{key}-of-{len(work.columns)}"):
            if column.stored:
                search_controls(column, key)
            elif is_pasted and column.summary.strip():
                _summary_box(number)
            st.button(
                "Remove this column",
                key=f"{key}-remove-of-{len(work.columns)}",
                on_click=remove,
                disabled=len(work.columns) <= FEWEST,
            )
    weakness = weakness_of(column.model)
    about = "Checked against the whole article" if is_pasted else "With its own settings"
    caption = (literal(column.caption) or about) + " · :orange[a weak model]" * bool(weakness)
    st.caption(caption, help=weakness and literal(weakness))
    if is_pasted and not column.summary.strip():
        _summary_box(number)


def _summary_box(number: int) -> None:
    placeholder = "From a chat model, another tool or a person"
    st.text_area(
        "Summary to check",
        height=220,
        placeholder=placeholder,
        **workspace.mirror_text(f"pasted{number}"),
    )
    st.button("Check it", type="primary", key=f"check-{number}")  # takes the focus, which sends it
