"""The models, shared by all visitors."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import streamlit as st

import summ_core
from summ_core import ModelInfo, Summarizer, SummscopeError

IS_PRIVATE = bool(os.environ.get("SUMMSCOPE_APP_PRIVATE"))  # `summscope app` serves one person
OWN_FOLDER = os.environ.get("SUMMSCOPE_APP_MODELS")  # from --models
for _plugin in filter(None, os.environ.get("SUMMSCOPE_APP_PLUGINS", "").split(os.pathsep)):
    summ_core.load_plugin(_plugin)
METHODS = {method.name: method for method in summ_core.list_methods()}
WRITER = "writer"  # it stands in for a selector where a decoder of words is needed
BASELINE = "lead-3"
DEFAULTS = (summ_core.DEFAULT_MODEL, WRITER, "headline", BASELINE)

_OWN = "own/"
_ADDED = list(filter(None, os.environ.get("SUMMSCOPE_APP_ADDED", "").split("\n")))  # from --add


@st.cache_resource(show_spinner=False)
def catalogue() -> dict[str, ModelInfo]:
    """Return a `ModelInfo` for each model that the app offers, by name and in menu order.

    The order is: featured models, other models that have a title in words, then the studies'
    variants, which have only an id. A public app offers only what its owner has downloaded.
    """
    infos = summ_core.list_models(pretrained=True)
    if OWN_FOLDER:
        for info in summ_core.list_models(folder=OWN_FOLDER):
            title = f"{info.name} (yours)"
            infos.append(replace(info, name=own_name(info.name), title=title, featured=True))
    for name in list(_ADDED):
        with suppress(SummscopeError):  # it has gone since
            infos.append(replace(summ_core.model_info(name), name=name, featured=True))
    ranks = {name: rank for rank, name in enumerate(DEFAULTS)}
    infos.sort(key=lambda x: (ranks.get(x.name, len(ranks)), not x.featured, x.title == x.name))
    return {i.name: i for i in infos if IS_PRIVATE or not (i.download_megabytes or i.needs)}


def add_model(name: str) -> None:
    """Add a Hugging Face name, folder or openai:NAME to the app's models, until the app stops."""
    if not IS_PRIVATE:
        raise SummscopeError("Only the owner of this app can add a model to it.")
    if name not in catalogue():
        summ_core.model_info(name)
        _ADDED.append(name)
        catalogue.clear()


def notice_new_files() -> None:
    """Clear the caches if the `--models` folder changed, so that new models and studies show."""
    patterns = ("*/config.json", "results/*/runs/*.json") if OWN_FOLDER else ()
    files = (file for pattern in patterns for file in Path(str(OWN_FOLDER)).glob(pattern))
    with suppress(OSError):  # a run may be replacing one
        seen, now = _files_seen(), {file: file.stat().st_mtime for file in files}
        if seen != now:
            st.cache_resource.clear()
            st.cache_data.clear()
            _files_seen().update(now)


@st.cache_resource(show_spinner=False)
def _files_seen() -> dict[Path, float]:
    return {}


def version_of(name: str) -> float:
    """Return when a model in the `--models` folder was saved, or 0 for any other model.

    The time tells a retrained model from an earlier model of the same name.
    """
    if not (OWN_FOLDER and name.startswith(_OWN)):
        return 0
    return _files_seen().get(Path(OWN_FOLDER, name.removeprefix(_OWN), "config.json"), 0)


def own_name(name: str) -> str:
    """Prefix "own/" to the name of a model from `--models`, since a shipped model may share it."""
    return _OWN + name


def sentence_case(title: str) -> str:
    return title[0].upper() + title[1:]


def model_label(name: str) -> str:
    info = catalogue()[name]
    if info.title != name:
        return info.title
    names = [summ_core.short_title(mechanism) for mechanism in info.mechanisms[1:]]
    if info.parts.get("attention") == "none":
        names.insert(0, "no attention")
    parts = ", ".join(names) or "attention alone"
    if parts.replace(" ", "-") == name:  # the name says it already
        return f"{name} for {info.task}s"
    return f"{name} for {info.task}s ({parts})"


def title_of(name: str) -> str:
    return catalogue()[name].title


def is_selector(name: str) -> bool:
    """Say whether the model is a sentence selector, which picks a whole sentence at each step."""
    return name in catalogue() and "selector" in catalogue()[name].mechanisms


def is_served(name: str) -> bool:
    return name in catalogue() and bool(catalogue()[name].server)


def server_of(name: str) -> str:
    """Describe for the visitor the server to which a served model sends texts.

    A public app replaces the words "this machine" with "the app's own machine", so that visitors do
    not take the server for their own computer.
    """
    place = str(catalogue()[name].server)
    return place if IS_PRIVATE else place.replace("this machine", "the app's own machine")


def only_extracts(name: str) -> bool:
    return any(METHODS[x].only_extracts for x in catalogue()[name].mechanisms if x in METHODS)


def quotes(name: str) -> bool:
    """Say whether the model's summaries are always whole sentences of the text."""
    return name == BASELINE or is_selector(name) or only_extracts(name)


def counterpart_of(name: str) -> str:
    """Name a model to contrast with `name`: abstractive for an extractive model, and vice versa."""
    return WRITER if quotes(name) else summ_core.DEFAULT_MODEL


# The core keeps the default's weights by itself, since `headline` uses them too.
@st.cache_resource(max_entries=6, show_spinner="Loading the model…")
def get_model(name: str) -> Summarizer:
    if name not in catalogue():  # a visitor may name a model, never a folder
        raise SummscopeError(f"There is no model named {name!r} here.")
    if OWN_FOLDER and name.startswith(_OWN):
        return summ_core.load(Path(OWN_FOLDER, name.removeprefix(_OWN)))
    return _served_model(name) if is_served(name) else summ_core.load(name)


@st.cache_resource(show_spinner=False)
def _served_model(name: str) -> Summarizer:
    """Load a served model and never evict it: it has no weights and its replies cost money."""
    return summ_core.load(name)
