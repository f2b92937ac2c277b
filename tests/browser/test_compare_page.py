import csv
import re

import numpy as np
import pytest
from playwright.sync_api import expect

import summ_core
from app.examples import EXAMPLES
from tests.browser.actions import ROUNDING, choose, download, settle, shown_values

EXAMPLE = EXAMPLES["flood"]


def test_three_models_side_by_side_on_one_scale(page, address):
    names = ["article-base", "headline-base", "lead-3"]  # the first two write freely
    traces = [summ_core.load(name).explain(EXAMPLES["ferry"].text) for name in names]
    page.goto(f"{address}/compare?example=ferry&column={'&column='.join(names)}")
    expect(page.locator(".summary")).to_have_text([trace.summary for trace in traces])
    novel = [t for t, new in zip(traces[1].summary_tokens, traces[1].novel, strict=True) if new]
    expect(page.locator(".st-key-compare-1 .summary .novel")).to_have_text(novel)
    expect(page.locator(".st-key-compare-2 .summary .differs").first).to_be_visible()

    tints = [
        ("Coverage", "coverage", lambda trace: np.sum(trace.attention, 0)),
        ("Gate saliency", "saliency", lambda trace: trace.gate_saliency),
    ]
    for title, panel, values_of in tints:
        page.get_by_text(title, exact=True).click()
        expect(page.locator(f".{panel}-panel")).to_have_count(2)
        for shown, trace in zip(page.locator(f".{panel}-panel").all(), traces, strict=False):
            expected = pytest.approx(values_of(trace), rel=1e-3, abs=ROUNDING)
            assert shown_values(shown.locator(".source .word")) == expected
        assert len(set(page.locator(f".{panel}-panel .scale").all_text_contents())) == 1

    table = download(page, page.get_by_role("button", name="Table")).read_text().splitlines()
    for row, trace in zip(csv.DictReader(table), traces, strict=True):
        assert int(row["Words"]) == len(trace.summary.split())
        rouge = summ_core.rouge(trace.summary, EXAMPLES["ferry"].reference)
        assert float(row["ROUGE-2"]) == pytest.approx(rouge.rouge2.f1)


def test_one_model_with_two_settings_lives_in_the_url(page, address):
    model = summ_core.load("headline")
    page.goto(f"{address}/compare?column=headline&column=headline:min_length=14&example=flood")
    expected = [model.summarize(EXAMPLE.text, min_length=low).text for low in (None, 14)]
    expect(page.locator(".summary")).to_have_text(expected)
    page.get_by_role("button", name="Add a column").click()
    expect(page.locator(".summary")).to_have_count(3)
    settle(page)
    choose(page, "Model 1", "First three")
    expect(page).to_have_url(re.compile("column=lead-3&column=headline.*14&column=headline.*beam"))


def test_pasted_lines_stay_lines_and_the_first_column_marks_what_it_alone_has(page, address):
    page.goto(f"{address}/compare?column=pasted&column=lead-3")
    pasted = "Rescuers pulled 214 passengers\n\nNobody screamed\nThree lifeboats"
    page.get_by_role("textbox", name="Summary to check").fill(pasted)
    page.get_by_role("button", name="Check it").click()
    first = page.locator(".st-key-compare-0 .summary")
    expect(first.locator(".differs")).to_have_text(["Nobody", "screamed"])
    assert first.inner_text() == pasted


@pytest.mark.slow
def test_a_narrow_page_does_not_scroll_sideways(page, address):
    page.set_viewport_size({"width": 400, "height": 800})
    page.goto(f"{address}/compare?column=headline&column=lead-3")
    expect(page.get_by_text("Copied, %")).to_be_attached()
    expect(page.get_by_test_id("stMain")).to_have_js_property("scrollWidth", 400)
