"""What the page shows of a model that writes word by word, held against the trace."""

import json
from math import exp
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

import summ_core
from app.examples import EXAMPLES
from summ_core.text.part_to_read import ReadingSettings
from tests.browser.actions import AWKWARD, ROUNDING, download, go, paste, settle, shown_values
from tests.tiny import tiny_model, tiny_summarizer

ARTICLE = EXAMPLES["flood"].text
MODEL = summ_core.load("writer")


@pytest.fixture(scope="module")
def trace():
    assert len(ARTICLE.split()) >= 700
    return MODEL.explain(ARTICLE)


def assert_tint(page, panel, values):
    words = page.locator(f".{panel}-panel .source .word")
    assert shown_values(words) == pytest.approx(values, rel=1e-3, abs=ROUNDING)


def assert_hover_works(page, trace, word):
    page.locator(".summary .word").nth(word).hover()
    assert_tint(page, "attention", trace.attention[word])
    assert_tint(page, "coverage", trace.coverage[word])
    peak = page.locator(".attention-panel .word").nth(int(np.argmax(trace.attention[word])))
    assert peak.evaluate("word => getComputedStyle(word).backgroundColor").startswith("rgba(47")


def test_hover_keys_pin_and_candidates_follow_the_trace(page, address, trace):
    page.goto(f"{address}/inspect?example=flood&model=writer")
    summary = page.locator(".summary .word")
    expect(summary).to_have_text(trace.summary_tokens)
    settle(page)
    expect(page.locator(".diagram .row").last).to_be_in_viewport(ratio=1)
    page.locator(".panels").scroll_into_view_if_needed()
    for panel in ("attention", "coverage", "saliency", "candidates"):
        expect(page.locator(f".{panel}-panel")).to_be_in_viewport(ratio=0.9)
    assert_tint(page, "saliency", trace.gate_saliency)

    assert_hover_works(page, trace, 5)
    expect(page.locator(".p-gen b")).to_have_text(f"{trace.p_gen[5]:.3f}")
    copied = exp(trace.log_probs[5]) * trace.copy_share[5]
    expect(page.locator(".by-copying b")).to_have_text(f"{copied:.1%}")
    expect(page.locator(".alternatives .name").nth(1)).to_have_text(trace.alternatives[5][1].word)
    page.locator(".summary").press("ArrowRight")
    assert_tint(page, "attention", trace.attention[6])

    page.locator(".attention-panel .word").nth(9).hover()
    assert shown_values(summary) == pytest.approx([row[9] for row in trace.attention], abs=1e-5)
    page.get_by_role("slider", name="Step").fill("20")
    assert_tint(page, "coverage", trace.coverage[20])
    expect(page.locator(".loss")).to_have_text(f"loss {trace.coverage_loss[20]:.2f}")

    summary.nth(3).click()
    page.mouse.move(0, 0)
    expect(page.locator(".saliency-panel .status")).to_contain_text("For “")
    assert_tint(page, "attention", trace.attention[3])
    assert_tint(page, "saliency", MODEL.attribute(trace, "gate", 3).values)
    page.get_by_label("Method").select_option("integrated-gradients")
    expect(page.get_by_text("Convergence error")).to_be_visible()
    assert_tint(page, "saliency", MODEL.attribute(trace, "integrated-gradients", 3).values)
    page.get_by_label("Method").select_option("gate")

    second = MODEL.replay(trace, 1)
    expect(page.locator(".candidate .score")).to_have_text(
        [f"score {candidate.score:.3f}" for candidate in trace.candidates]
    )
    page.locator(".candidate").nth(1).click()
    expect(summary).to_have_text(second.summary_tokens)
    assert_tint(page, "saliency", second.gate_saliency)
    assert_hover_works(page, second, len(second.summary_tokens) - 3)


@pytest.mark.slow
def test_exports_hold_the_trace_and_the_page_hovers_offline(page, address, trace, tmp_path):
    page.goto(f"{address}/inspect?example=flood&model=writer")
    page.get_by_role("button", name="JSON").wait_for()
    expect(page.locator(".js-plotly-plot")).to_have_count(0)  # it is not in view yet
    stored = json.loads(download(page, page.get_by_role("button", name="JSON")).read_bytes())
    assert stored["summary"] == trace.summary
    assert np.allclose(stored["attention"], trace.attention, atol=1e-5)
    figure = ElementTree.parse(download(page, page.locator(".coverage-panel .save")))
    assert "Ellisford" in figure.getroot().itertext()
    page.get_by_role("button", name="JSON").scroll_into_view_if_needed()
    page.locator(".js-plotly-plot").hover()
    assert b"<svg" in download(page, page.locator("[data-title^=Download]")).read_bytes()

    offline = download(page, page.get_by_role("button", name="Offline page"))
    page.context.set_offline(True)
    page.goto(offline.rename(tmp_path / "trace.html").as_uri())
    assert_hover_works(page, trace, 12)


def test_awkward_text_stays_text_and_survives_a_page_change(page, address, tmp_path):
    page.goto(f"{address}/?model=headline-base&beam_size=2")
    paste(page, AWKWARD)
    expect(page.locator(".article")).to_have_text(AWKWARD)
    opening = "$5 and $6 🎉 said <script>"
    for title in ("What if", "Compare", "Inspect"):
        go(page, title)
        expect(page.locator(".source").first).to_contain_text(opening)
    expect(page.locator(".candidate")).to_have_count(2)
    assert "model=headline-base" in page.url
    assert "Tickets" not in page.url
    page.locator("button").get_by_text("Selective gate", exact=True).click()
    expect(page.locator(".x2tick text").nth(2)).to_have_text("$")
    assert {"<", "*", "🎉"} <= set(page.locator(".x2tick text").all_text_contents())
    figure = ElementTree.parse(download(page, page.locator(".attention-panel .save")))
    assert "$5and$6🎉said<script>" in "".join(figure.getroot().itertext())

    offline = download(page, page.get_by_role("button", name="Offline page"))
    assert page.evaluate("window.hacked") is None
    page.goto(offline.rename(tmp_path / "trace.html").as_uri())
    expect(page.locator(".source").first).to_contain_text(opening)
    assert page.evaluate("window.hacked") is None


@pytest.mark.parametrize("variant", ["G00000", "C11100"])
def test_the_viewer_follows_any_model_at_800_tokens_without_rebuilding(page, variant):
    model = tiny_summarizer(tiny_model(variant), ReadingSettings(max_tokens=900), min_length=6)
    trace = model.explain(ARTICLE)
    assert len(trace.source_tokens) >= 800
    page.set_content(trace._repr_html_())  # as a notebook shows it
    frame = page.frame_locator("iframe")
    expect(frame.get_by_text("no selective gate")).to_be_visible()
    first = frame.locator(".attention-panel .word").first.element_handle()
    frame.locator(".summary").press("End")
    last = max(place for place, token in enumerate(trace.summary_tokens) if token)
    assert_tint(frame, "attention", trace.attention[last])
    assert first.evaluate("word => word.isConnected")
    if trace.decoder_attention:
        assert shown_values(frame.locator(".summary .word")) == trace.decoder_attention[last]
        frame.get_by_label("Attention", exact=True).select_option("raw_attention")
        frame.locator(".summary").press("End")
        assert_tint(frame, "attention", trace.raw_attention[last])
