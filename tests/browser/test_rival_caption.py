"""What the viewer says of a word and its rival."""

from playwright.sync_api import expect

import summ_core
from app.examples import EXAMPLES


def test_the_caption_says_which_word_was_rated_higher(page):
    model = summ_core.load("C10001")
    trace = model.explain(EXAMPLES["ferry"].text, summary="Rescuers pulled fog.")
    best = trace.alternatives[2][0]
    for word, instead, said in (
        (2, best.action, f"The model rated “{best.word}” higher here"),
        (1, "fog", "The model finds “pulled”"),
        (1, "pulled", "The model rates “pulled” and “pulled” alike"),
    ):
        why = model.attribute(trace, "gradient", word, instead=instead)
        page.goto("about:blank")
        page.set_content(trace.including(why).to_html(word, "gradient"))
        expect(page.locator(".saliency-panel")).to_contain_text(said)
