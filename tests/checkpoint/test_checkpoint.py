import json
import shutil

import pytest
import torch

import summ_core
from summ_core import SummscopeError
from summ_core.checkpoint.records import STATE_FILE, read_card
from summ_core.checkpoint.weights import pack, unpack
from summ_core.training.recipe import read_recipe
from summ_core.training.run import open_run
from tests.tiny import FIXTURES

# Written by format 1 and never regenerated: every later release must open these.
FROZEN = FIXTURES / "format-1"


def test_a_format_1_checkpoint_gives_its_recorded_result():
    expected = json.loads((FROZEN / "expected.json").read_text())
    summary = summ_core.load(FROZEN / "model").summarize(expected["text"])
    assert summary.text == expected["summary"]
    assert summary.candidates[0].log_prob == pytest.approx(expected["log_prob"], abs=1e-4)
    assert read_card(FROZEN / "model").training.steps == 40


def test_a_format_1_recipe_and_training_state_resume(tmp_path):
    out = shutil.copytree(FROZEN / "stopped-run", tmp_path / "run")
    trainer = open_run(read_recipe(FROZEN / "model" / "recipe.toml"), FIXTURES, out)
    assert trainer.progress.step == 36
    trainer.run(out / STATE_FILE, lambda progress, loss: None)
    finished = unpack((FROZEN / "model" / "weights.safetensors").read_bytes())
    torch.testing.assert_close(trainer.kept, finished, atol=0.02, rtol=0)


def test_eight_bits_quarter_the_size_and_err_by_half_a_level_at_most():
    torch.manual_seed(0)
    weights = {"large": torch.randn(200, 100) * torch.rand(200, 1), "small": torch.randn(9, 9)}
    weights["large"][0] = 0
    stored = pack(weights, "int8")
    restored = unpack(stored)
    assert len(stored) < 0.28 * len(pack(weights))
    assert torch.equal(restored["small"], weights["small"])
    level = weights["large"].abs().amax(1, keepdim=True) / 127
    assert ((restored["large"] - weights["large"]).abs() <= 0.501 * level).all()


def test_non_finite_weights_are_never_saved():
    with pytest.raises(SummscopeError, match="not finite"):
        pack({"weight": torch.tensor([1.0, torch.inf])})


def swap(old, new):
    return lambda data: data.replace(old, new, 1)


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("weights.safetensors", None, "cannot read weights.safetensors"),
        ("weights.safetensors", lambda data: data[:-9], "does not match the checksum"),
        ("weights.safetensors", lambda data: data[:-4] + b"oops", "does not match the checksum"),
        ("config.json", None, "cannot read config.json"),
        ("config.json", lambda data: data[:40], "config.json is not a JSON object"),
        ("config.json", swap(b'"gate": true', b'"gate": false'), "weights do not fit"),
        ("config.json", swap(b'"lstm"', b'"abacus"'), "model.rnn"),
        ("config.json", swap(b'"format_version": 1', b'"format_version": 9'), "newer Summscope"),
        ("config.json", swap(b'"tokenizer_version": 1', b'"tokenizer_version": 9'), "newer"),
        ("vocabulary.json", lambda data: b"[]", "vocabulary.json is not a JSON object"),
        ("vocabulary.json", swap(b'"people",', b""), "weights do not fit"),
    ],
)
def test_a_damaged_checkpoint_gets_one_clear_line(name, damage, cause, tmp_path):
    path = shutil.copytree(FROZEN / "model", tmp_path / "model") / name
    if damage:
        path.write_bytes(damage(path.read_bytes()))
    else:
        path.unlink()
    with pytest.raises(SummscopeError, match=cause) as refusal:
        summ_core.load(path.parent)
    assert "\n" not in str(refusal.value)
