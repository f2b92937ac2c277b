"""Pages without a browser, where a test can count calls and swap the models."""

import json
import os
import re
import shutil
from dataclasses import replace
from statistics import stdev

import pytest
import streamlit as st
from streamlit.components.v2 import manifest_scanner
from streamlit.testing.v1 import AppTest

import summ_core
from app.columns import DECODERS, Column, read_columns
from app.components import in_view
from app.findings import FINDINGS
from app.links import link_to
from app.studies import studies
from summ_core.engine.engine import Engine
from summ_core.locations import CHECKPOINTS
from summ_core.models.variants import named_variants
from tests.pretrained.tiny import folder_of
from tests.shipped import cases
from tests.tiny import FIXTURES, tiny_config, tiny_model, tiny_summarizer


def run_page(name):
    from importlib import import_module

    from app import workspace
    from app.components.messages import reporting_errors

    workspace.open_workspace()
    with reporting_errors():
        import_module(f"app.views.{name}").show()


def open_page(name, visit=None, **url):
    page = AppTest.from_function(run_page, args=[name], default_timeout=120)
    page.query_params.update(url)
    if visit:
        page.session_state.visit = visit
    page.session_state[in_view.SEEN] = True  # no browser scrolls here
    return page.run()


def widget(widgets, name):
    """The first whose binding has this name. The rest of its key changes from run to run."""
    return next(x for x in widgets if re.search(rf"(^|-){name}(_\w+)?-\w+$", x.key))


def first_table(page):
    return next(x.value.replace("\\", "") for x in page.markdown if x.value.startswith("| "))


@pytest.fixture(autouse=True)
def fresh_caches(monkeypatch):
    # Each AppTest would search every installed package for components, and we use none.
    monkeypatch.setattr(manifest_scanner, "scan_component_manifests", list)
    yield
    st.cache_resource.clear()


def test_changing_a_view_neither_decodes_nor_loads_again(monkeypatch):
    page = open_page("inspect", model="headline")
    monkeypatch.setattr(Engine, "search", lambda *_: pytest.fail("decoded again"))
    monkeypatch.setattr(summ_core, "load", lambda *_: pytest.fail("loaded again"))
    for name in widget(page.segmented_control, "chart").options:
        widget(page.segmented_control, "chart").set_value(name).run()
        assert not page.exception
        assert len(page.get("plotly_chart")) == 1


def test_a_chart_that_the_model_lacks_leads_to_a_model_that_has_it():
    page = open_page("inspect", model="s2s-att")
    widget(page.segmented_control, "chart").set_value("Selective gate").run()
    assert "has no selective gate" in page.info[-1].value
    assert page.button(key="offer-gate").click().run().get("plotly_chart")


@pytest.mark.parametrize("name", ["inspect", "what_if"])
def test_a_model_that_lacks_a_mechanism_leads_to_one_that_has_it(name):
    page = open_page(name, model="lead-3")
    assert "has no neural network" in page.info[0].value
    page.button(key="offer-attention").click().run()
    assert page.session_state.visit.work.model == "article"
    assert not page.exception


def test_flipping_a_part_leads_to_the_variant_that_has_it():
    page = open_page("summarize", model="seass")
    widget(page.toggle, "switch-gate").set_value(False).run()
    assert page.session_state.visit.work.model == "s2s-att"
    widget(page.toggle, "switch-gate").set_value(True).run()
    assert page.session_state.visit.work.model == "seass"


@pytest.mark.parametrize("name", ["inspect", "what_if", "compare"])
@pytest.mark.parametrize("model", cases(info.name for info in summ_core.list_models()))
def test_every_shipped_model_works_on_every_page(model, name):
    page = open_page(name, model=model, column=[model, "lead-3"])
    assert not page.exception
    assert not page.error


def test_a_download_states_its_size_and_waits_to_be_asked(monkeypatch):
    infos, asked = summ_core.list_models(), []
    large = replace(infos[0], name="large", title="Large", download_megabytes=1628)
    monkeypatch.setattr("app.models.IS_PRIVATE", True)
    monkeypatch.setattr(summ_core, "list_models", lambda **_: [*infos, large])
    monkeypatch.setattr(summ_core, "download", lambda name, report: asked.append(name) or report(1))
    page = open_page("summarize", model="large")
    assert "1,628 MB" in page.info[0].value
    assert not asked
    page.button(key="download-").click().run()
    assert asked == ["large"]

    monkeypatch.setattr("app.models.IS_PRIVATE", False)
    st.cache_resource.clear()
    assert "no model named" in open_page("summarize", model="large").warning[0].value


