"""Messages that may quote the user's text, which Streamlit would otherwise read as Markdown."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from summ_core import SummscopeError


class RetryableError(SummscopeError):
    """This error says that a call to a served model failed, and lets the visitor try again.

    Each try may cost money, so the failure stays cached until the callback `forget` drops it.
    """

    def __init__(self, message: str, forget: Callable[[], None]) -> None:
        super().__init__(message)
        self.forget = forget


def literal(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


@contextmanager
def reporting_errors(key: str = "") -> Iterator[None]:
    """Catch a `SummscopeError` raised in the block, and show it as an error message on the page.

    `key` tells apart the places on one page that may each call a server.
    """
    try:
        yield
    except SummscopeError as error:
        st.error(literal(str(error)), icon=":material/error:")
        if isinstance(error, RetryableError):
            label, icon = "Ask the server again", ":material/refresh:"
            st.button(label, key=f"ask-again-{key}", icon=icon, on_click=error.forget)


def show_warning(message: str) -> None:
    st.warning(literal(message), icon=":material/warning:")


def show_notes(notes: tuple[str, ...]) -> None:
    if notes:
        st.info(literal(" ".join(notes)), icon=":material/info:")
