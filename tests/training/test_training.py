import csv
import json
import os
import subprocess
import sys
import time

import pytest
import torch

import summ_core
from summ_core import SummscopeError
from summ_core.checkpoint.records import STATE_FILE, read_card
from summ_core.checkpoint.store import load_checkpoint
from summ_core.training.recipe import Recipe, TrainingSettings, read_recipe
from summ_core.training.run import open_run, write_model
from summ_core.training.schedules import learning_rate
from summ_core.training.state import load_state
from tests.tiny import FIXTURES


def train(recipe, out, stop_at=None):
    def report(progress, loss):
        if progress.step == stop_at:
            raise KeyboardInterrupt

    trainer = open_run(recipe, FIXTURES, out)
    trainer.run(out / STATE_FILE, report)
    write_model(trainer, out)
    return trainer


def weights(out):
    return (out / "weights.safetensors").read_bytes()


def test_a_run_learns_to_copy_and_leaves_a_whole_checkpoint(recipe_with, tmp_path):
    out = tmp_path / "toy"
    train(recipe_with(), out)
    summary = summ_core.load(out).summarize("On Friday, Zebedee sells some kites, people said.")
    assert summary.text == "Zebedee sells kites"
    record = read_card(out).training
    assert (record.pairs, record.empty_pairs_dropped, record.steps) == (24, 2, 40)
    curve = list(csv.DictReader((out / "curve.csv").read_text().splitlines()))
    assert [row["step"] for row in curve] == ["10", "20", "30", "40"]
    assert float(curve[-1]["validation_loss"]) < float(curve[0]["validation_loss"]) / 2


def test_a_stopped_run_resumes_to_the_same_weights_and_the_seed_matters(recipe_with, tmp_path):
    whole = train(recipe_with(), tmp_path / "whole")
    for stop_at in (2, 8, 10, 31, 40):
        with pytest.raises(KeyboardInterrupt):
            train(recipe_with(), tmp_path / "pieces", stop_at)
    pieces = train(recipe_with(), tmp_path / "pieces")
    assert weights(tmp_path / "pieces") == weights(tmp_path / "whole")
    assert [p.train_loss for p in pieces.progress.curve] == [
        p.train_loss for p in whole.progress.curve
    ]
    train(recipe_with({"[training]": "[training]\nseed = 2"}), tmp_path / "other")
    assert weights(tmp_path / "other") != weights(tmp_path / "whole")


@pytest.mark.slow
def test_a_killed_process_resumes_to_the_same_weights(recipe_with, tmp_path):
    train(recipe_with({"save_every = 3": "save_every = 1"}), tmp_path / "whole")
    out = tmp_path / "killed"
    command = [sys.executable, "-m", "summ_core", "train", tmp_path / "recipe.toml"]
    command += ["--data", FIXTURES, "--out", out, "--threads", "1"]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not (out / STATE_FILE).exists():
            time.sleep(0.005)
        process.kill()
    assert load_state(out / STATE_FILE).progress.step < 40
    resumed = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Resuming at step" in resumed.stderr
    assert weights(out) == weights(tmp_path / "whole")