def test_columns_in_a_url_are_read_within_their_limits():
    texts = ["headline:beam_size=999:length_penalty=nan:colour=red:block_ngrams=0", "../folder"]
    first, second = read_columns(texts)
    assert first == Column("headline", {"beam_size": 12, "block_ngrams": 0})
    assert read_columns([str(first), str(second)]) == [first, second]
    assert len(read_columns(["lead-3"] * 9)) == 4


@pytest.fixture
def survey_models(monkeypatch):
    """A tiny model for each of the survey's names, whether or not its weights are shipped."""
    plain, load = summ_core.list_models(), summ_core.load
    infos = [
        replace(plain[0], name=f"tiny-{name}", mechanisms=tiny_config(name).mechanisms)
        for name in named_variants()
    ]

    def load_tiny(name):
        is_tiny = name.startswith("tiny-")
        return tiny_summarizer(tiny_model(name[5:]), unknown="avoid") if is_tiny else load(name)

    monkeypatch.setattr(summ_core, "list_models", lambda **_: plain + infos)
    monkeypatch.setattr(summ_core, "load", load_tiny)
    st.cache_resource.clear()


@pytest.mark.parametrize("name", named_variants())
def test_each_of_the_survey_s_models_shows_its_own_view(name, survey_models):
    model = f"tiny-{name}"
    inspect = open_page("inspect", model=model, min_length=4, max_length=8)
    has_own_signal = name not in ("feats2s", "multi-task", "length-control")
    assert (inspect.session_state.visit.work.chart != "Beam tree") == has_own_signal
    for page in (inspect, open_page("compare", column=[model, "lead-3"])):
        assert not page.exception
        assert not page.error
        is_drawn = page.get("plotly_chart") or "In the summary" in first_table(page)
        assert is_drawn or not has_own_signal


@pytest.mark.parametrize("name", DECODERS)
def test_a_decoder_is_chosen_in_the_app_and_its_search_is_drawn(name):
    page = open_page("inspect", model="headline", beam_size=5)
    widget(page.selectbox, "search-decoder").set_value(name).run()
    assert not page.exception
    search = next(reversed(page.session_state.visit.results.values())).search
    assert {key: getattr(search, key) for key in DECODERS[name]} == DECODERS[name]
    assert page.get("plotly_chart")


def test_the_methods_page_has_every_method_and_the_effects_that_were_measured():
    page = open_page("methods")
    assert len(page.latex) == len(summ_core.list_methods())
    seass = next(each for each in summ_core.load_results() if each.name == "seass")
    gate = next(each for each in seass.effects("gigaword") if each["method"] == "gate")
    assert any(f"{gate['mean']:+.2f}" in caption.value for caption in page.caption)


@pytest.mark.parametrize("page", ["summarize", "compare"])
def test_a_visitor_cannot_name_a_path(page):
    folder = str(FIXTURES / "format-1" / "model")
    opened = open_page(
        page, model=folder, reverse_model=folder, column=[folder, f"article:reverse_model={folder}"]
    )
    assert folder not in repr(opened.session_state.visit.work)


def test_effects_come_with_the_spread_between_seeds():
    files = (CHECKPOINTS / "results/nats/runs").glob("C10101.*.json")
    scores = [json.loads(path.read_text())["scores"]["paper"]["means"]["rouge1"] for path in files]
    spread = f"deviation of {stdev(scores):.2f}"
    for study, test, expected in [
        ("nats", "paper", spread),
        ("survey-articles", "paper", spread),
        ("nats", "blocked", "No row"),
    ]:
        page = open_page("results", study=study, test=test)
        assert any(expected in caption.value for caption in page.caption)


def test_an_effect_within_the_spread_between_seeds_is_grey():
    lines = [line for each in open_page("methods").caption for line in each.value.splitlines()]
    assert next(x for x in lines if "kign against" in x).startswith("- :gray[")
    assert next(x for x in lines if "C10001 against C10000" in x).startswith("- :green[")


@pytest.mark.parametrize(
    ("method", "page", "name", "value"),
    [
        ("end_to_end", "results", "study", "strategies"),
        ("gate", "compare", "columns", [Column("s2s-att", {}), Column("seass", {})]),
        ("switch_pointer", "compare", "example", "factory"),
    ],
)
def test_a_method_opens_where_it_shows(method, page, name, value, monkeypatch):
    opened = []
    monkeypatch.setattr("app.workspace.go_to", opened.append)
    state = open_page("methods").button(key=f"open-{method}").click().run().session_state
    state.visit.work.texts.show(state.visit.text_to_show)
    assert (opened, getattr(state.visit.work, name)) == ([page], value)


