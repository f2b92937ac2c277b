"""Downloads of a whole inspection."""

import streamlit as st

from summ_core import Trace


def export_buttons(trace: Trace, key: str = "") -> None:
    exports = [
        ("Offline page", trace.to_html, "html", "text/html"),
        ("JSON", trace.to_json, "json", "application/json"),
    ]
    with st.container(horizontal=True):
        for label, make, suffix, kind in exports:
            st.download_button(
                label,
                make,
                f"summscope-trace.{suffix}",
                kind,
                key=f"export-{suffix}-{key}",
                icon=":material/download:",
                on_click="ignore",
            )
