"""Keeps a visitor's work in their own browser tab, so that a reload loses nothing."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import streamlit as st
from pydantic import BaseModel, ValidationError

from app.work import Link, Work

_JS = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


class _Stored(BaseModel):
    link: Link | None = None
    drafts: dict[str, str]


def tab_storage(
    visit: str,
    work: Work,
    is_restored: bool,
    waits: bool,
    restore: Callable[[Link | None, dict[str, str]], None],
) -> None:
    """`restore` hears an earlier visit's work, and any text that a box lost before sending it."""

    def receive() -> None:
        with suppress(ValidationError):
            stored = _Stored.model_validate(st.session_state["tab-storage"]["stored"])
            restore(stored.link, stored.drafts)

    data: dict[str, object] = {"visit": visit, "link": work.link(), "texts": work.texts()}
    data |= {"isRestored": is_restored, "waits": waits}
    component = st.components.v2.component("tab_storage", js=_JS)
    component(data=data, key="tab-storage", on_stored_change=receive, height=0)