@pytest.mark.slow
def test_two_processes_reach_the_weights_of_one(recipe_with, tmp_path):
    # 24 pairs in batches of 23 leave a batch of one, so that a process is also left without any.
    changes = {"dropout = 0.1": "", "batch_size = 5": "batch_size = 23", "steps = 30": "steps = 4"}
    alone = train(recipe_with(changes | {"0.03": "0.001"}), tmp_path / "one")

    def run_two(*arguments):
        torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
        torchrun += ["--standalone", "--local-addr", "127.0.0.1", "-m", "summ_core"]
        loopback = os.environ | {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
        return subprocess.check_output([*torchrun, *arguments], text=True, env=loopback)

    run_two("train", tmp_path / "recipe.toml", "--data", FIXTURES, "--out", tmp_path / "two")
    progress, tensors = load_state(tmp_path / "two" / STATE_FILE)
    # In texts of one sentence a cue by sentence has no gradient, and Adam magnifies its rounding.
    names = [name for name in alone.kept if ".strength." not in name]
    weights = ({name: each[name] for name in names} for each in (tensors["model"], alone.kept))
    torch.testing.assert_close(*weights, atol=1e-4, rtol=0)
    for name in ("train_loss", "validation_loss", "rouge1"):
        expected = getattr(alone.progress.curve[-1], name)
        assert getattr(progress.curve[-1], name) == pytest.approx(expected, abs=1e-4)
    data = FIXTURES / "validation.jsonl"
    scores = json.loads(run_two("evaluate", "--model", tmp_path / "two", "--data", data, "--json"))
    assert (scores["examples"], scores["rouge1"]) == (6, round(progress.curve[-1].rouge1, 2))


@pytest.mark.parametrize("variant", ["C11111-gate", "G10001-gru"])
def test_mixed_precision_stays_close_to_float32(variant, recipe_with, tmp_path):
    changes = {"C11111-gate": variant, "dropout = 0.1": ""}
    mixed = {"[training]": "[training]\nmixed_precision = true"}
    losses = []
    for recipe in (recipe_with(changes), recipe_with(changes | mixed)):
        trainer = open_run(recipe, FIXTURES, tmp_path / "a")
        losses.append([trainer._step() for _ in range(3)])
    assert losses[1] != losses[0] == pytest.approx(losses[1], rel=0.03)


def test_the_best_validated_weights_are_kept(recipe_with, tmp_path):
    trainer = open_run(
        recipe_with({"[training]": '[training]\nkeep = "loss"'}), FIXTURES, tmp_path / "a"
    )
    losses, at_best = iter([3.0, 1.0, 2.0, 4.0]), {}
    trainer._validation_loss = lambda: next(losses)

    def report(progress, loss):
        if progress.step == 20:
            at_best.update({k: v.clone() for k, v in trainer.model.state_dict().items()})

    trainer.run(tmp_path / "a" / STATE_FILE, report)
    assert trainer.progress.kept_step == 20
    torch.testing.assert_close(trainer.kept, at_best, rtol=0, atol=0)


def test_gradients_are_clipped(recipe_with, tmp_path):
    recipe = recipe_with({"[training]": "[training]\nclip_norm = 0.01", "steps = 30": "steps = 1"})
    gradients = [p.grad.flatten() for p in train(recipe, tmp_path / "a").model.parameters()]
    assert torch.cat(gradients).norm().item() == pytest.approx(0.01, rel=1e-3)


def test_a_diverged_run_stops_and_saves_nothing(recipe_with, tmp_path):
    trainer = open_run(recipe_with(), FIXTURES, tmp_path / "a")
    torch.nn.init.constant_(trainer.model.head.bias, torch.nan)
    with pytest.raises(SummscopeError, match="diverged at step 1"):
        trainer.run(tmp_path / "a" / STATE_FILE, print)
    assert not (tmp_path / "a").exists()


def test_a_run_never_overwrites_other_work(recipe_with, tmp_path):
    out = tmp_path / "a"
    with pytest.raises(KeyboardInterrupt):
        train(recipe_with(), out, stop_at=3)
    with pytest.raises(SummscopeError, match="other settings in 'model'"):
        open_run(recipe_with({"dropout = 0.1": "dropout = 0.2"}), FIXTURES, out)
    for name in ("train.jsonl", "validation.jsonl"):
        (tmp_path / name).write_text('{"text": "Other data.", "summary": "Other"}')
    with pytest.raises(SummscopeError, match="other data"):
        open_run(recipe_with(), tmp_path, out)
    with pytest.raises(SummscopeError, match="in use"):
        open_run(recipe_with(), FIXTURES, tmp_path)
    (out / STATE_FILE).write_bytes(b"junk")
    with pytest.raises(SummscopeError, match="is damaged"):
        open_run(recipe_with(), FIXTURES, out)


def test_the_search_may_change_only_once_a_run_has_ended(recipe_with, tmp_path):
    out, recipe = tmp_path / "a", recipe_with({"steps = 30": "steps = 5"})
    other = recipe.model_copy(update={"search": recipe.search.changed(block_ngrams=2)})
    with pytest.raises(KeyboardInterrupt):
        train(recipe, out, stop_at=3)
    with pytest.raises(SummscopeError, match="other settings in 'search'"):
        open_run(other, FIXTURES, out)
    train(recipe, out)
    assert open_run(other, FIXTURES, out).recipe.search.block_ngrams == 2


def test_a_missing_device_or_data_file_is_named(recipe_with, tmp_path):
    with pytest.raises(SummscopeError, match="'abacus' is not available"):
        open_run(recipe_with(), FIXTURES, tmp_path / "a", "abacus")
    with pytest.raises(SummscopeError, match=r"matches train\.jsonl"):
        open_run(recipe_with(), tmp_path, tmp_path / "a")


def test_a_strategy_s_lengths_take_the_place_of_the_search_s(recipe_with, tmp_path):
    def reward(search, own):
        recipe = recipe_with()
        stage = {"steps": 1, "strategy": {"name": "reinforce", **own}}
        values = {"search": recipe.search.changed(**search).model_dump(), "stages": [stage]}
        trainer = open_run(Recipe.parse(recipe.model_dump() | values, ""), FIXTURES, tmp_path / "a")
        trainer._step()
        return trainer.progress.reward_sum

    short, long = {"min_length": 1, "max_length": 2}, {"min_length": 6, "max_length": 9}
    assert reward(long, short) == reward(short, {}) != reward(long, {})


def test_learning_rate_schedules():
    linear = TrainingSettings(learning_rate=1, schedule="linear", warmup_steps=2)
    assert [learning_rate(linear, step, 4, []) for step in range(4)] == [0.5, 0.75, 0.5, 0.25]
    halving = TrainingSettings(learning_rate=1, schedule="halving", patience=2)
    scores = [5, 4, 6, 5, 5.5, 5, 4]
    rates = [learning_rate(halving, 0, 9, scores[:seen]) for seen in range(1, 8)]
    assert rates == [1, 1, 1, 1, 0.5, 0.5, 0.25]


def test_fine_tuning_starts_from_a_model_and_resumes_with_its_rewards(tmp_path):
    start, path = FIXTURES / "format-1" / "model", tmp_path / "recipe.toml"
    text = f"""
        start_from = {json.dumps(str(start))}
        data = {{ train = ["train.jsonl"], validation = ["validation.jsonl"] }}
        training = {{ batch_size = 4, validate_every = 2, save_every = 1 }}
        stages = [{{ steps = 2 }}, {{ steps = 4, strategy = {{ name = "self-critical" }} }}]
    """
    path.write_text(text)
    recipe, stored = read_recipe(path), load_checkpoint(start)
    fresh = open_run(recipe, FIXTURES, tmp_path / "whole")
    torch.testing.assert_close(fresh.model.state_dict(), stored.model.state_dict())
    assert (fresh.progress.vocabulary, recipe.search) == (stored.vocabulary, stored.config.search)

    train(recipe, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        train(recipe, tmp_path / "pieces", stop_at=3)
    train(recipe, tmp_path / "pieces")
    assert weights(tmp_path / "pieces") == weights(tmp_path / "whole")
    whole, pieces = (
        [row["reward"] for row in csv.DictReader((out / "curve.csv").read_text().splitlines())]
        for out in (tmp_path / "whole", tmp_path / "pieces")
    )
    assert whole == pieces
    assert list(map(bool, whole)) == [False, True, True]

    # A finished run can be written again as a blend with its start.
    before, after = (load_checkpoint(x).model.state_dict() for x in (start, tmp_path / "whole"))
    train(recipe.model_copy(update={"start_share": 0.25}), tmp_path / "whole")
    blend = {name: (before[name] + 3 * after[name]) / 4 for name in before}
    torch.testing.assert_close(load_checkpoint(tmp_path / "whole").model.state_dict(), blend)

    path.write_text(text + "model = { readout_size = 9 }")
    with pytest.raises(SummscopeError, match=r"must keep its model\.readout_size"):
        open_run(read_recipe(path), FIXTURES, tmp_path / "other")
