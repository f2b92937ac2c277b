"""The app's style sheets."""

from functools import cache
from pathlib import Path

import streamlit as st

from summ_core import viewer_assets


def use_styles() -> None:
    st.html(f"<style>{_sheets()}</style>")


@cache
def _sheets() -> str:
    """Return all the app's CSS as one string, after the viewers' theme that defines its colours."""
    own = sorted((Path(__file__).parents[1] / "styles").glob("*.css"))
    return "\n".join(
        [viewer_assets(".css", "theme", "cards"), *(x.read_text("utf-8") for x in own)]
    )
