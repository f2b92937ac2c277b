"""The models, shared by all visitors."""

import streamlit as st

import summ_core
from summ_core import ModelInfo, Summarizer, SummscopeError


@st.cache_resource(show_spinner=False)
def catalogue() -> dict[str, ModelInfo]:
    return {info.name: info for info in summ_core.list_models()}


def title_of(name: str) -> str:
    return catalogue()[name].title


@st.cache_resource(max_entries=6, show_spinner="Loading the model…")
def get_model(name: str) -> Summarizer:
    if name not in catalogue():  # a visitor may name a model, never a folder
        raise SummscopeError(f"There is no model named {name!r} here.")
    return summ_core.load(name)
