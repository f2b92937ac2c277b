"""What release a5a0e8a stored opens whole. Its own code wrote these files, from fictional texts."""

import json
import shutil
import tomllib

import pytest
import safetensors.torch

import summ_core
from summ_core import Trace
from summ_core.checkpoint.records import STATE_FILE, read_card, read_config
from summ_core.locations import CHECKPOINTS as CHECKPOINTS_FOLDER
from summ_core.training.recipe import read_recipe
from summ_core.training.run import open_run
from summ_core.training.state import save_state
from tests.explain.test_trace import holds
from tests.tiny import FIXTURES

FROZEN = FIXTURES / "release-a5a0e8a"
CHECKPOINTS = ["shortlist", "news-sentence"]


def stored(path):
    text = (FROZEN / path).read_text(encoding="utf-8")
    return tomllib.loads(text) if path.endswith(".toml") else json.loads(text)


def still_meant(path):
    """Give what was stored, less the shortlist that is gone, and with `article` as `writer`."""
    values = stored(path)
    values["search"].pop("shortlist", None)
    if path.endswith(".toml"):
        values["format_version"] = 2
    return values | {
        key: "writer" for key in ("model", "start_from") if values.get(key) == "article"
    }


@pytest.mark.parametrize("name", CHECKPOINTS)
def test_a_checkpoint_keeps_every_setting_and_summarizes(name):
    assert holds(
        read_config(FROZEN / name).model_dump(mode="json"), still_meant(f"{name}/config.json")
    )
    assert holds(read_card(FROZEN / name).model_dump(mode="json"), stored(f"{name}/card.json"))
    text = stored(f"traces/{name}.json")["text"]
    summary = summ_core.load(FROZEN / name).summarize(text).text
    assert summ_core.rouge(summary, text).rouge1.precision == 100


@pytest.mark.parametrize("name", [*CHECKPOINTS, "from-article"])
def test_a_run_s_recipe_keeps_every_setting(name):
    opened = read_recipe(FROZEN / name / "recipe.toml").model_dump(mode="json")
    assert holds(opened, still_meant(f"{name}/recipe.toml"))


def test_a_recipe_that_starts_from_article_inherits_the_same_model(tmp_path):
    recipe = read_recipe(FROZEN / "from-article" / "written.toml")
    then = read_recipe(FROZEN / "from-article" / "recipe.toml")
    assert recipe == then
    assert (recipe.start_from, recipe.search.copy_constraint) == ("writer", True)
    assert open_run(then, FIXTURES, tmp_path / "run").total_steps == 1


def test_only_a_recipe_of_today_s_version_starts_from_the_selector(tmp_path):
    text = (FROZEN / "from-article" / "written.toml").read_text()
    for version, start in [("", "writer"), ("format_version = 2", "article")]:
        (tmp_path / "recipe.toml").write_text(text.replace("format_version = 1", version))
        recipe = read_recipe(tmp_path / "recipe.toml")
        assert (recipe.start_from, recipe.model.selects_sentences) == (start, start == "article")


def test_a_run_from_article_that_was_stopped_resumes_from_writer(tmp_path):
    """The state is too large to keep, so it is made here, and given the release's recipe."""
    written = (FROZEN / "from-article" / "written.toml").read_text()
    (tmp_path / "recipe.toml").write_text(written.replace("steps = 1", "steps = 2"))
    recipe, out = read_recipe(tmp_path / "recipe.toml"), tmp_path / "run"
    first = open_run(recipe, FIXTURES, out)
    first._step()
    save_state(out / STATE_FILE, first._snapshot())
    then = stored("from-article/recipe.toml")
    then["stages"][0]["steps"] = 2
    progress = json.dumps(first.progress.model_dump(mode="json") | {"recipe": then})
    tensors = safetensors.torch.load((out / STATE_FILE).read_bytes())
    (out / STATE_FILE).write_bytes(safetensors.torch.save(tensors, {"progress": progress}))

    resumed = open_run(recipe, FIXTURES, out)
    assert (resumed.progress.step, resumed.recipe.start_from) == (1, "writer")
    assert resumed._step() == pytest.approx(first._step())


def test_a_finished_run_is_known_by_its_recipe(tmp_path):
    out = shutil.copytree(FROZEN / "shortlist", tmp_path / "run")
    assert open_run(read_recipe(out / "recipe.toml"), FIXTURES, out).progress.step == 40


@pytest.mark.parametrize("name", [*CHECKPOINTS, "article", "headline"])
def test_a_trace_opens_whole_and_replays_on_what_it_recorded(name):
    trace = Trace.from_dict(stored(f"traces/{name}.json"))
    assert holds(trace.to_dict(), still_meant(f"traces/{name}.json"))
    model = summ_core.load(FROZEN / name if name in CHECKPOINTS else name)
    again = model.replay(model.replay(trace, 1), 0)
    assert again.source_tokens == trace.source_tokens
    assert again.summary == trace.summary
    assert again.log_probs == pytest.approx(trace.log_probs, abs=1e-3)


def test_article_s_trace_is_writer_s_and_a_user_s_own_article_keeps_its_traces(tmp_path):
    trace = Trace.from_dict(stored("traces/article.json"))
    assert Trace.from_dict(trace.to_dict()) == trace
    assert summ_core.load("writer").replay(trace, 1).summary == trace.candidates[1].summary

    own = summ_core.load(shutil.copytree(FROZEN / "shortlist", tmp_path / "article"))
    old = Trace.from_dict(stored("traces/shortlist.json") | {"model": "article"})
    new = Trace.from_dict(own.explain(old.text).to_dict())
    assert new.model == "article"
    for each in (old, new):
        assert own.replay(each, 1).summary == each.candidates[1].summary


def test_a_recipe_that_starts_from_headline_inherits_the_length_that_it_did(tmp_path):
    (tmp_path / "recipe.toml").write_text(
        'start_from = "headline"\n[data]\ntrain = ["rows.csv"]\n[[stages]]\nsteps = 1'
    )
    assert read_recipe(tmp_path / "recipe.toml").search.max_length == 40


def test_a_mixed_loss_of_version_1_keeps_its_terms_weights():
    """The release shipped this one. It has an older recipe's keys, but is rescaled already."""
    file = CHECKPOINTS_FOLDER / "headline" / "recipe.toml"
    written = tomllib.loads(file.read_text("utf-8"))
    assert (written["format_version"], "optimizer" in written["training"]) == (1, False)
    (stage,) = read_recipe(file).stages
    assert (stage.strategy.gamma, stage.coverage_weight) == (0.97, 0.009)
