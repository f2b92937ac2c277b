"""A model that the visitor names, beside ours."""

import shlex
import sys
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import summ_core
from app.examples import EXAMPLES
from tests.browser.actions import go, paste, settle, shown_values
from tests.browser.serving import peak_megabytes, serving
from tests.models.pretrained import tiny
from tests.models.pretrained.test_real_models import CHAT, FLAN, downloaded

FERRY = EXAMPLES["ferry"].text


@pytest.mark.parametrize("name", ["tiny", pytest.param(FLAN, marks=pytest.mark.slow)])
def test_article_is_compared_with_a_transformer_and_a_head_is_picked(page, name):
    name = str(tiny.folder_of("t5")) if name == "tiny" else downloaded(name) and name
    model = summ_core.load(name)
    trace = model.explain(FERRY)
    heads = model.heads(trace)
    app = f"{shlex.quote(sys.executable)} -m summ_core app --port $PORT --host 127.0.0.1"
    with serving(f"{app} --add {name}") as address:
        page.goto(f"{address}/compare?{urlencode({'column': ['article', name]}, doseq=True)}")
        ours = summ_core.load("article").summarize(FERRY).text
        expect(page.locator(".summary")).to_have_text([ours, trace.summary])
        page.get_by_text("Attention by layer and head").click()
        expect(page.locator(".head")).to_have_count(trace.heads[0] * trace.heads[1])
        expect(page.locator(".copier").first).to_contain_text(
            "layer {}, head {}".format(*heads.ranked()[0])
        )
        page.get_by_role("button", name="Layer 1, head 2", exact=True).click()
        panel = page.locator(".st-key-compare-1 .attention-panel")
        expect(panel.locator(".status")).to_contain_text("Layer 1, head 2")
        settle(page)
        page.locator(".st-key-compare-1 .summary .word").first.hover()
        expected = heads.trace(1, 2).attention[0]
        assert shown_values(panel.locator(".word")) == pytest.approx(expected, rel=1e-3, abs=1e-5)

        go(page, "What if")
        page.get_by_role("button", name="More models").click()
        expect(page.get_by_text("by its parts")).to_be_visible()
        expect(page.get_by_text("Hugging Face name")).to_have_count(0)  # the app is public


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_inspect_with_the_chat_model_shows_progress_and_stays_under_3_gb(page, tmp_path):
    downloaded(CHAT)
    page.set_default_timeout(400_000)
    app = f"{shlex.quote(sys.executable)} -m summ_core app --port $PORT"
    with serving(f"echo $$ > {tmp_path}/pid; exec {app}") as address:
        page.goto(f"{address}/?model=lead-3")
        text = " ".join(EXAMPLES["flood"].text.split()[:500])
        paste(page, text)
        expect(page.locator(".article")).to_have_text(text)
        page.goto(f"{address}/inspect?example=own&model={CHAT}")
        page.get_by_test_id("stProgress").wait_for()
        page.get_by_text("Attention by layer and head").wait_for()
        # Any checker is in memory before the gradients, which is the worst case.
        page.get_by_role("button", name="JSON").wait_for()
        page.get_by_text("Checking…").first.wait_for(state="detached")
        page.get_by_text("Attention by layer and head").click()
        page.locator(".copier").first.click()
        page.get_by_text("Most at any one step").get_by_text("Layer").wait_for()
        page.locator(".summary .word").last.click()
        page.locator(".alternatives button.name").first.click()
        page.get_by_text(", not “").wait_for()
        assert peak_megabytes(tmp_path / "pid") < 3000
