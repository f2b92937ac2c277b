"""From a visitor's table to the evidence of its errors."""

import csv
import re

import pytest
from playwright.sync_api import expect

import summ_core
from tests.browser.actions import AWKWARD, download, settle, upload
from tests.systems import ROWS, as_csv


def test_planted_errors_come_first_and_one_opens(page, address):
    rows = [*ROWS, {"id": "=1+1", "text": AWKWARD, "alpha": AWKWARD, "beta": ""}]
    page.goto(f"{address}/batch")
    expect(page.get_by_text("Until you upload")).to_be_visible()
    upload(page, "outputs.csv", as_csv(rows))
    expect(page.get_by_text("Row 4 (=1+1), beta: The summary is empty")).to_be_visible()
    settle(page)
    summaries = page.locator(".batch-summary").all_inner_texts()
    assert set(summaries[:2]) == {ROWS[0]["beta"], ROWS[2]["alpha"]}
    assert AWKWARD in summaries

    page.get_by_text("Negation (1)").click()
    expect(page.locator(".batch-summary")).to_have_text([ROWS[2]["alpha"]])
    page.get_by_text("Evidence", exact=True).click()
    expect(page.locator(".batch-evidence li").first).to_contain_text("not")
    expect(page.locator(".source mark.finding")).to_have_text("not")
    page.get_by_text("Wrong", exact=True).click()
    expect(page.get_by_text("labelled wrong")).to_be_visible()
    settle(page)
    saved = download(page, page.locator(".st-key-download-summaries-csv button"))
    saved = list(csv.DictReader(saved.read_text("utf-8-sig").splitlines()))
    assert [row["alpha label"] for row in saved] == ["", "", "wrong", ""]
    assert saved[3]["id"] == "'=1+1"

    page.get_by_role("button", name="Open in Compare").click()
    expect(page.locator(".summary").first).to_have_text(ROWS[2]["alpha"])
    page.get_by_role("link", name="Batch").click()
    expect(page.get_by_text("labelled wrong")).to_be_visible()


@pytest.mark.slow
def test_a_models_row_opens_in_inspect_from_the_table(page, address):
    page.goto(f"{address}/batch")
    upload(page, "broken.xlsx", b"PK\x03\x04 no workbook")
    error = page.get_by_test_id("stAlert").filter(has_text="broken.xlsx")
    expect(error).to_be_visible()
    page.get_by_role("button", name="Remove broken.xlsx").click()
    expect(error).to_have_count(0)
    rows = [{"id": 1, "Body": ""}, {"id": 2, "Body": ROWS[0]["text"]}]
    upload(page, "news.csv", as_csv(rows, ";"))
    expect(page.get_by_text("news.csv: 2 rows")).to_be_visible()
    page.get_by_role("button", name="Summarize them").click()
    expect(page.get_by_text("The text is empty").first).to_be_visible()
    page.get_by_text("Table", exact=True).click()
    expect(page.get_by_test_id("stDataFrame")).to_have_count(2)
    settle(page)
    table = page.get_by_test_id("stDataFrame").last
    last_row = {"x": 90, "y": table.bounding_box()["height"] - 28}
    table.hover(position=last_row)
    expect(table.get_by_role("button", name="Search")).to_be_visible()
    expect(table.get_by_role("button", name="Download as CSV")).to_be_hidden()
    table.click(position=last_row, delay=50)
    expect(page).to_have_url(re.compile("/inspect"))
    expect(page.locator(".summary")).to_have_text(summ_core.load().summarize(ROWS[0]["text"]).text)
