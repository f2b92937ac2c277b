"""Running a fragment again and again, but never just after a click.

Streamlit's own `run_every` names the page with each tick, and so can undo a click on another page.
"""

from pathlib import Path

import streamlit as st

_JS = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def keep_running(key: str) -> None:
    """Rerun the calling Streamlit fragment at intervals, from a timer in the browser."""
    st.components.v2.component("ticker", js=_JS)(key=f"ticker-{key}", on_tick_change=lambda: None)
