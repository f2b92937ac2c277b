"""Keeps a visitor's work in their own browser tab, so that a reload loses nothing."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from app.components.scripts import draw_script
from app.widgets import on_report

_SCRIPT = Path(__file__).with_suffix(".js")


class Typed(BaseModel):
    """This holds a text, and the key of the widget that it was typed into."""

    key: str
    text: str


class Message(BaseModel):
    """This is what the browser tab sends the server: its stored work and any unsent typing."""

    id: str
    work: dict[str, Any] | None = None  # an earlier visit's; empty if there was none
    follows_link: bool = False  # the visit began with a link, and not with a reload
    drafts: dict[str, Typed] = {}  # by box: text that was typed, and that the box never sent
    cannot_save: bool = False


def tab_storage(key: str, data: dict[str, Any], receive: Callable[[Any], None]) -> None:
    draw_script(_SCRIPT, key, data, on_message_change=on_report(key, "message", receive), height=0)
