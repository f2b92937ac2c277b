"""What to say when a model cannot be shown: it lacks a mechanism, or it is not here yet."""

import streamlit as st

import summ_core
from app.components.messages import literal
from app.models import METHODS, catalogue, is_served, title_of
from app.visitor import session
from summ_core import ModelInfo

_NAMES = {name: method.title for name, method in METHODS.items()} | {"attention": "neural network"}


def show_lack(mechanism: str) -> None:
    """Tell the visitor that the chosen model lacks `mechanism`, and offer a model that has it."""
    others = [info for info in catalogue().values() if _has(info, mechanism)]
    lack = f"{literal(title_of(session.current().model))} has no {_NAMES[mechanism]}."
    if is_served(session.current().model):
        lack = "A server shows nothing of its model's attention or states."
    if not others:
        st.info(f"{lack} No model here has; `summscope train` makes a `C11100`, which does.")
        return
    st.info(lack, icon=":material/info:")
    label = f"Switch to {literal(others[0].title)}"
    if st.button(
        label, key=f"offer-{mechanism}", on_click=session.use_model, args=[others[0].name]
    ):
        st.rerun()  # the button may be in a fragment


def _has(info: ModelInfo, mechanism: str) -> bool:
    return bool(info.mechanisms) if mechanism == "attention" else mechanism in info.mechanisms


def is_ready(name: str, key: str = "") -> bool:
    """Return whether the model `name` can run now. If not, show why, and offer any download.

    `key` tells apart the download buttons on one page.
    """
    info = catalogue()[name]
    if info.needs:
        st.info(literal(info.needs), icon=":material/extension:")
    elif info.download_megabytes:
        st.info(
            f"{literal(info.title)} must be downloaded once from Hugging Face: "
            f"**{info.download_megabytes:,} MB**.",
            icon=":material/download:",
        )
        if st.button("Download the model", type="primary", key=f"download-{key}"):
            _download(name, info.download_megabytes)
    return not (info.needs or info.download_megabytes)


def _download(name: str, megabytes: int) -> None:
    bar = st.progress(0.0, "Connecting…")

    def report(share: float) -> None:
        bar.progress(share, f"{share * megabytes:,.0f} of {megabytes:,} MB")

    summ_core.download(name, report)
    catalogue.clear()
    st.rerun()
