"""From the first screen to the verdicts on a visitor's own files."""

import re

from playwright.sync_api import expect

from tests.browser.actions import PASTED, download, paste, settle

TABLE = "\n\n| Town | Meters |\n| --- | --- |\n| Vell | 88 |\n"
SUMMARY = "- **Record:** The loaf measured 150 meters.\n- Slices were sold to a crowd."


def test_a_summary_is_carried_over_and_an_uploaded_one_gets_its_verdicts(page, address):
    page.goto(address)
    expect(page.locator(".summary")).not_to_be_empty()
    paste(page, PASTED)
    expect(page.locator(".article")).to_have_text(PASTED)
    settle(page)
    written = page.locator(".summary").inner_text()
    page.get_by_role("button", name="See what it leaves out").click()
    text, summary = (page.get_by_role("textbox", name=x, exact=True) for x in ("Text", "Summary"))
    expect(text).to_have_value(PASTED)
    assert summary.input_value().split() == written.split()

    for place, name, words, box in (
        (1, "a.txt", SUMMARY, summary),
        (0, "b.md", PASTED + TABLE, text),
    ):
        settle(page)
        file = {"name": name, "mimeType": "text/plain", "buffer": words.encode()}
        page.locator("input[type=file]").nth(place).set_input_files(file)
        expect(box).to_have_value(re.compile(re.escape(words.strip()[-12:])))
    expect(summary).to_have_value(SUMMARY)
    expect(page.locator(".claim[data-verdict=doubtful]").first).to_contain_text("150 meters")
    expect(page.locator(".claim[data-verdict=waiting]")).to_have_count(0)
    expect(page.get_by_text("What the summary leaves out")).to_be_visible()
    settle(page)
    saved = download(page, page.get_by_role("button", name="Offline page"))
    assert "The loaf measured 150 meters" in saved.read_text("utf-8")
