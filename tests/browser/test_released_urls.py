"""Every page of a release opens at its URL, and keeps what the link asked for."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

import summ_core
from app.examples import EXAMPLES

LINKS = {
    "inspect?model=seass&example=fossil&min_length=3&max_length=9&beam_size=2": "Charts",
    "what-if?model=seass&example=factory&min_length=3&max_length=9&beam_size=2": "Hide words",
    "compare?example=flood&column=seass:beam_size=1:block_ngrams=2&column=lead-3": "Copied, %",
    "inspect?model=article&copy_constraint=True&block_ngrams=2&min_length=63": "Charts",
    "results?study=seass&test=duc": "Charts",
    "batch": "Summarize them",
    "methods": "Repetition",
}


@pytest.mark.parametrize("link", LINKS)
def test_a_released_link_opens(page, address, link):
    page.goto(f"{address}/{link}")
    expect(page.get_by_text(LINKS[link], exact=True).first).to_be_visible()
    asked, shown = urlsplit(f"/{link}"), urlsplit(page.url)
    assert shown.path == asked.path
    assert set(parse_qsl(asked.query)) <= set(parse_qsl(shown.query))


def test_a_released_link_to_the_unconstrained_default_opens_the_writer(page, address):
    page.goto(f"{address}/compare?column=article:shortlist=3&column=article:copy_constraint=False")
    expected = [summ_core.load(x).summarize(EXAMPLES["ferry"].text) for x in ("article", "writer")]
    expect(page.locator(".summary")).to_have_text([summary.text for summary in expected])
