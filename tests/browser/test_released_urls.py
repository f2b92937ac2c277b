"""Every page of a release opens at its URL, and keeps what the link asked for."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

LINKS = {
    "inspect?model=seass&example=fossil&min_length=3&max_length=9&beam_size=2": "Charts",
    "what-if?model=seass&example=factory&min_length=3&max_length=9&beam_size=2": "Hide words",
    "compare?example=flood&column=seass:beam_size=1:block_ngrams=2&column=lead-3": "Copied, %",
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
