"""A folder gives a model that is right, or one line that says why not."""

import json
import shutil

import numpy as np
import pytest
import sentencepiece
import transformers
from safetensors.torch import load_file, save_file

import summ_core
from summ_core import SummscopeError
from summ_core.text.document import read_document
from tests.models.pretrained import tiny
from tests.models.pretrained.tiny import TEXT


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(tiny.folder_of("t5"), tmp_path / "mine")


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def assert_refused(folder, cause):
    with pytest.raises(SummscopeError, match=cause) as refusal:
        summ_core.load(folder)
    assert "\n" not in str(refusal.value)


def test_a_folder_with_no_tokenizer_is_refused(folder):
    (folder / "tokenizer.json").unlink()
    edit(folder / "tokenizer_config.json", tokenizer_class="T5Tokenizer")
    assert_refused(folder, "no tokenizer")
    (folder / "tokenizer_config.json").unlink()
    assert_refused(folder, "no tokenizer")


def test_a_config_with_no_start_is_refused(folder):
    edit(folder / "generation_config.json", decoder_start_token_id=None, bos_token_id=None)
    assert_refused(folder, "no decoder_start_token_id")


def test_a_damaged_generation_config_is_refused(folder):
    edit(folder / "generation_config.json", num_beams="four")
    assert_refused(folder, "generation config .* is damaged")


def test_weights_that_are_missing_or_pickled_are_refused(folder):
    weights = load_file(folder / "model.safetensors")
    save_file({k: v for k, v in weights.items() if "final" not in k}, folder / "model.safetensors")
    assert_refused(folder, "lacks weights")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    assert_refused(folder, "no safetensors")


def test_a_model_s_own_code_is_never_run(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    edit(folder / "config.json", auto_map={"AutoConfig": "own.A", "AutoModelForSeq2SeqLM": "own.B"})
    assert summ_core.load(folder).summarize(TEXT).candidates  # the library has its own T5
    edit(folder / "config.json", model_type="home-made")
    assert_refused(folder, "never runs")
    assert not (folder / "ran").exists()


@pytest.mark.parametrize("kind", tiny.OTHERS)
def test_a_model_that_we_would_show_wrongly_is_refused(kind):
    assert_refused(tiny.save(tiny.network_of(kind), tiny.tokenizer_of("t5")), f"{kind} model")


def test_a_tokenizer_with_no_offsets_is_aligned_word_by_word():
    network, tokenizer = tiny.network_of("t5", vocab_size=384), transformers.ByT5Tokenizer()
    model = summ_core.load(tiny.save(network, tokenizer, max_new_tokens=6, min_new_tokens=6))
    trace = model.explain("Zoë sank. Bo swam.", summary="Bo", hide=[3])
    assert np.flatnonzero(np.array(trace.attention[0]) == 0).tolist() == [3]
    ids = tokenizer("Zoë sank. Bo swam.", return_tensors="pt")["input_ids"]
    expected = -3 * network(ids, labels=ids.new_tensor([[69, 114, tiny.EOS]])).loss.item()
    own = model.explain("Zoë sank. Bo swam.", summary="Bo")
    assert own.candidates[0].log_prob == pytest.approx(expected, abs=1e-3)


@pytest.mark.filterwarnings("ignore:Recommended")
@pytest.mark.parametrize(
    ("kind", "tokenizer_class", "files"),
    [
        ("t5", "T5Tokenizer", ["spiece.model"]),
        ("marian", "MarianTokenizer", ["source.spm", "target.spm"]),
    ],
)
def test_a_sentencepiece_model_loads_or_names_what_to_install(
    kind, tokenizer_class, files, monkeypatch
):
    folder = tiny.save(tiny.network_of(kind, vocab_size=45, decoder_vocab_size=45), None)
    ids = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
    for name in files:
        with (folder / name).open("wb") as file:
            options = {"model_writer": file, "vocab_size": 45, "minloglevel": 2, "num_threads": 1}
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=iter([TEXT]), **options, **ids
            )
    pieces = sentencepiece.SentencePieceProcessor(model_file=str(folder / files[0]))
    if kind == "marian":
        vocabulary = {pieces.id_to_piece(n): n for n in range(45)}
        (folder / "vocab.json").write_text(json.dumps(vocabulary))
    settings = {"tokenizer_class": tokenizer_class, "extra_ids": 0}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))

    model = summ_core.load(folder)
    read = model._engine.codec.source([read_document(TEXT)]).ids
    assert read.tolist() == [[*pieces.encode(TEXT), pieces.eos_id()]]
    assert model.explain(TEXT, summary="Nobody was hurt").summary == "Nobody was hurt"
    monkeypatch.setattr("summ_core.io.transformer.find_spec", lambda name: None)
    assert_refused(folder, "pip install sentencepiece")


