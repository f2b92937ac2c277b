"""Running a training command again, in a folder that it has already written to."""

import json

import pytest

import summ_core
from summ_core import SummscopeError
from summ_core.checkpoint.records import STATE_FILE, read_card, read_config
from summ_core.studies.identity import identity_of
from summ_core.training.run import claimed_run
from tests.tiny import FIXTURES


@pytest.fixture
def train(summscope, tmp_path):
    def run(more=""):
        text = (FIXTURES / "recipe.toml").read_text().replace("steps = 30", "steps = 2")
        (tmp_path / "a.toml").write_text(text.replace("[search]", f"[search]\n{more}"))
        return summscope("train", tmp_path / "a.toml", "--data", FIXTURES, "--out", tmp_path / "m")

    return run


def edit(path, change):
    values = json.loads(path.read_text())
    change(values)
    path.write_text(json.dumps(values))


def test_edits_stay_and_only_what_the_recipe_changed_is_written(train, tmp_path):
    def settings():
        search = read_config(out).search
        return read_card(out).title, search.length_penalty, search.sibling_penalty

    out = tmp_path / "m"
    train()
    edit(out / "card.json", lambda card: card.update(title="Mine"))
    edit(out / "config.json", lambda config: config["search"].update(length_penalty=1.75))
    assert (train()[0], settings()) == (0, ("Mine", 1.75, 0))
    assert (train("sibling_penalty = 0.5")[0], settings()) == (0, ("Mine", 1.75, 0.5))
    assert (train()[0], settings()) == (0, ("Mine", 1.75, 0))
    (out / "card.json").write_text('{"title": "Mine",}')
    assert "kept as" in train()[2]
    assert "Mine" in (tmp_path / "m.replaced-1" / "card.json").read_text()


@pytest.mark.parametrize("had_finished", [False, True])
def test_a_run_starts_again_once_its_damaged_state_is_deleted(had_finished, train, tmp_path):
    train()
    for path in (tmp_path / "m").iterdir():
        if not had_finished and path.name != "curve.csv":
            path.unlink()
    (state := tmp_path / "m" / STATE_FILE).write_bytes(b"junk")
    assert "delete it to start again" in train()[0]
    state.unlink()
    if had_finished:
        assert "is in use" in train("sibling_penalty = 0.5")[0]
    code, _, remarks = train()
    assert (code, "Starting at step 0" in remarks) == (0, True)


def test_two_runs_cannot_share_a_folder(train, tmp_path):
    with claimed_run(tmp_path / "m"):
        assert "Another command is writing" in train()[0]
    assert not (tmp_path / "m").exists()


def test_a_reordered_vocabulary_is_refused_and_its_checksum_moves_no_study(train, tmp_path):
    train()
    config = read_config(out := tmp_path / "m")
    assert identity_of(config) == identity_of(config.model_copy(update={"vocabulary_sha256": ""}))
    edit(out / "vocabulary.json", lambda vocabulary: vocabulary["spellings"].append("McKay"))
    assert summ_core.load(out)
    edit(
        out / "vocabulary.json",
        lambda vocabulary: vocabulary["words"].append(vocabulary["words"].pop(5)),
    )
    with pytest.raises(SummscopeError, match=r"vocabulary\.json does not match the checksum"):
        summ_core.load(out)
