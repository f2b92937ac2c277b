"""The What if page."""

import summ_core
from app.columns import Column
from app.visitor.links import link_to
from tests.app.pages import open_page, widget
from tests.models.pretrained.tiny import folder_of


def test_a_private_app_takes_any_model_and_its_prompt(monkeypatch):
    monkeypatch.setattr("app.models.IS_PRIVATE", True)
    monkeypatch.setattr("app.models._ADDED", [])
    page, folder = open_page("what_if", model="lead-3"), str(folder_of("llama"))
    assert (
        "Unknown model"
        in widget(page.text_input, "named-model").set_value("/no/such").run().error[0].value
    )
    widget(page.text_input, "named-model").set_value(folder).run()
    widget(page.text_area, "text-prompt").set_value("TL;DR: 100% of {text}").run()
    column = page.session_state.visit.work.column
    assert column == Column(folder, {"prompt": "TL;DR: 100% of {text}"})
    assert "TL" not in str(link_to(page.session_state.visit.work, "what-if"))

    widget(page.segmented_control, "experiment").set_value("Switch heads off").run()
    trace_id = next(
        key for key in reversed(page.session_state.visit.results) if isinstance(key, str)
    )
    page.session_state.visit.work.views["heads_off"] = {"id": trace_id, "picked": [[0, 1]]}
    assert any("log P goes from" in text.value for text in page.run().markdown)


def test_an_edit_of_the_article_is_summarized_beside_the_original():
    page = open_page("what_if", model="headline", experiment="Edit the article")
    box = widget(page.text_area, "text-edited")
    box.set_value(box.value.replace("214", "317")).run()
    traces = [
        x for x in page.session_state.visit.results.values() if isinstance(x, summ_core.Trace)
    ]
    assert any("317" in trace.summary for trace in traces)
    assert any("The first summary" in text.value for text in page.markdown)
    article = widget(page.text_area, "text-article")
    article.set_value(f"{article.value} More.").run()
    assert "317" in widget(page.text_area, "text-edited").value
    next(x for x in page.button if x.label.startswith("Start again")).click().run()
    assert widget(page.text_area, "text-edited").value == article.value


def test_a_model_that_only_extracts_is_not_asked_to_rate_other_words():
    page = open_page("what_if", model="summarunner", experiment="Edit the article")
    assert "Write the summary" not in widget(page.segmented_control, "experiment").options
    box = widget(page.text_area, "text-edited")
    box.set_value(box.value.replace("214", "317")).run()
    assert "The summary has changed." in [text.value for text in page.markdown]
