"""A model behind a server, in the app that `--add` starts."""

import re
import shlex
import sys
from threading import Event

import pytest
from playwright.sync_api import expect

from tests.api.served.mock import KEY, MODEL, chunk, mock_server, saying
from tests.browser.actions import settle
from tests.browser.serving import serving

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def served(browser, tiny_checker):
    app = f"{shlex.quote(sys.executable)} -m summ_core app --port $PORT --add {MODEL}"
    with mock_server() as server:
        named = {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": KEY}
        with serving(app, SUMMSCOPE_CHECKER=str(tiny_checker), **named) as address:
            yield server, address


def test_the_text_streams_in_as_text_and_a_click_meanwhile_repeats_no_call(page, served):
    server, address = served
    goes_on, frames = Event(), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda x: frames.append(x)))
    opening = "Tickets cost $5 and **$6** <b>each</b>"
    server.answer = lambda request: [chunk(content=opening), goes_on, *saying(" on the ferry.")]
    page.goto(f"{address}/?model={MODEL}&example=ferry")
    expect(
        page.get_by_text(f"Your text is sent to {server.host}, on this machine.")
    ).to_be_visible()
    expect(page.get_by_text(opening, exact=True)).to_be_visible()
    page.get_by_role("button", name="Summarize", exact=True).click()
    page.wait_for_timeout(500)
    goes_on.set()
    expect(page.locator(".summary").first).to_have_text(f"{opening} on the ferry.")

    page.get_by_role("button", name=re.compile("Look inside")).first.click()
    expect(page).to_have_url(re.compile("/inspect"))
    settle(page)
    expect(page.locator(".summary")).to_have_text(f"{opening} on the ferry.")
    assert len(server.requests) == 1
    assert frames
    assert KEY not in page.url + str(frames)
