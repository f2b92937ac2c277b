"""Showing that work is under way."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

_PATIENCE, _PAUSE = 1.0, 0.3  # seconds before the bar, and between its moves


@contextmanager
def waiting(label: str) -> Iterator[Callable[[float], None]]:
    """Show a spinner, and yield a callback for progress from 0 to 1. Long work gets a bar too."""
    due = time.monotonic() + _PATIENCE

    def report(share: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            bar.progress(min(1.0, share))
            due = time.monotonic() + _PAUSE

    with st.spinner(label):
        bar = st.empty()
        yield report
        bar.empty()
