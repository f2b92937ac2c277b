"""What a page says before a text goes to a server."""

import streamlit as st

from app.components.messages import literal
from app.models import is_served, server_of

SENDING = ":material/cloud_upload:"


def show_server(*names: str) -> None:
    """Show a caption on where the text is sent, if any of the named models runs on a server.

    All served models share one server.
    """
    with st.container(key="if-any-server"):  # always there, as what moves is drawn anew
        if name := next(filter(is_served, names), None):
            st.caption(f"{SENDING} Your text is sent to {literal(server_of(name))}.")
