"""The least that a Streamlit app with our pages can do: the floor under `benchmarks.waits`."""

from functools import partial

import streamlit as st


def show(title: str) -> None:
    st.html(f"<p id={title}>{title}</p>")


pages = [
    st.Page(partial(show, title), title=title, url_path=title.lower())
    for title in ("Summarize", "Inspect", "Compare")
]
st.navigation(pages, position="top").run()
