"""Sharing the processor among visitors, so that none can keep the others waiting for long."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Condition

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

POLL_SECONDS = 0.1

_AT_ONCE = 2


@dataclass(eq=False)
class Ticket:
    address: Hashable
    is_present: Callable[[], bool] = lambda: True


class Turns:
    """This queue lets `at_once` jobs use the processor at a time, in order of arrival.

    A visitor who already has a job running goes last.
    """

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._change = Condition()
        self._served: list[Ticket] = []
        self._waiting: list[Ticket] = []

    def take(self, ticket: Ticket, while_waiting: Callable[[], None] = lambda: None) -> None:
        """Block until `ticket` gets its turn on the processor.

        `while_waiting` is called meanwhile, and may raise to leave the queue.
        """
        with self._change:
            self._waiting.append(ticket)
        try:
            while not self._is_served_soon(ticket):
                while_waiting()
        except BaseException:
            self.give_back(ticket)
            raise

    def give_back(self, ticket: Ticket) -> None:
        with self._change:
            self._served = [other for other in self._served if other is not ticket]
            self._waiting = [other for other in self._waiting if other is not ticket]
            self._change.notify_all()

    def _is_served_soon(self, ticket: Ticket) -> bool:
        with self._change:
            if not self._change.wait_for(lambda: self._next() is ticket, POLL_SECONDS):
                return False
            self._waiting.remove(ticket)
            self._served.append(ticket)
            self._change.notify_all()
            return True

    def _next(self) -> Ticket | None:
        # A search cannot be stopped midway. One whose visitor has left runs on without a turn,
        # but only a few may, or coming and going would start any number of them.
        present = sum(ticket.is_present() for ticket in self._served)
        if present >= self._at_once or len(self._served) >= 2 * self._at_once:
            return None
        addresses = [ticket.address for ticket in self._served]
        return min(self._waiting, key=lambda ticket: addresses.count(ticket.address))


_TURNS = Turns(_AT_ONCE)


@contextmanager
def turn() -> Iterator[Callable[[], None]]:
    """Wait for a turn in the visitors' shared processor queue, and hold it during the block.

    Long work calls the yielded function between its pieces, to let others go first.
    """
    ticket = Ticket(st.context.ip_address, presence())

    def give_way() -> None:
        _TURNS.give_back(ticket)
        stop_if_unwanted()
        _TURNS.take(ticket, stop_if_unwanted)

    give_way()
    try:
        yield give_way
    finally:
        _TURNS.give_back(ticket)


def presence() -> Callable[[], bool]:
    """Return a function that tells any thread whether this run's visitor is still connected."""
    if (context := get_script_run_ctx()) and runtime.exists():
        server, session = runtime.get_instance(), context.session_id
        return lambda: server.is_active_session(session)
    return lambda: True


def stop_if_unwanted() -> None:
    """End this script run if the visitor has left or has triggered a newer run.

    It only reads the session's state, since Streamlit ends such a run at any read of that state.
    """
    st.session_state.get("page")
