"""What holds on several pages, for any model."""

import os
import shutil
from dataclasses import replace

import pytest
import streamlit as st

import summ_core
from summ_core.engine.engine import Engine
from summ_core.models.variants import named_variants
from tests.app.pages import first_table, open_page
from tests.shipped import cases
from tests.tiny import FIXTURES, tiny_config, tiny_model, tiny_summarizer


@pytest.mark.parametrize("name", ["inspect", "what_if"])
def test_a_model_that_lacks_a_mechanism_leads_to_one_that_has_it(name):
    page = open_page(name, model="lead-3")
    assert "has no neural network" in page.info[0].value
    page.button(key="offer-attention").click().run()
    assert page.session_state.visit.work.model == "article"
    assert not page.exception


@pytest.mark.parametrize("name", ["inspect", "what_if", "compare"])
@pytest.mark.parametrize("model", cases(info.name for info in summ_core.list_models()))
def test_every_shipped_model_works_on_every_page(model, name):
    page = open_page(name, model=model, column=[model, "lead-3"])
    assert not page.exception
    assert not page.error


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


WITHOUT_SIGNAL = ("feats2s", "multi-task", "length-control")


@pytest.mark.parametrize("name", named_variants())
def test_each_of_the_survey_s_models_shows_its_own_view(name, survey_models):
    model = f"tiny-{name}"
    inspect = open_page("inspect", model=model, min_length=4, max_length=8)
    has_own_signal = name not in WITHOUT_SIGNAL
    assert (inspect.session_state.visit.work.chart != "Beam tree") == has_own_signal
    for page in (inspect, open_page("compare", column=[model, "lead-3"])):
        assert not page.exception
        assert not page.error
        is_drawn = page.get("plotly_chart") or "In the summary" in first_table(page)
        assert is_drawn or not has_own_signal


@pytest.mark.parametrize("page", ["summarize", "compare"])
def test_a_visitor_cannot_name_a_path(page):
    folder = str(FIXTURES / "format-1" / "model")
    opened = open_page(
        page, model=folder, reverse_model=folder, column=[folder, f"article:reverse_model={folder}"]
    )
    assert folder not in repr(opened.session_state.visit.work)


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
