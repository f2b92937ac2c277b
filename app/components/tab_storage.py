"""Keeps a visitor's work in their own browser tab, so that a reload loses nothing."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import streamlit as st
from pydantic import BaseModel, ValidationError

from app.work import Link, Work

_JS = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


class Stored(BaseModel):
    link: Link | None = None  # an earlier visit's work
    drafts: dict[str, str]  # text that a box lost before it was sent
    is_reload: bool = False


def tab_storage(
    visit: str,
    work: Work,
    is_restored: bool,
    waits: bool,
    restore: Callable[[Stored], None],
) -> None:
    def receive() -> None:
        with suppress(ValidationError):
            restore(Stored.model_validate(st.session_state["tab-storage"]["stored"]))

    data: dict[str, object] = {"visit": visit, "link": work.link(), "texts": work.texts()}
    data |= {"isRestored": is_restored, "waits": waits}
    component = st.components.v2.component("tab_storage", js=_JS)
    component(data=data, key="tab-storage", on_stored_change=receive, height=0)
