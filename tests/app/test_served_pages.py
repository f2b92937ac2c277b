"""The pages, with a model behind a server."""

import pytest

from app import models
from app.batch.calls import wait_for_consent
from app.visitor.links import link_to
from summ_core import SummscopeError
from tests.api.served.mock import MODEL, REPLY, status
from tests.app.pages import open_page, widget


@pytest.fixture(autouse=True)
def added(server, monkeypatch):
    monkeypatch.setattr(models, "_ADDED", [MODEL])
    models.catalogue.clear()
    yield
    models.catalogue.clear()


def said(elements):
    return " ".join(x.value for x in elements).replace("\\", "")


def press(page, label):
    return next(x for x in page.button if x.label.startswith(label)).click().run()


def test_a_visitor_adds_no_model_and_no_link_does(server):
    with pytest.raises(SummscopeError, match="Only the owner"):
        models.add_model("openai:other")
    page = open_page("inspect", model="openai:other", example="ferry")
    assert "no model named 'openai:other'" in said(page.warning)
    assert not server.requests


def test_each_page_says_where_the_text_goes_and_all_share_one_call(server):
    for name in ("summarize", "inspect", "what_if"):
        page = open_page(name, model=MODEL)
        assert (list(page.exception), list(page.error)) == ([], [])
        assert f"sent to {server.host}, on the app's own machine" in said(page.caption)
    assert len(server.requests) == 1


def test_a_failure_is_asked_again_only_on_a_press(server):
    server.answer = lambda request: status(404)
    page = open_page("inspect", model=MODEL).run()
    assert "has no such model" in said(page.error)
    assert len(server.requests) == 1
    server.answer = lambda request: REPLY
    assert not press(page, "Ask the server again").error


def test_prompts_are_compared_and_stay_out_of_the_link(server):
    page = open_page("compare", column=[MODEL.replace(":", "%3A"), "lead-3"])
    press(page, "Add a column")
    widget(page.text_area, "prompt").set_value("For a child: {text}").run()
    assert not page.exception
    assert [x.startswith("For a child") for x in server.asked] == [False, False, True]
    assert server.asked[1].endswith("Say in one sentence what happened.")
    assert "child" not in str(link_to(page.session_state.visit.work, "compare"))


def test_a_batch_pays_only_on_a_press(server, monkeypatch):
    answers = iter([status(404)])
    server.answer = lambda request: next(answers, REPLY)
    page = open_page("batch")
    widget(page.multiselect, "models").set_value([MODEL]).run()
    batch = page.session_state.batch
    rows = len(batch.table.rows)
    assert f"up to {rows} calls" in said(page.caption)
    assert not server.requests

    press(page, "Summarize them")
    batch.report = None  # as when verdicts come
    page.run()
    assert len(server.requests) == rows
    press(page, "Ask the server again for the 1 that failed")
    assert (len(server.requests), batch.report.unchecked()) == (rows + 1, [])

    wait_for_consent(batch)
    assert batch.choices.started_models == [MODEL]
    monkeypatch.setattr(models.get_model(MODEL), "made_from", "another server")
    wait_for_consent(batch)
    assert batch.choices.started_models == []


def test_verifying_asks_again_and_does_not_pay_for_the_draft_twice(server, judge, monkeypatch):
    monkeypatch.setattr("app.columns.checker_is_ready", lambda: True)
    judge.wrong["900"] = "number"
    answers = iter(["Rescuers saved 900 people.", "Rescuers saved 214 people."])
    server.answer = lambda request: next(answers)
    page = open_page("inspect", model=MODEL, example="ferry")
    widget(page.toggle, "verify").set_value(True).run()
    assert (list(page.exception), list(page.error)) == ([], [])
    assert len(server.requests) == 2
    assert "Rescuers saved 900 people." in server.asked[1]
    summary = models.get_model(MODEL).summarize(page.session_state.visit.work.article, verify=True)
    assert (summary.text, len(server.requests)) == ("Rescuers saved 214 people.", 2)
