import gc
import io
import os
import sys
from pathlib import Path

import pytest
import torch
from hypothesis import settings

from summ_core.cli import main
from tests.api.served.mock import KEY, mock_server
from tests.checkers import KnownJudge, tiny_checker_in

torch.set_num_threads(1)
os.environ.setdefault("OMP_NUM_THREADS", "1")  # for subprocesses: the suite has its own workers
for name in [name for name in os.environ if name.startswith("OPENAI_")]:
    del os.environ[name]  # a developer's own server and key are never used

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # Streamlit collects after each run of a page, and would go through all of torch


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """This comes before any fixture, so that a server gets the checker by its environment."""
    if item.get_closest_marker("slow"):
        os.environ.pop("SUMMSCOPE_CHECKER", None)
    else:
        os.environ["SUMMSCOPE_CHECKER"] = str(tiny_checker_in(item.config.rootpath))


def pytest_runtest_teardown():
    torch.set_flush_denormal(False)  # training turns it on, and hypothesis then draws no floats


@pytest.fixture(scope="session")
def tiny_checker(pytestconfig):
    """The folder of a checker that doubts any claim with a word piece that the text lacks."""
    return tiny_checker_in(pytestconfig.rootpath)


@pytest.fixture
def judge(monkeypatch, tmp_path_factory):
    """A `KnownJudge` stands in for every checker, in this process."""
    known, judges = KnownJudge(), sys.modules["summ_core.check.judges"]
    monkeypatch.setattr(judges, "_default", lambda: known)
    monkeypatch.setattr(judges, "other_judge", lambda name: known)
    monkeypatch.setenv("SUMMSCOPE_CACHE", str(tmp_path_factory.mktemp("cache")))  # for kept ones
    return known


@pytest.fixture
def server(monkeypatch):
    """A mock on loopback, which is the server that the owner has named."""
    with mock_server() as mock:
        monkeypatch.setenv("OPENAI_BASE_URL", mock.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        yield mock


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ["SUMMSCOPE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("SUMMSCOPE_DATA")
    if not folder:
        pytest.skip("needs the corpora: make test-full DATA=folder")
    return Path(folder)


@pytest.fixture
def summscope(monkeypatch, capsys):
    """Runs a command, and returns what it exits with, its output and its remarks."""

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["summscope", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run
