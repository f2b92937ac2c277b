"""Threads are sized by the processors that the process may use, and not by the host's."""

import os

import pytest
import torch

from summ_core import processes


@pytest.fixture
def environment(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    del os.environ["OMP_NUM_THREADS"]
    return os.environ


def test_the_count_follows_the_affinity(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {5}, raising=False)
    assert processes.processors() == 1


@pytest.mark.parametrize(("given", "expected"), [({}, "3"), ({"OMP_NUM_THREADS": "9"}, "9")])
def test_the_app_takes_half_of_them(given, expected, environment, monkeypatch, summscope):
    environment.update(given)
    monkeypatch.setattr("joblib.cpu_count", lambda: 6)
    monkeypatch.setattr(os, "execv", lambda *arguments: None)
    monkeypatch.setattr("subprocess.call", lambda arguments: 0)
    summscope("app")
    assert environment["OMP_NUM_THREADS"] == expected


@pytest.mark.parametrize(("given", "expected"), [({}, [6]), ({"OMP_NUM_THREADS": "64"}, [])])
def test_any_other_use_takes_no_more_than_all(given, expected, environment, monkeypatch):
    environment.update(given)
    counts = []
    monkeypatch.setattr("joblib.cpu_count", lambda: 6)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 64)
    monkeypatch.setattr(torch, "set_num_threads", counts.append)
    processes.fit_threads.cache_clear()
    processes.find_device()
    processes.find_device()
    assert counts == expected
