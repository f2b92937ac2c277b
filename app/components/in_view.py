"""Holding back the first chart until the visitor scrolls to it.

It brings 5 MB of script, which would freeze the page just as they begin to point at words.
"""

from pathlib import Path

import streamlit as st

SEEN = "has_seen_a_chart"

_JS = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_HEIGHT = 420


def is_chart_due(key: str) -> bool:
    """Say whether the visitor has scrolled to a chart yet, so that charts may be drawn.

    If not, draw a placeholder that reports when it comes into view.
    """
    if not st.session_state.get(SEEN):
        st.components.v2.component("in_view", js=_JS)(
            key=f"in-view-{key}",
            on_seen_change=lambda: st.session_state.update({SEEN: True}),
            height=_HEIGHT,
        )
    return bool(st.session_state.get(SEEN))
