"""The controls for the model and its search. Every page shows the same values."""

import streamlit as st

from app import models
from app.components.messages import literal, show_warning
from app.components.search_controls import search_controls
from app.components.served import show_server
from app.components.switches import switches
from app.components.text_inputs import article_popover
from app.models import catalogue, model_label
from app.studies import weakness_of
from app.visitor import session
from app.widgets import Binding, bound
from summ_core import SummscopeError


def model_and_search_inputs(with_article: bool = False, warns: bool = True) -> None:
    """Draw a short list of models, and popovers for the other models and the search settings.

    `with_article` adds a popover for the article. With `warns`, a warning is shown if the chosen
    model scored far below a baseline.
    """
    work = session.current()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        if with_article:
            article_popover()
        few = [name for name, info in catalogue().items() if info.featured or name == work.model]
        model = session.choice("model")
        bound(st.selectbox, "Model", few, to=model, format_func=model_label, width=360)
        with st.popover("More models", key="more-models"):
            bound(
                st.selectbox,
                f"All {len(catalogue())}",
                list(catalogue()),
                to=model._replace(name="any-model"),
                format_func=model_label,
                width=420,
            )
            if models.IS_PRIVATE:
                _model_by_name()
            switches()
        with st.popover("Search settings", key="search", disabled=not work.column.stored):
            if work.column.stored:
                search_controls(work.column, "search")
    if work.column.caption:
        st.caption(literal(work.column.caption))
    show_server(work.model)
    if warns and (weakness := weakness_of(work.model)):
        show_warning(weakness)


def _model_by_name() -> None:
    def add(name: str) -> None:
        state.refused_model = "", ""
        try:
            if name.strip():
                models.add_model(name.strip())
                session.use_model(name.strip())
        except SummscopeError as error:
            state.refused_model = name, str(error)

    state = st.session_state
    refused, error = state.get("refused_model", ("", ""))
    bound(
        st.text_input,
        "Or any other, by its Hugging Face name, its folder, or openai:NAME for a served one",
        to=Binding("named-model", refused, add),
        placeholder="Qwen/Qwen2.5-0.5B-Instruct, or openai:llama3.2",
    )
    if error:
        st.error(literal(error), icon=":material/error:")
