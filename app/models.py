"""The models, shared by all visitors."""

import streamlit as st

import summ_core
from summ_core import ModelInfo, Summarizer, SummscopeError


@st.cache_resource(show_spinner=False)
def catalogue() -> dict[str, ModelInfo]:
    """An app that other machines can reach offers only what its owner has downloaded."""
    is_private = st.get_option("server.address") == "127.0.0.1"
    infos = summ_core.list_models(pretrained=True)
    return {i.name: i for i in infos if is_private or not (i.download_megabytes or i.needs)}


def title_of(name: str) -> str:
    return catalogue()[name].title


@st.cache_resource(max_entries=6, show_spinner="Loading the model…")
def get_model(name: str) -> Summarizer:
    if name not in catalogue():  # a visitor may name a model, never a folder
        raise SummscopeError(f"There is no model named {name!r} here.")
    return summ_core.load(name)
