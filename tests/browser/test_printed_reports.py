"""A generated report that a browser prints, with its own heads and feet, loses no word."""

import html
import random

import pytest

from tests.documents.reports import HEAD, assert_holds_the_body, report

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("seed", range(9))
def test_no_word_of_the_body_is_lost(seed, page):
    chance = random.Random(seed)
    body = report(chance, chance.randint(8, 50))
    font = f"{chance.randint(9, 12)}pt {chance.choice(['serif', 'sans-serif', 'monospace'])}"
    style = (
        f"@page {{ margin: {chance.choice([1, 1.5, 2, 2.5])}cm }} h1 {{ column-span: all }} body {{"
        f"font: {font}; columns: {1 + seed % 3}; text-align: {chance.choice(['left', 'justify'])};"
        f"column-gap: {chance.choice([1, 2])}em; orphans: 1; widows: 1 }}"
    )
    paragraphs = "".join(f"<p>{html.escape(text)}</p>" for text in body)
    head = f"<!doctype html><title>{HEAD}</title><style>{style}</style>"
    page.set_content(f"{head}<h1>Report</h1>{paragraphs}")
    assert_holds_the_body(page.pdf(display_header_footer=True), body)
