"""The recorded verdicts are whole and fresh. `python -m benchmarks.record_verdicts` renews them."""

import json

import pytest

import summ_core
from benchmarks.record_verdicts import Recorder, given_pairs, written_pairs
from summ_core.check.judges import identity_of
from summ_core.course import recorded


@pytest.fixture(autouse=True)
def no_checker(monkeypatch):
    monkeypatch.setenv("SUMMSCOPE_CHECKER", "none")


def test_they_are_the_shipped_checkers(monkeypatch):
    monkeypatch.delenv("SUMMSCOPE_CHECKER")
    assert recorded.read_records()["checker"] == identity_of("checker")


@pytest.mark.parametrize("pairs", [given_pairs, written_pairs])
def test_every_example_and_lesson_has_its_verdict_without_a_checker(pairs):
    checks = [summ_core.recorded_check(*pair) or summ_core.check(*pair) for pair in pairs()]
    assert checks
    assert [check.summary for check in checks if not check.has_verdict] == []


def test_a_record_gives_the_check_back_until_its_question_changes(judge, monkeypatch):
    text, summary = "The mill shut in May. Ann Okoro ran it.", "Ann Okoro shut the mill."
    judge.wrong["shut"] = "joined"
    monkeypatch.setattr("benchmarks.record_verdicts.open_judge", lambda name: judge)
    recorder = Recorder()
    live = summ_core.check(text, summary, recorder)
    assert live.doubtful
    record = json.loads(json.dumps(recorder.record))
    pairs = {recorded.digest(text, x): record for x in (summary, "Ann Okoro sold it.")}
    monkeypatch.setattr(recorded, "read_records", lambda: {"pairs": pairs})
    assert summ_core.recorded_check(text, summary) == live
    assert summ_core.recorded_check(text, "Ann Okoro sold it.") is None
    assert summ_core.recorded_check(text, "It was never recorded \ud83d.") is None
    assert len(judge.calls) == 1