def test_a_hard_switch_is_compared_with_a_soft_one():
    def switches(*models):
        titles = [each.value for each in open_page("compare", column=list(models)).subheader]
        return [title.split(": ")[-1] for title in titles if ": " in title]

    assert switches("s2s-att-pointer", "switch-pointer") == ["Copying", "Hard switch"]
    assert switches("s2s-att-pointer", "s2s-att") == []


def test_parts_that_one_row_has_share_a_column_of_the_table():
    table = open_page("results", study="survey-articles").dataframe[0].value.set_index("Model")
    assert table["Own part"][["kign", "C10001"]].tolist() == ["keywords", ""]
    assert "Keywords" not in table


def test_a_row_opens_with_its_test_s_search_settings():
    (column,) = studies()["nats"].runnable("unknown-kept", ["C00000"])
    assert column.changes == {"unknown": "keep"}


def test_a_column_shows_the_settings_that_are_run():
    columns = ["seass:beam_size=5:groups=4", "C10001:max_length=40"]
    page = open_page("compare", column=columns)
    results = page.session_state.visit.results.values()
    first, second = dict.fromkeys(x.search for x in results if isinstance(x, summ_core.Trace))
    assert widget(page.slider, "beam_size").value == first.beam_size == 8
    assert widget(page.columns[1].slider, "length").value == (second.min_length, 40) == (20, 40)
    assert "Beam size: 8" in first_table(page).splitlines()[2]


def test_a_newly_trained_model_shows_without_a_restart(tmp_path, monkeypatch):
    monkeypatch.setattr("app.models.OWN_FOLDER", str(tmp_path))
    page = open_page("summarize", model="lead-3")
    shutil.copytree(FIXTURES / "format-1" / "model", tmp_path / "new")
    assert "new (yours)" in widget(page.run().selectbox, "model").options


@pytest.mark.parametrize("name", ["summarize", "inspect"])
def test_a_retrained_model_is_run_again(name, tmp_path, monkeypatch):
    monkeypatch.setattr("app.models.OWN_FOLDER", str(tmp_path))
    shutil.copytree(FIXTURES / "format-1" / "model", tmp_path / "new")
    page, searches, search = open_page(name, model="own/new"), [], Engine.search
    monkeypatch.setattr(Engine, "search", lambda *given: searches.append(1) or search(*given))
    assert not page.run().error
    assert not searches
    os.utime(tmp_path / "new" / "config.json", (1, 1))
    page.run()
    assert searches


def test_the_first_screen_offers_few_models_and_says_when_they_are_out_of_their_depth():
    page = open_page("summarize", model="headline")
    assert len(widget(page.selectbox, "model").options) <= 7  # with BART, once it is downloaded
    assert not page.warning
    widget(page.text_area, "text-article").set_value(
        (FIXTURES / "genres/blog.txt").read_text()
    ).run()
    assert "reads like a blog" in page.warning[0].value
    offer = f"Switch to {summ_core.model_info('article').title}"
    next(x for x in page.button if x.label.replace("\\", "") == offer).click().run()
    assert page.session_state.visit.work.model == "article"
    assert not page.warning


def test_results_open_on_the_survey_s_table():
    assert widget(open_page("results").selectbox, "study").value == "nats"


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


def test_an_example_s_results_are_shared_and_a_visitor_s_own_are_not(monkeypatch):
    first = open_page("summarize", model="headline")
    widget(first.text_area, "text-article").set_value("Fog closed the port on Monday.").run()
    searches, search = [], Engine.search
    monkeypatch.setattr(Engine, "search", lambda *given: searches.append(1) or search(*given))
    second = open_page("summarize", model="headline")
    assert not searches
    widget(second.text_area, "text-article").set_value("Fog closed the port on Monday.").run()
    assert searches


def test_results_open_on_findings_that_the_stored_scores_bear_out():
    assert len(open_page("results").get("plotly_chart")) == len(FINDINGS) + 1
    assert len(open_page("results", study="seass").get("plotly_chart")) == 1
    for line in (line for lines in FINDINGS.values() for line in lines):
        assert (line.effect["low"] > 0, line.effect["high"] > 0) == (line.is_gain, True), line
