"""Messages that may quote the user's text, which Streamlit would otherwise read as Markdown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from summ_core import SummscopeError


def literal(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


@contextmanager
def reporting_errors() -> Iterator[None]:
    try:
        yield
    except SummscopeError as error:
        st.error(literal(str(error)), icon=":material/error:")


def show_warning(message: str) -> None:
    st.warning(literal(message), icon=":material/warning:")


def show_notes(notes: tuple[str, ...]) -> None:
    if notes:
        st.info(literal(" ".join(notes)), icon=":material/info:")
