"""An expander whose content is made only while it is open."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from app.widgets import Binding, bound


def lazy_expander(label: str, to: Binding) -> DeltaGenerator | None:
    """Draw an expander whose open state is bound to `to`, and return it if open, else None."""
    drawn: list[DeltaGenerator] = []

    def draw(label: str, value: bool, **more: Any) -> None:
        drawn.append(st.expander(label, expanded=value, **more))

    return drawn[0] if bound(draw, label, to=to) else None