def test_a_model_reads_as_far_as_its_own_limit_and_keeps_the_end_of_its_prompt():
    led = tiny.network_of("led", max_encoder_position_embeddings=4096)
    model = summ_core.load(tiny.save(led, tiny.tokenizer_of("led")))
    summary = model.summarize(" ".join([TEXT] * 16), max_length=2)
    assert summary.tokens_read == summary.tokens_total
    assert len(tiny.tokenizer_of("led")(" ".join([TEXT] * 16))["input_ids"]) > 1024

    network, tokenizer = tiny.network_of("gpt2", n_positions=80), tiny.tokenizer_of("gpt2")
    model = summ_core.load(tiny.save(network, tokenizer, min_new_tokens=50))
    trace = model.explain(TEXT)
    assert "read only the first" in trace.notes[0]
    ids = tiny.inputs_of(tokenizer, "{text}\n\nTL;DR:", TEXT[: trace.source_spans[-1][1]])
    assert [trace.candidates[0].actions] == tiny.generated(network, ids, max_new_tokens=20)
    assert model.summarize("a" * 500 + " sank.").candidates
    with pytest.raises(SummscopeError, match="leaves no room"):
        model.summarize(TEXT, prompt="Summarize. " * 40)


def test_a_prompt_goes_through_the_chat_template_and_is_replayed():
    model, tokenizer = tiny.model_of("llama"), tiny.tokenizer_of("llama")
    network, lengths = tiny.network_of("llama"), {"max_new_tokens": 10, "min_new_tokens": 4}
    for prompt, whole in [("Hurt? {text} Say", "Hurt? {text} Say"), ("Say:", "Say:\n\n{text}")]:
        trace = model.explain(TEXT, prompt=prompt, beam_size=2)
        ids = tiny.inputs_of(tokenizer, whole)
        assert [trace.candidates[0].actions] == tiny.generated(network, ids, num_beams=2, **lengths)
        again = model.replay(model.replay(trace, 1), 0)
        assert again.log_probs == pytest.approx(trace.log_probs)
    assert "takes no prompt" in summ_core.load("seass").summarize(TEXT, prompt="Say").notes[-1]


def test_a_special_token_in_the_text_stays_text():
    model = tiny.model_of("llama")
    codec = model._engine.codec
    plain, marked = (read_document(f"The ferry {x} sank.") for x in ("", "</s><s>"))
    counts = [(codec.source([x]).ids <= tiny.EOS).sum() for x in (plain, marked)]
    assert counts[0] == counts[1]


def test_the_commands_take_a_folder_a_prompt_and_a_device(summscope):
    folder = tiny.folder_of("llama")
    code, out, _ = summscope("summarize", "-m", folder, "--prompt", "Say:", stdin=TEXT)
    assert (code, out) == (0, tiny.model_of("llama").summarize(TEXT, prompt="Say:").text + "\n")
    for command in (["summarize"], ["explain"], ["check"], ["app"], ["evaluate", "--data", "x"]):
        assert "'cuda:7' is not available" in summscope(*command, "--device", "cuda:7")[0]
    assert summ_core.load("seass", device="cpu:0").summarize(TEXT).text


def test_a_model_may_lack_a_special_token_of_its_tokenizer_but_no_other_piece():
    tokenizer = tiny.tokenizer_of("bart")
    network = tiny.network_of("bart", vocab_size=tokenizer.vocab_size - 1)
    with pytest.raises(SummscopeError, match="more pieces than the model"):
        summ_core.load(tiny.save(network, tokenizer))
    tokenizer.mask_token = tokenizer.convert_ids_to_tokens(tokenizer.vocab_size - 1)
    assert summ_core.load(tiny.save(network, tokenizer)).explain("Nobody was.", summary="was")
