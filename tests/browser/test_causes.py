"""ContextCite in the viewer: on a saved page, and for a model whose calls cost money."""

import shlex
import sys
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import summ_core
from app.examples import EXAMPLES
from app.explanations import default_method
from tests.api.served.mock import KEY, MODEL, STORY, mock_server, status
from tests.browser.actions import paste, settle, shown_values
from tests.browser.serving import serving
from tests.models.pretrained import tiny
from tests.models.selector.tiny import SENTENCES, TEXT, selector

APP = f"{shlex.quote(sys.executable)} -m summ_core app --port $PORT"


def test_a_saved_page_has_the_causes_of_every_sentence(page):
    trace = selector().explain(TEXT, summary=[4, 2])
    found = selector().attribute(trace, "contextcite", ablations=16)
    page.set_content(trace.including(found).to_html())
    words = page.locator(".saliency-panel .word")
    assert shown_values(words) == found.values
    for causes, quote, number in zip(
        found.causes, page.locator(".quote").all(), (1, 3), strict=True
    ):
        quote.hover()
        assert shown_values(words) == [causes.weights[n] for n in trace.source_sentences]
        expect(page.locator(".caused-by .name").first).to_have_text(SENTENCES[number])


@pytest.mark.slow
def test_one_click_leads_from_a_doubt_on_the_first_page_to_its_causes(page, tiny_checker):
    name = str(tiny.folder_of("t5"))  # it writes words that the text lacks
    model = summ_core.load(name)
    trace, words = model.explain(EXAMPLES["ferry"].text), page.locator(".saliency-panel .word")
    link = urlencode({"model": name, "example": "ferry"})
    with serving(f"{APP} --add {name}", SUMMSCOPE_CHECKER=str(tiny_checker)) as address:
        page.goto(f"{address}/inspect?{link}")
        expect(page.locator(".saliency-panel .scale")).to_be_visible()
        expected = model.attribute(trace, default_method(trace)).values
        assert shown_values(words) == pytest.approx(expected, rel=0.01, abs=1e-4)

        page.goto(f"{address}/?{link}")
        page.locator(".doubts .finding").first.click()
        expect(page.locator(".saliency-panel")).to_contain_text(" ablations")
        word = int(page.locator(".summary .pinned").get_attribute("data-place"))
        page.mouse.move(0, 0)
        expected = model.attribute(trace, "contextcite", word).values
        assert shown_values(words) == pytest.approx(expected, abs=0.01)


@pytest.mark.slow
def test_a_server_is_called_only_on_a_press_and_within_the_stated_count(page, tiny_checker):
    def answer(request):
        text = request["messages"][0]["content"]
        return (
            "The work will cost 40,000 euros in Zurich."
            if "40,000" in text
            else "The cafe stays open."
        )

    app = f"{APP} --add {MODEL}"
    with mock_server() as server:
        server.answer = answer
        setting = {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": KEY}
        with serving(app, SUMMSCOPE_CHECKER=str(tiny_checker), **setting) as address:
            page.goto(f"{address}/?model=lead-3")
            paste(page, STORY)
            settle(page)
            page.goto(f"{address}/inspect?{urlencode({'example': 'own', 'model': MODEL})}")
            expect(page.locator(".doubts .causes-offer")).to_contain_text("16 calls to")
            page.locator(".summary .word").first.click()
            settle(page)
            assert len(server.requests) == 1

            server.answer = lambda request: status(400, "Out of credit")
            page.get_by_role("button", name="What caused this sentence?").click()
            expect(page.locator(".saliency-panel")).to_contain_text("Out of credit")
            server.answer, server.requests = answer, []
            page.get_by_role("button", name="What caused this sentence?").click()
            expect(page.locator(".caused-by").first).to_be_visible()
            page.locator(".summary .word").last.click()
            settle(page)
            calls = len(server.requests)
            assert 0 < calls <= 16

            page.reload()
            expect(page.get_by_role("button", name="Find the causes")).to_be_visible()
            settle(page)
            assert len(server.requests) == calls
