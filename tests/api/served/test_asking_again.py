"""`verify`, which asks again with the finding."""

import pytest

import summ_core
from tests.api.served.mock import MODEL, STORY, status

OPENING, ENDING = "The museum is closing.", "Tickets are good until June."
FALSE, TRUE = "The work will cost 90,000 euros.", "The repairs will cost 40,000 euros."
EVIDENCE = "Director Ada Quill said the work will cost 40,000 euros."


@pytest.fixture
def judge(judge):
    judge.wrong = dict.fromkeys(["90,000", "80,000", "70,000", "cafe shuts"], "number")
    return judge


def summarize(server, *answers):
    left = iter(answers)
    server.answer = lambda request: next(left)
    summary = summ_core.load(MODEL).summarize(STORY, verify=True)
    assert next(left, None) is None
    return summary


def test_a_supported_reply_is_one_call(server, judge):
    summary = summarize(server, f"{OPENING} {TRUE}")
    assert (summary.text, summary.repairs) == (f"{OPENING} {TRUE}", ())


@pytest.mark.parametrize("again", [TRUE, f'Here it is:\n\n"{TRUE}"', f"{OPENING} {TRUE} {ENDING}"])
def test_only_the_doubtful_sentence_is_written_again(server, judge, again):
    summary = summarize(server, f"{OPENING} {FALSE} {ENDING}", again)
    assert summary.text == f"{OPENING} {TRUE} {ENDING}"
    (repair,) = summary.repairs
    assert (repair.outcome, repair.replacement, repair.place) == ("rewritten", TRUE, 1)
    assert [x.sentence for x in repair.rejected] == [FALSE]
    assert [x["role"] for x in server.requests[1]["messages"]] == ["user", "assistant", "user"]
    for told in (FALSE, repair.rejected[0].reason, EVIDENCE):
        assert told in server.asked[1]


def test_after_two_tries_the_evidence_is_quoted_and_later_sentences_are_still_found(server, judge):
    tries = ["It will cost 80,000 euros.", "It will cost 70,000 euros."]
    summary = summarize(server, f"{FALSE} The cafe shuts. {ENDING}", *tries, "The cafe is open.")
    assert summary.text == f"{EVIDENCE} The cafe is open. {ENDING}"
    assert [(x.outcome, x.place) for x in summary.repairs] == [("quoted", 0), ("rewritten", 1)]
    assert [x.sentence for x in summary.repairs[0].rejected] == [FALSE, *tries]
    assert "80,000" in server.asked[2]


def test_a_failure_on_asking_again_loses_no_draft(server, judge):
    summary = summarize(server, f"- {EVIDENCE}\n- {FALSE}\n- {ENDING}", status(404))
    assert summary.text == f"- {EVIDENCE}\n- {ENDING}"
    assert summary.repairs[0].outcome == "left out"
    assert "could not be asked again" in summary.notes[0]


def test_a_reply_of_which_nothing_can_stay_ends_as_a_quotation(server, judge):
    judge.wrong |= dict.fromkeys(["Penguins", "Zebras"], "name")
    summary = summarize(server, "- Penguins flew south.\n- Zebras ate lunch.", status(404))
    assert summary.text == summary.repairs[1].replacement != ""
    assert summary.text in STORY
    assert [(x.outcome, x.place) for x in summary.repairs] == [("left out", 0), ("quoted", 0)]


def test_without_a_checker_nothing_is_paid_for(server, monkeypatch):
    monkeypatch.setenv("SUMMSCOPE_CHECKER", "none")
    with pytest.raises(summ_core.SummscopeError, match="cannot be verified"):
        summ_core.load(MODEL).summarize(STORY, verify=True)
    assert not server.requests
