"""From a doubtful sentence to its cause and its repair."""

import re
import shlex
import sys

import pytest
from playwright.sync_api import expect

import summ_core
from app.examples import EXAMPLES, OFFERED
from tests.browser.actions import settle
from tests.browser.serving import serving

TEXT = EXAMPLES[OFFERED[0]].text
FERRY = re.split(r"(?<=\.)\s+", EXAMPLES["ferry"].text)


@pytest.mark.slow
def test_a_doubtful_sentence_leads_to_its_cause_and_its_repair(page):
    model = summ_core.load("writer")
    plain, verified = model.explain(TEXT), model.explain(TEXT, verify=True)
    wrong = next(x for x in summ_core.check(TEXT, plain.summary).sentences if x.doubtful)
    evidence = [" ".join(TEXT[slice(*span)].split()) for span in wrong.evidence]
    repair = verified.repairs[0]  # its bar is higher, so it may begin at an earlier sentence
    rejected = repair.rejected[0]
    assert rejected.sentence in plain.summary
    assert wrong.text not in verified.summary

    with serving(f"{shlex.quote(sys.executable)} -m summ_core app --port $PORT") as address:
        page.goto(address)
        page.get_by_role("button", name="Repair", exact=True).first.click()
        page.get_by_role("button", name="Undo the repair").click()
        expect(page.locator(".second-summary")).to_have_text(plain.summary)
        settle(page)
        page.locator(".doubts .finding").first.click()
        cause = page.locator(".caused-by .name").first
        expect(cause).not_to_be_empty()
        assert " ".join(cause.text_content().split()) in evidence

        page.get_by_role("button", name="Repair", exact=True).first.click()
        expect(page.locator(".summary")).to_have_text(verified.summary)
        card = page.locator(".repair-card").first
        expect(card.locator(".rejected del").first).to_have_text(rejected.sentence)
        expect(card.locator(".against blockquote")).to_have_text(rejected.evidence[:2])
        expect(card.locator(".replacing")).to_contain_text(repair.replacement)
        expect(page.locator(".doubts summary")).to_contain_text("Nothing doubtful found")
        expect(page).to_have_url(re.compile("verify=True"))
        page.get_by_text("Beam tree", exact=True).click()
        expect(page.locator(".legendtext", has_text="rejected")).to_be_attached()

        page.get_by_role("button", name="Undo the repair").click()
        expect(page.locator(".summary")).to_have_text(plain.summary)
        settle(page)
        page.get_by_role("button", name="Repair", exact=True).first.click()
        page.get_by_role("button", name="Compare with verifying off").click()
        expect(page.locator(".summary")).to_have_text([plain.summary, verified.summary])
        page.locator(".repairs > summary").click()
        expect(page.locator(".rejected del").first).to_be_visible()
        settle(page)


def test_a_pasted_summary_is_offered_its_evidence_and_changes_only_when_asked(page, address):
    wrong = FERRY[0].replace("ferry", "zeppelin") + " 🎉"
    summary = f"🎉 {FERRY[1]} {wrong}"
    page.goto(f"{address}/check?example=ferry")
    box = page.get_by_role("textbox", name="Summary")
    box.fill(summary)
    page.get_by_role("button", name="Check it").click()
    claim = page.locator(".claim", has_text="zeppelin")
    claim.get_by_role("button", name="Repair").click()
    expect(claim.locator(".offer blockquote")).to_have_text(FERRY[0])
    settle(page)
    expect(box).to_have_value(summary)
    claim.get_by_role("button", name="Use this sentence").click()
    expect(box).to_have_value(re.compile(f"^{re.escape(f'🎉 {FERRY[1]} {FERRY[0]}')}"))
    page.get_by_role("button", name="Bring back your summary").click()
    expect(box).to_have_value(summary)


def test_each_sentence_of_the_evidence_is_offered(page, address):
    page.goto(f"{address}/check?example=meeting")
    box = page.get_by_role("textbox", name="Summary")
    box.fill("Two people who book a seat at once are both charged in 40 of 500 test bookings.")
    page.get_by_role("button", name="Check it").click()
    page.locator(".claim", has_text="40 of 500").get_by_role("button", name="Repair").click()
    page.locator(".offer blockquote:has-text('14 times in 500') + button").click()
    expect(box).to_have_value("It happened 14 times in 500 test bookings.")
