"""Waiting for a served model. The call has its own thread, so a click never ends or repeats it."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from html import escape
from typing import Any

import streamlit as st

from app.components.messages import RetryableError
from app.computing.cpu_queue import POLL_SECONDS, stop_if_unwanted
from summ_core import SummscopeError

Listener = Callable[[str], None]

_CALLS = ThreadPoolExecutor(4, "served")  # at once, for all visitors


class Reply:
    def __init__(self, ask: Callable[[Listener], Any]) -> None:
        self.text = ""  # so far
        self.future: Future[Any] = _CALLS.submit(ask, self._hear)

    def _hear(self, text: str) -> None:
        self.text = text


def awaited(reply: Reply, label: str, forget: Callable[[], None]) -> Any:
    """Wait for a served model's reply and return its result, showing the text as it streams.

    `label` is shown during the wait, and `forget` drops the reply from the caller's cache. A
    failure raises `RetryableError`, and stays cached until the visitor asks again.
    """
    try:
        if not reply.future.done():
            _stream(reply, label)
    finally:
        if reply.future.cancel():  # the visitor has moved on before it began
            forget()
    try:
        return reply.future.result()
    except SummscopeError as error:
        raise RetryableError(str(error), forget) from None


def _stream(reply: Reply, label: str) -> None:
    with st.spinner(label):
        place, shown = st.empty(), ""
        while wait([reply.future], POLL_SECONDS).not_done:
            stop_if_unwanted()
            if reply.text != shown:
                shown = reply.text
                place.html(f'<p class="streamed">{escape(shown)}</p>')
        place.empty()
