"""The controls for the article, the model and the search. Every page shows the same values."""

import streamlit as st

import summ_core
from app import models, workspace
from app.components.messages import literal, show_warning
from app.components.search_controls import search_controls
from app.components.switches import switches
from app.examples import EXAMPLES
from app.models import catalogue, model_label
from app.studies import weakness_of
from app.turns import turn
from app.uploads import Reader
from summ_core import SummscopeError


def article_input(height: int) -> None:
    state, work = st.session_state, workspace.current()
    state.example = work.example
    st.pills(
        "Try a fictional example, or paste your own text below",
        list(EXAMPLES),
        format_func=lambda name: EXAMPLES[name].title,
        key="example",
        on_change=lambda: workspace.choose_example(state.example),
    )
    st.text_area(
        "Article",
        height=height,
        placeholder="Paste an English news article",
        label_visibility="collapsed",
        **workspace.mirror_text("article"),
    )
    if work.article and not work.example:
        st.caption("Your text stays in this tab. A link to this page will not include it.")


def file_input() -> None:
    key = f"upload-{st.session_state.get('uploads', 0)}"
    st.file_uploader(
        "Or open a file: text, Markdown, a saved web page, PDF or Word",
        key=key,
        on_change=_use_upload,
        args=[key],
    )
    if error := st.session_state.pop("upload_error", None):
        st.error(literal(error), icon=":material/error:")


def _use_upload(key: str) -> None:
    """A new key then empties the uploader, since the text has moved to its box."""
    state = st.session_state
    if not (file := state.get(key)):
        return
    state.uploads = state.get("uploads", 0) + 1
    try:
        with turn(), Reader() as reader:
            text = reader.read(summ_core.read_file, file.getvalue(), file.name)
        if not text.strip():
            raise SummscopeError(f"{file.name} holds no text.")
        workspace.use_text(text, "")
    except SummscopeError as error:
        state.upload_error = str(error)


def reference_input() -> None:
    st.text_area(
        "Reference summary (optional)",
        height=110,
        placeholder="Write or paste a summary to score the model's against",
        **workspace.mirror_text("reference"),
    )


def article_popover(with_reference: bool = False) -> None:
    example = EXAMPLES.get(workspace.current().example or "")
    label = f"Article: {example.title if example else 'your own'}"
    with st.popover(label, icon=":material/article:", key="article-popover", width=230):
        article_input(height=260)
        st.button("Use this text", type="primary")  # takes the focus, which sends the text
        file_input()
        if with_reference:
            reference_input()


def model_and_search_inputs(with_article: bool = False) -> None:
    """A few models by plain names, with the others and the search each behind one button."""
    work = workspace.current()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        if with_article:
            article_popover()
        few = [name for name, info in catalogue().items() if info.featured or name == work.model]
        st.selectbox("Model", few, format_func=model_label, width=360, **workspace.mirror("model"))
        with st.popover("More models", key="more-models"):
            st.session_state["any-model"] = work.model
            st.selectbox(
                f"All {len(catalogue())}",
                list(catalogue()),
                format_func=model_label,
                key="any-model",
                width=420,
                on_change=lambda: workspace.use_model(st.session_state["any-model"]),
            )
            if models.IS_PRIVATE:
                _model_by_name()
            switches()
        with st.popover("Search settings", key="search", disabled=not work.column.stored):
            if work.column.stored:
                search_controls(work.column, "search")
    if work.column.caption:
        st.caption(literal(work.column.caption))
    if weakness := weakness_of(work.model):
        show_warning(weakness)


def _model_by_name() -> None:
    def add() -> None:
        name = state["model-name"].strip()
        try:
            if name:
                models.add_model(name)
                workspace.use_model(name)
            state["model-name"] = ""
        except SummscopeError as error:
            state.model_error = str(error)

    state = st.session_state
    st.text_input(
        "Or any other, by its Hugging Face name or its folder",
        placeholder="Qwen/Qwen2.5-0.5B-Instruct",
        key="model-name",
        on_change=add,
    )
    if error := state.pop("model_error", None):
        st.error(literal(error), icon=":material/error:")
