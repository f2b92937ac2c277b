"""The Check page, and how verdicts reach every page."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import summ_core
from app.columns import PASTED, Column
from app.components.checks import LOADING
from app.computing.checker_queue import QUEUE
from app.examples import ANSWERS, EXAMPLES
from app.visitor.session import Visit
from app.visitor.texts import Checked
from app.visitor.work import Work
from summ_core import SummscopeError
from tests.app.pages import open_page, widget
from tests.app.test_batch_state import press
from tests.systems import ROWS

TEXT, OTHER_TEXT = ROWS[0]["text"], ROWS[1]["text"]
SUMMARY = "The council shut a bridge. Trams will go round. It costs $9 million."


def checks_drawn(page):
    """Each check that the page has handed to a viewer."""
    assert not page.exception
    sent = [json.loads(x.proto.json) for x in page.get("bidi_component") if x.proto.json]
    holders = [data.get("trace", data) for data in sent]
    return [x["check"] for x in holders if x.get("check")]


def supports(page):
    return [sentence["support"] for sentence in checks_drawn(page)[0]["sentences"]]


def check_page(summary=SUMMARY):
    visit = Visit({})
    visit.work.type_in("source", TEXT)
    return widget(open_page("check", visit).text_area, "checked").set_value(summary).run()


def test_it_opens_on_an_llms_summary_and_what_that_leaves_out():
    (check,) = checks_drawn(open_page("check"))
    assert check["summary"] == ANSWERS["ferry"]
    assert check["omissions"]["completeness"] < 1


def test_the_page_is_drawn_first_and_verdicts_come_one_by_one(checker):
    checker.judge.wrong["Trams"] = "name"
    page = check_page()
    assert supports(page) == [None, None, None]
    assert checks_drawn(page)[0]["note"] is None
    checker.let_through(2)
    assert supports(page.run()) == [0.9, 0.1, None]
    checker.finish()
    assert supports(page.run()) == [0.9, 0.1, 0.9]
    assert len(checker.judge.calls) == 1


def test_the_page_says_that_the_model_loads_until_its_first_verdict(checker, monkeypatch):
    def says_so(page):
        return any(LOADING in text.value for text in page.markdown)

    monkeypatch.setattr(QUEUE, "has_loaded", False)
    page = check_page()
    assert says_so(page)
    checker.let_through(1)
    assert not says_so(page.run())


@pytest.mark.parametrize("name", ["summarize", "inspect", "what_if", "compare"])
def test_no_page_waits_for_a_verdict(checker, name):
    visit = Visit({})
    work = visit.work
    work.type_in("article", TEXT)
    work.model, work.columns = "headline", [Column(PASTED, {}, SUMMARY), Column("headline", {})]
    page = open_page(name, visit)
    verdicts = [check["has_verdict"] for check in checks_drawn(page)]
    assert not any(verdicts[:1] if name == "summarize" else verdicts)  # its second only quotes
    checker.finish()
    assert {check["has_verdict"] for check in checks_drawn(page.run())} == {True}


def test_a_recorded_verdict_comes_at_once_and_needs_no_checker(judge, monkeypatch):
    recorded = summ_core.check(TEXT, SUMMARY)
    monkeypatch.setattr("app.components.checks.recorded_check", lambda *_: recorded)
    assert supports(check_page()) == [0.9, 0.9, 0.9]
    assert len(judge.calls) == 1


@pytest.mark.parametrize("is_private", [False, True])
def test_without_a_checker_only_the_owner_can_download_it(monkeypatch, judge, is_private):
    downloads = []
    monkeypatch.setattr("app.models.IS_PRIVATE", is_private)
    monkeypatch.setattr(summ_core, "download", lambda name, progress: downloads.append(name))
    page = check_page()
    (check,) = checks_drawn(page)
    assert (check["score"], check["note"][:19]) == (None, "There is no verdict")
    assert [x["kind"] for x in check["sentences"][2]["findings"]] == ["number"]
    assert (judge.calls, downloads) == ([], [])
    assert any(x.label == "Download the checker" for x in page.button) == is_private
    if is_private:
        press(page, "Download the checker")
        assert downloads == ["checker"]


def test_a_checker_that_fails_says_why_and_is_not_asked_again_unbidden(checker, monkeypatch):
    def fail(*_):
        failures.append(1)
        raise SummscopeError("The disk is full.")

    page, failures = check_page(""), []
    checker.finish()
    monkeypatch.setattr(checker.judge, "verdicts", fail)
    widget(page.text_area, "checked").set_value(SUMMARY).run()
    checker.finish()
    assert "The disk is full" in page.run().run().warning[0].value
    assert failures == [1]
    monkeypatch.setattr(checker.judge, "verdicts", checker.verdicts)
    press(page, "Try again")
    checker.finish()
    assert None not in supports(page.run())


def test_a_text_that_cannot_be_checked_is_named_and_kept():
    page = check_page("?!")
    assert "The summary has no words" in page.error[0].value
    assert [x.value for x in page.text_area] == [TEXT, "?!"]


@given(st.permutations([("source", TEXT), ("checked", SUMMARY), ("source", "")]))
def test_the_boxes_may_be_filled_in_any_order(edits):
    work = Work()
    for edit in [*edits, ("source", OTHER_TEXT)]:
        work.type_in(*edit)
    work, _ = Work.from_storage(json.loads(json.dumps(work.to_storage())))
    assert (work.article, work.texts.text.checked.summary) == (OTHER_TEXT, SUMMARY)
    assert all(text.article for text in work.texts.own.values())
    work.texts.show("ferry")
    assert (work.article, work.texts.text.checked) == (
        EXAMPLES["ferry"].text,
        Checked(ANSWERS["ferry"]),
    )


def test_a_models_summary_takes_no_typed_one_away():
    texts = Work().texts
    for typed in ("First.", "Second."):
        texts.type_summary(typed)
        texts.show_summary("The model's.")
    brought = []
    for _ in range(3):
        texts.bring_back()
        brought.append(texts.text.checked.summary)
    assert brought == ["Second.", "First.", "Second."]
