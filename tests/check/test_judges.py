"""How the default checker is found, fetched and shared, and how its verdicts are kept."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from summ_core import SummscopeError, check, checker_is_ready
from summ_core.check.kept import KeptJudge
from summ_core.io import hub
from tests.check.story import STORY

REWORDED = "The council did approve the toll."
judges = sys.modules["summ_core.check.judges"]


@pytest.fixture
def unfetched(monkeypatch, tiny_checker):
    """Our part is there, but the base model has yet to come."""
    monkeypatch.delenv("SUMMSCOPE_CHECKER")
    monkeypatch.setattr(judges, "WEIGHTS", tiny_checker / "checker.safetensors")
    monkeypatch.setattr(judges, "_failures", {})
    monkeypatch.setattr(hub, "cached_folder", lambda name: None)
    judges._trained.cache_clear()
    yield
    judges._trained.cache_clear()


def test_with_no_checker_the_result_says_why(monkeypatch, tmp_path):
    for setting, cause in [("none", "turned off"), (str(tmp_path), "there is no")]:
        monkeypatch.setenv("SUMMSCOPE_CHECKER", setting)
        result = check(STORY, "It cost $9 million.")
        assert (checker_is_ready(), result.score, result.model) == (False, None, None)
        assert cause in result.note
        assert result.findings[0].kind == "number"
        with pytest.raises(SummscopeError, match=cause):
            check(STORY, REWORDED, "checker")


def test_a_failed_download_is_not_tried_again_until_the_model_is_there(
    unfetched, monkeypatch, tiny_checker
):
    tries = []

    def fetch(name):
        tries.append(name)
        if folder := hub.cached_folder(name):
            return folder
        raise SummscopeError("The network is down.")

    monkeypatch.setattr(hub, "fetch", fetch)
    notes = {check(STORY, REWORDED).note for _ in range(3)}
    assert (notes, len(tries)) == ({"There is no verdict. The network is down."}, 1)
    monkeypatch.setattr(hub, "cached_folder", lambda name: tiny_checker)
    assert check(STORY, REWORDED).has_verdict


def test_threads_share_one_checker_that_is_fetched_with_one_notice(
    unfetched, monkeypatch, tiny_checker, capsys
):
    monkeypatch.setattr(hub, "fetch", lambda name: tiny_checker)
    assert not checker_is_ready()
    with ThreadPoolExecutor(4) as pool:
        (score,) = set(pool.map(lambda _: check(STORY, REWORDED).score, range(4)))
    assert score > 0.5
    assert capsys.readouterr().err.count("Fetching") == 1


def test_a_kept_verdict_is_not_asked_for_again_and_holds_no_words(judge):
    judge.wrong = {"shut": "negation"}
    summary = "The bridge is shut. The ferry runs. The ferry runs."
    first = check(STORY, summary, KeptJudge("checker"))
    assert check(STORY, summary, KeptJudge("checker")) == first
    check(STORY, "The ferry runs. The toll is low.", KeptJudge("checker"))
    check(f"{STORY} It rained.", "The ferry runs.", KeptJudge("checker"))
    assert [claims for _, claims in judge.calls] == [
        ["The bridge is shut.", "The ferry runs."],
        ["The toll is low."],
        ["The ferry runs."],
    ]
    assert first == check(STORY, summary)
    file = KeptJudge("checker")._file
    assert b"ferry" not in file.read_bytes()
    file.write_bytes(b"damaged" * 100)
    assert check(STORY, summary, KeptJudge("checker")) == first
