"""The controls above a column of Compare. They mirror the list of columns, which outlives them."""

import streamlit as st

from app.columns import DECODER_SETTINGS, FEWEST, PASTED, SETTINGS, Column
from app.components.decoders import decoder_controls
from app.components.inputs import model_label
from app.components.messages import literal
from app.models import catalogue, title_of
from app.studies import weakness_of
from summ_core import SEARCH_SETTINGS


def column_title(model: str) -> str:
    return "Pasted summary" if model == PASTED else title_of(model)


def column_controls(number: int) -> None:
    state = st.session_state
    column, prefix = state.columns[number], f"column-{number}"
    is_pasted = column.model == PASTED

    def use_model() -> None:
        state.columns[number] = Column(state[f"{prefix}-model"], {}, column.summary)

    def remove() -> None:
        if len(state.columns) > FEWEST:  # a double click comes twice
            state.columns = [other for other in state.columns if other is not column]

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        state[f"{prefix}-model"] = column.model
        st.selectbox(
            f"Model {number + 1}",
            [*catalogue(), PASTED],
            format_func=lambda name: column_title(name) if name == PASTED else model_label(name),
            key=f"{prefix}-model",
            on_change=use_model,
        )
        with st.popover("Set", icon=":material/tune:", key=f"{prefix}-settings"):
            if not is_pasted:
                _search_controls(column, prefix)
            elif column.summary.strip():
                _summary_box(number, prefix)
            is_needed = len(state.columns) <= FEWEST
            st.button(
                "Remove this column", key=f"{prefix}-remove", on_click=remove, disabled=is_needed
            )
    weakness = weakness_of(column.model)
    changes = literal(", ".join(column.changes)) or "With its own settings"
    about = "Checked against the whole article" if is_pasted else changes
    st.caption(
        about + " · :orange[a weak model]" * bool(weakness), help=weakness and literal(weakness)
    )
    if is_pasted and not column.summary.strip():
        _summary_box(number, prefix)


def _search_controls(column: Column, prefix: str) -> None:
    state, stored = st.session_state, catalogue()[column.model].search
    if not stored:
        return

    def use_setting(name: str) -> None:
        column.settings[name] = state[f"{prefix}-{name}"]
        if column.settings[name] == stored[name]:
            del column.settings[name]

    decoder_controls(column.settings, column.model, prefix)
    for name in (name for name in SETTINGS if name not in DECODER_SETTINGS):
        key, setting, about = f"{prefix}-{name}", SETTINGS[name], SEARCH_SETTINGS[name].description
        state[key] = type(setting.lowest)((stored | column.settings)[name])
        st.slider(*setting, key=key, help=about, on_change=use_setting, args=[name])


def _summary_box(number: int, prefix: str) -> None:
    state, key = st.session_state, f"{prefix}-summary"

    def use_summary() -> None:
        state.columns[number] = Column(PASTED, {}, state[key])

    state[key] = state.columns[number].summary
    placeholder = "From a chat model, another tool or a person"
    st.text_area(
        "Summary to check", key=key, height=220, placeholder=placeholder, on_change=use_summary
    )
    st.button("Check it", type="primary", key=f"{prefix}-check")  # takes the focus, which sends it
