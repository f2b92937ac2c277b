"""Sharing the processor among visitors, so that none can keep the others waiting for long."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from threading import Condition

import streamlit as st

_AT_ONCE = 2


class Turns:
    """First come, first served; but an address that is being served lets the others go first."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._change = Condition()
        self._served: list[Hashable] = []
        self._waiting: list[tuple[object, Hashable]] = []

    def take(self, address: Hashable) -> None:
        ticket = (object(), address)
        with self._change:
            self._waiting.append(ticket)
            self._change.wait_for(lambda: self._next() is ticket)
            self._waiting.remove(ticket)
            self._served.append(address)
            self._change.notify_all()

    def give_back(self, address: Hashable) -> None:
        with self._change:
            self._served.remove(address)
            self._change.notify_all()

    def _next(self) -> object:
        if len(self._served) >= self._at_once:
            return None
        return min(self._waiting, key=lambda ticket: self._served.count(ticket[1]))


_TURNS = Turns(_AT_ONCE)


@contextmanager
def turn() -> Iterator[Callable[[], None]]:
    """Long work calls what this yields between its pieces, to queue again."""
    address = st.context.ip_address

    def give_way() -> None:
        _TURNS.give_back(address)
        _TURNS.take(address)

    _TURNS.take(address)
    try:
        yield give_way
    finally:
        _TURNS.give_back(address)
