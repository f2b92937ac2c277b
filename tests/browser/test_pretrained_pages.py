"""A model that the visitor names, beside ours."""

import shlex
import sys
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import summ_core
from app.examples import EXAMPLES
from tests.browser.actions import settle, shown_values
from tests.browser.serving import serving
from tests.pretrained import tiny
from tests.pretrained.test_real_models import FLAN, downloaded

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

        page.get_by_role("link", name="What if").click()
        page.get_by_role("button", name="More models").click()
        expect(page.get_by_text("by its parts")).to_be_visible()
        expect(page.get_by_text("Hugging Face name")).to_have_count(0)  # the app is public
