"""What release a5a0e8a stored opens whole. Its own code wrote these files, from fictional texts."""

import json
import shutil
import tomllib

import pytest

import summ_core
from summ_core import Trace
from summ_core.checkpoint.records import read_card, read_config
from summ_core.training.recipe import read_recipe
from summ_core.training.run import open_run
from tests.explain.test_trace import holds
from tests.tiny import FIXTURES

FROZEN = FIXTURES / "release-a5a0e8a"
CHECKPOINTS = ["shortlist", "news-sentence"]


def stored(path):
    text = (FROZEN / path).read_text(encoding="utf-8")
    return tomllib.loads(text) if path.endswith(".toml") else json.loads(text)


@pytest.mark.parametrize("name", CHECKPOINTS)
def test_a_checkpoint_keeps_every_setting_and_summarizes(name):
    assert holds(read_config(FROZEN / name).model_dump(mode="json"), stored(f"{name}/config.json"))
    assert holds(read_card(FROZEN / name).model_dump(mode="json"), stored(f"{name}/card.json"))
    text = stored(f"traces/{name}.json")["text"]
    assert "ferry" in summ_core.load(FROZEN / name).summarize(text).text


@pytest.mark.parametrize("name", [*CHECKPOINTS, "from-article"])
def test_a_run_s_recipe_keeps_every_setting(name):
    opened = read_recipe(FROZEN / name / "recipe.toml").model_dump(mode="json")
    assert holds(opened, stored(f"{name}/recipe.toml"))


def test_a_recipe_that_starts_from_article_inherits_the_same_model(tmp_path):
    recipe = read_recipe(FROZEN / "from-article" / "written.toml")
    then = read_recipe(FROZEN / "from-article" / "recipe.toml")
    assert recipe.model_dump(exclude={"search"}) == then.model_dump(exclude={"search"})
    assert open_run(then, FIXTURES, tmp_path / "run").total_steps == 1


def test_a_finished_run_is_known_by_its_recipe(tmp_path):
    out = shutil.copytree(FROZEN / "shortlist", tmp_path / "run")
    assert open_run(read_recipe(out / "recipe.toml"), FIXTURES, out).progress.step == 40


@pytest.mark.parametrize("name", [*CHECKPOINTS, "article", "headline"])
def test_a_trace_opens_whole_and_replays_on_what_it_recorded(name):
    values = stored(f"traces/{name}.json")
    trace = Trace.from_dict(values)
    assert holds(trace.to_dict(), values)
    model = summ_core.load(FROZEN / name if name in CHECKPOINTS else name)
    again = model.replay(model.replay(trace, 1), 0)
    assert again.source_tokens == trace.source_tokens
    assert again.summary == trace.summary
    assert again.log_probs == pytest.approx(trace.log_probs, abs=1e-3)


def test_a_recipe_that_starts_from_headline_inherits_the_length_that_it_did(tmp_path):
    (tmp_path / "recipe.toml").write_text(
        'start_from = "headline"\n[data]\ntrain = ["rows.csv"]\n[[stages]]\nsteps = 1'
    )
    assert read_recipe(tmp_path / "recipe.toml").search.max_length == 40
