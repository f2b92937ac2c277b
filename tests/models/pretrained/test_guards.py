"""Summarizers and scorers come through one loader, and so have the same guards."""

import json
import shutil

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

import summ_core
from summ_core import SummscopeError
from summ_core.check.verdict.other import OtherJudge
from summ_core.metrics.bertscore import bertscore
from tests.check.test_other_checkers import tiny_model
from tests.models.pretrained import tiny
from tests.models.pretrained.test_opening import edit

USES = {
    "summarizer": lambda folder: summ_core.load(folder).summarize("The ferry ran.").candidates,
    "entailment": lambda folder: OtherJudge(str(folder)).probabilities(
        [("The ferry.", "A ferry.")]
    ),
    "bertscore": lambda folder: bertscore("The ferry.", "", ["A ferry."], str(folder)),
}
each_use = pytest.mark.parametrize("use", USES)


@pytest.fixture
def folder(use, tmp_path):
    if use == "summarizer":
        return shutil.copytree(tiny.folder_of("bart"), tmp_path / "mine")
    return tiny_model(tmp_path / "mine", ["entailment", "other"], [0.0, 0.0])


def assert_refused(use, folder, cause):
    with pytest.raises(SummscopeError, match=cause) as refusal:
        USES[use](folder)
    assert "\n" not in str(refusal.value)


@each_use
def test_no_weight_is_drawn_at_random(use, folder):
    weights = load_file(folder / "model.safetensors")
    kept = {name: x for name, x in weights.items() if not name.endswith("norm.weight")}
    save_file({k: x for k, x in kept.items() if "Norm" not in k}, folder / "model.safetensors")
    assert_refused(use, folder, "lacks weights")


@each_use
@pytest.mark.parametrize("named_by", [None, "config", "index"])
def test_no_pickle_is_read(use, folder, named_by):
    weights = load_file(folder / "model.safetensors")
    torch.save(weights, folder / ("adapter_model.bin" if named_by else "pytorch_model.bin"))
    (folder / "model.safetensors").rename(folder / ("a.safetensors" if named_by else "a"))
    if named_by == "config":
        edit(folder / "config.json", transformers_weights="adapter_model.bin")
    if named_by == "index":
        index = {"metadata": {}, "weight_map": dict.fromkeys(weights, "adapter_model.bin")}
        (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    assert_refused(use, folder, "no safetensors")


@each_use
@pytest.mark.parametrize("key", ["attn_implementation", "_attn_implementation"])
def test_no_kernel_that_a_config_names_is_fetched(use, folder, key, monkeypatch):
    fetched = []
    monkeypatch.setattr(
        "transformers.modeling_utils.lazy_import_flash_attention",
        lambda name, **options: fetched.append(name),
    )
    edit(folder / "config.json", **{key: "kernels-community/fictional"})
    assert USES[use](folder)
    assert not fetched


@each_use
def test_a_tokenizer_is_not_made_up(use, folder):
    (folder / "tokenizer.json").unlink()
    edit(folder / "tokenizer_config.json", tokenizer_class="BertTokenizer")
    assert_refused(use, folder, "no tokenizer")


@pytest.mark.parametrize("kind", ["t5", "bart", "t5 with no decoder", "gpt2"])
def test_bertscore_takes_any_encoder_and_counts_only_the_text_s_pieces(kind):
    name = kind.split()[0]
    network, tokenizer = tiny.network_of(name), tiny.tokenizer_of(name)
    if kind != name:
        network = transformers.T5EncoderModel(network.config).eval()
    folder = str(tiny.save(network, tokenizer))
    encoder = network.transformer if name == "gpt2" else network.get_encoder()
    texts = ["Nobody was hurt.", "The ferry ran aground."]
    with torch.no_grad():
        ours, theirs = (encoder(**tokenizer(x, return_tensors="pt"))[0][0] for x in texts)
    cosines = torch.cosine_similarity(ours[:, None], theirs[None], dim=-1)
    end = None if name == "gpt2" else -1  # the others add </s>, and none adds an opening mark
    precision, recall = cosines.amax(1)[:end].mean(), cosines.amax(0)[:end].mean()
    expected = 200 * precision * recall / (precision + recall)
    assert bertscore(texts[0], "", texts[1:], folder) == pytest.approx(expected.item(), abs=1e-3)
    assert bertscore("T", "", ["T"], folder) == pytest.approx(100, abs=1e-3)
    assert bertscore("", "", texts, folder) == 0
