from threading import Semaphore

import pytest
import streamlit as st
from streamlit.components.v2 import manifest_scanner

import summ_core
from app.computing import checker_queue


class HeldChecker:
    """A known judge in the app's own thread. It gives a verdict only when a test lets it."""

    def __init__(self, judge):
        self.judge, self._verdicts = judge, judge.verdicts
        self._allowed, self._asked = Semaphore(0), Semaphore(0)

    def verdicts(self, statements, claims):
        for verdict in self._verdicts(statements, claims):
            self._asked.release()
            assert self._allowed.acquire(timeout=120)
            yield verdict

    def let_through(self, count):
        """Return once that many verdicts have been given, and the next is asked for."""
        for _ in range(count):
            self._allowed.release()
        for _ in range(count + 1):
            assert self._asked.acquire(timeout=120)
        self._asked.release()

    def finish(self):
        self._allowed.release(10_000)
        if thread := checker_queue.QUEUE.thread:
            thread.join()


@pytest.fixture(autouse=True)
def no_checker(monkeypatch):
    """Or its thread would run on into the next test."""
    monkeypatch.setenv("SUMMSCOPE_CHECKER", "none")


@pytest.fixture
def checker(judge, monkeypatch):
    held = HeldChecker(judge)
    monkeypatch.setattr(judge, "verdicts", held.verdicts)
    monkeypatch.setattr(summ_core, "checker_is_ready", lambda: True)
    yield held
    held.finish()


@pytest.fixture(autouse=True)
def fresh_caches(monkeypatch):
    # Each AppTest would search every installed package for components, and we use none.
    monkeypatch.setattr(manifest_scanner, "scan_component_manifests", list)
    yield
    st.cache_resource.clear()
