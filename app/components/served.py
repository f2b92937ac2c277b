"""What a page says before a text goes to a server."""

import streamlit as st

from app.components.messages import literal
from app.models import is_served, server_of

SENDING = ":material/cloud_upload:"


def show_server(*names: str) -> None:
    """Say where the text is sent, if any of these models is served. They share one server."""
    with st.container(key="if-any-server"):  # always there, as what moves is drawn anew
        if name := next(filter(is_served, names), None):
            st.caption(f"{SENDING} Your text is sent to {literal(server_of(name))}.")
