"""Messages that may quote the user's text, which Streamlit would otherwise read as Markdown."""

import re

import streamlit as st


def literal(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def show_error(message: str) -> None:
    st.error(literal(message), icon=":material/error:")


def show_warning(message: str) -> None:
    st.warning(literal(message), icon=":material/warning:")


def show_notes(notes: tuple[str, ...]) -> None:
    if notes:
        st.info(literal(" ".join(notes)), icon=":material/info:")
