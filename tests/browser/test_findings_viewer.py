"""The findings viewer in a saved page, and as verdicts come."""

import json
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import summ_core
from summ_core import viewer_assets
from tests.browser.actions import AWKWARD

TEXT = (
    "🎉 The mill at Orsk shut in May. Its owner, Ann Okoro, paid each worker $900. The toll rose "
    "to\n214. A school will use the building.\n\n| Site | Staff |\n|---|---|\n| Tarn | 40 |\n"
)
SUMMARY = (
    "<think>\nKeep it short.\n</think>\nHello there 🎉!\n\n## The **mill** closes\n\n"
    "- **Pay:** Ann Okoro fined each worker. *She* owned it.\n"
    "- A school will use the building.\n\n1. Tarn has 40 staff."
)


@pytest.fixture
def steps(judge):
    judge.wrong["fined"], judge.no_claims = "unsourced", ["Hello"]
    return list(summ_core.check_in_steps(TEXT, SUMMARY))


def verdicts(page):
    return page.locator(".claim[data-verdict]").evaluate_all("x => x.map(y => y.dataset.verdict)")


def test_a_saved_page_shows_markdown_with_each_verdict_and_its_evidence(page, steps):
    result = replace(steps[-1], omissions=summ_core.omissions(TEXT, "Hello."))
    page.set_content(result.to_html())
    said = ["Hello there 🎉!", "The mill closes", "Pay: Ann Okoro fined each worker."]
    said += ["She owned it.", "A school will use the building.", "Tarn has 40 staff."]
    expect(page.locator(".said")).to_have_text(said)
    expected = ["unclaimed", "supported", "doubtful", "supported", "copied", "supported"]
    assert verdicts(page) == expected
    expect(page.locator(".said strong")).to_have_text(["mill", "Pay:"])
    expect(page.get_by_role("heading", name="The mill closes")).to_be_visible()
    markers = page.locator("[data-marker]").evaluate_all("x => x.map(y => y.dataset.marker)")
    assert markers == ["•", "•", "1."]
    expect(page.locator(".unchecked p")).to_contain_text("Keep it short.")
    doubtful = page.locator(".claim[data-verdict=doubtful]")
    expect(doubtful.locator(".wrong")).to_have_text("fined")
    expect(doubtful.locator(".ruling")).to_contain_text(f"0.10 {result.findings[0].message}")
    expect(doubtful.locator(".shared")).to_have_text(["Ann Okoro", "each worker"])
    expect(page.locator("blockquote small")).to_have_text("Site | Staff")
    expect(page.locator(".gauge b")).to_have_text(["0.10", "0.00"])
    expect(page.locator(".lacked-sentences li")).to_have_count(len(result.omissions.sentences))

    page.set_viewport_size({"width": 400, "height": 800})
    page.keyboard.press("Tab")
    for key in ("Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(doubtful.locator(".quoted-text")).to_contain_text("rose to 214. A school")
    assert page.evaluate("document.documentElement.scrollWidth") == 400
    page.keyboard.press("Escape")
    expect(doubtful.locator("blockquote")).to_have_text(
        "Its owner, Ann Okoro, paid each worker $900."
    )


@pytest.mark.parametrize("width", [400, 1100])
def test_verdicts_come_without_moving_a_row_or_the_selection(page, steps, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.set_content(f"<style>{viewer_assets('.css', 'trace')}</style><main></main>")
    opening = f"new Findings(document.querySelector('main'), {json.dumps(TEXT)}, {{ live: true }})"
    page.add_script_tag(content=f"{viewer_assets('.js', 'trace')}\nwindow.findings = {opening}")
    places = "[...document.querySelectorAll('.claim, .caveat')].map(x => x.offsetTop)"
    show = "check => findings.show(check)"
    page.evaluate(show, steps[0].to_dict())
    assert verdicts(page) == [*["waiting"] * 4, "copied", "waiting"]
    page.locator(".opener").nth(2).click()
    page.locator(".said").nth(3).select_text()
    before = page.evaluate(places)
    for step in steps[1:]:
        expect(page.locator(".overall")).to_contain_text("Checking…")
        page.evaluate(show, step.to_dict())
        assert page.evaluate(places) == before
    expect(page.locator(".overall")).to_contain_text("1 doubtful sentence")
    expect(page.locator(".is-open .wrong")).to_have_text("fined")
    assert page.evaluate("getSelection().toString()").strip() == "She owned it."


def test_no_verdict_is_never_shown_as_nothing_doubtful(page):
    summary = "The mill had 75 workers."
    page.set_content(summ_core.check(TEXT, summary, False).to_html())
    expect(page.locator(".headline b")).to_have_text("No verdict")
    expect(page.locator(".check-note")).to_contain_text("no model was asked")
    expect(page.locator(".wrong")).to_have_text("75")
    page.set_content(summ_core.load("lead-3").explain(TEXT, summary=summary).to_html())
    expect(page.locator(".doubts summary")).to_have_text("No verdict · 1 exact finding")
    expect(page.locator(".at-fault")).to_have_text("75")


def test_a_check_from_before_the_trained_checker_still_draws(page, steps):
    old = {key: steps[-1].to_dict()[key] for key in ("summary", "score", "sentences", "caveat")}
    for sentence in old["sentences"]:
        del sentence["is_claim"]
    trace = summ_core.load("lead-3").explain(TEXT, summary=SUMMARY)
    page.set_content(trace.model_copy(update={"check": old}).to_html())
    page.get_by_text("1 doubtful sentence").click()
    expect(page.locator(".doubts .wrong")).to_have_text("fined")


def test_nothing_in_a_text_or_a_summary_is_active_in_a_notebook(page):
    links = "See [the fair](https://fair.invalid/a) and ![a map](https://fair.invalid/b.png) 5*3*2."
    text = f"{AWKWARD} {links}"
    page.set_content(summ_core.check(text, text, False)._repr_html_())
    frame = page.frame_locator("iframe")
    expect(frame.locator(".said").first).to_contain_text("<script>window.hacked = 1</script>")
    expect(frame.locator(".said").last).to_have_text("See the fair and a map 5*3*2.")
    frame.locator(".opener").first.click()
    expect(frame.locator(".findings :is(a, img, script)")).to_have_count(0)
