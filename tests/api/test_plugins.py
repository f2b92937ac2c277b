"""The plugin of docs/extending.md, run as it is written."""

import json
import re
from itertools import pairwise
from pathlib import Path

import pytest
import safetensors.torch
import streamlit as st

import summ_core
from app import models as app_models
from summ_core import SummscopeError
from summ_core.api import catalogue, plugins
from summ_core.metrics.interface import METRICS
from summ_core.models.registry import mechanisms
from summ_core.training.recipe import Stage
from tests.app.pages import open_page
from tests.tiny import (
    FIXTURES,
    TEXTS,
    tiny_batch,
    tiny_config,
    tiny_model,
    tiny_objective,
    tiny_pairs,
    tiny_summarizer,
)

(EXAMPLE,) = re.findall(
    r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/extending.md").read_text(), re.S
)


@pytest.fixture(autouse=True)
def forget(tmp_path, monkeypatch):
    """Forgets what plugins have added, as a new process would."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SUMMSCOPE_APP_PLUGINS", "")
    Path("local.py").write_text(EXAMPLE)
    registries = [
        (x, x.copy()) for x in (mechanisms(), METRICS, catalogue.SUMMARIZERS, plugins._loaded)
    ]

    def restore():
        for registry, before in registries:
            registry.clear()
            registry.update(before)
        st.cache_resource.clear()

    yield restore
    restore()


def test_a_mechanism_trains_with_its_loss_and_shows_its_chart(summscope, forget, monkeypatch):
    study = ["study", FIXTURES / "study.toml", "--data", FIXTURES, "--only", "local"]
    assert "'local' is not a variant" in summscope(*study)[0]
    assert summscope(*study, "--plugin", "local.py")[0] == 0
    weights = safetensors.torch.load_file("runs/local/weights.safetensors")
    assert abs(weights["attention.rule.local.strength"] - 0.1) > 1e-3
    assert summ_core.list_methods()[-1].title == "local attention"
    assert "compression" in summ_core.load_results("runs")[0].rows("beam")[0]

    trace = summ_core.load("runs/local").explain(TEXTS[0])
    positions = [0, *(sum(j * a for j, a in enumerate(row)) for row in trace.attention)]
    jumps = [abs(after - before) for before, after in pairwise(positions)]
    assert json.loads(trace.to_json())["jump"] == trace.jump == pytest.approx(jumps, abs=1e-4)
    assert summ_core.Trace.from_dict(trace.to_dict()) == trace

    identity = summ_core.load("runs/local").identity()
    forget()
    Path("local.py").write_text(EXAMPLE.replace("scores - self.", "scores - 2 * self."))
    summ_core.load_plugin("local.py")
    assert summ_core.load("runs/local").identity() != identity

    monkeypatch.setattr(app_models, "OWN_FOLDER", "runs")
    st.cache_resource.clear()
    page = open_page("inspect", model="own/local")
    assert page.session_state.visit.work.chart == "Jump"
    assert any("How many words the attention moved" in caption.value for caption in page.caption)
    (chart,) = page.get("plotly_chart")
    assert json.loads(chart.proto.spec)["data"][0]["name"] == "Jump"

    forget()
    with pytest.raises(SummscopeError, match=r"needs the plugin local\.py"):
        summ_core.load("runs/local")
    assert "local.py" in summ_core.list_models(folder="runs")[0].needs


def test_a_loss_term_adds_its_weighted_mean():
    summ_core.load_plugin("local.py")
    model = tiny_model("local")
    source, actions = tiny_batch(model, [1])
    jump = model.force(model.encode(source), actions).signals["jump"].mean().item()
    for stage, weight in [(Stage(steps=1), 0.01), (Stage(steps=1, jump_weight=2), 2)]:
        losses = tiny_objective(model, variant="local")(tiny_pairs([1]), stage)
        assert (losses.total - losses.cross_entropy).item() == pytest.approx(
            weight * jump, abs=1e-5
        )


def test_a_checkpoint_that_does_not_use_a_plugin_does_not_need_it(summscope, forget):
    train = ["train", FIXTURES / "recipe.toml", "--data", FIXTURES, "--out", "model"]
    assert summscope(*train, "--plugin", "local.py")[0] == 0
    forget()
    assert summ_core.load("model").summarize(TEXTS[0]).text
    assert summscope(*train)[0] == 0


def test_a_summarizer_and_a_metric_are_evaluated(summscope):
    text = " ".join(f"w{number:02}" for number in range(40)) + "."
    Path("corpus.jsonl").write_text(json.dumps({"text": text, "summary": text[:79]}))
    command = ["evaluate", "--model", "first-words", "--data", "corpus.jsonl", "--json"]
    report = json.loads(summscope(*command, "--plugin", "local.py")[1])
    assert (report["rouge2"], report["compression"]) == (
        100,
        pytest.approx(100 * 79 / 160, abs=0.01),
    )
    for name in ("summarize", "inspect", "compare"):
        page = open_page(name, model="first-words", column=["first-words", "lead-3"])
        assert (page.session_state.visit.work.model, list(page.error), list(page.exception)) == (
            "first-words",
            [],
            [],
        )


def test_a_summarizer_s_text_is_kept_as_it_was_written():
    written = 'Dr. Oke said "no" (twice).  It cost $3.50 <b>, e.g.here. Fine'
    summ_core.add_summarizer("fixed", lambda text: written)
    assert summ_core.load("fixed").summarize(TEXTS[0]).text == " ".join(written.split())


REFINER = """
import summ_core
size = summ_core.add_mechanism("size", settings={{"times": 1.0}})

@size.part
class Size(summ_core.Refiner):
    signals = [summ_core.Signal("{declared}", ["source"], "Each word's id.")]

    def __init__(self, blueprint):
        super().__init__()
        self.times = blueprint.config.times

    def forward(self, encoding):
        return encoding.adding({given}=self.times * encoding.source.ids.float())
"""


def test_a_refiner_has_settings_and_a_signal():
    Path("size.py").write_text(REFINER.format(declared="ids", given="ids"))
    summ_core.load_plugin("size.py")
    assert tiny_summarizer(tiny_model("size", times=2)).explain("The ferry.").ids == [10, 14, 8]
    assert "times" not in tiny_config().model_dump()


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("\n1 / 0", "line 2: ZeroDivisionError"),
        ("def (", "SyntaxError"),
        ("import summ_core; summ_core.add_mechanism('gate')", "already a mechanism named gate"),
        ("import summ_core; summ_core.add_summarizer('article', str)", "already a model"),
        ("import summ_core; summ_core.Signal('x', ['words'], '')", "axes of the signal x"),
        (REFINER.format(declared="ids", given="other"), "gave no signal ids"),
        (REFINER.format(declared="summary", given="summary"), "rename that signal"),
    ],
)
def test_a_faulty_plugin_gets_a_line_with_the_cause(code, cause):
    Path("bad.py").write_text(code)
    with pytest.raises(SummscopeError, match=cause):  # noqa: PT012
        summ_core.load_plugin("bad.py")
        tiny_summarizer(tiny_model("size")).explain(TEXTS[0])
