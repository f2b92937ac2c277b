"""Our search against the library's `generate`, under each model's own generation config."""

import pytest
import torch
import transformers

import summ_core
from tests.models.pretrained import tiny
from tests.models.pretrained.tiny import EOS, TEXT, TURN

QUICK = [*list(tiny.PAIRS)[:7], *list(tiny.DECODERS)[:4]]
KINDS = [
    pytest.param(kind, marks=[] if kind in QUICK else [pytest.mark.slow])
    for kind in tiny.PAIRS | tiny.DECODERS
]


def assert_as_generate(folder, network, beams=(1, 3)):
    model, tokenizer = summ_core.load(folder), transformers.AutoTokenizer.from_pretrained(folder)
    ids = tiny.inputs_of(tokenizer, summ_core.model_info(folder).search["prompt"])
    for size in beams:
        expected = tiny.generated(network, ids, num_beams=size, num_return_sequences=size)
        trace = model.explain(TEXT, beam_size=size)
        assert [candidate.actions for candidate in trace.candidates] == expected
    again = model.explain(TEXT, summary=trace.candidates[0].actions)
    assert trace.candidates[0].log_prob == pytest.approx(again.candidates[0].log_prob, abs=1e-3)
    return trace


@pytest.mark.parametrize("kind", KINDS)
def test_greedy_and_beam_search_give_the_tokens_of_generate(kind):
    network = tiny.network_of(kind)
    own = {"max_new_tokens": 8, "min_new_tokens": 3, "repetition_penalty": 1.4}
    own |= {"suppress_tokens": [tiny.PAD]}
    trace = assert_as_generate(tiny.save(network, tiny.tokenizer_of(kind), **own), network)
    assert len(set(trace.candidates[0].actions)) > 1


def favourites(network, kind):
    """What the model writes when nothing stops it, so that a ban on these has an effect."""
    prompt = summ_core.model_info(tiny.folder_of(kind)).search["prompt"]
    ids = tiny.inputs_of(tiny.tokenizer_of(kind), prompt)
    return tiny.generated(network, ids, max_new_tokens=12, repetition_penalty=3.0)[0]


CONFIGS = {
    "bans": lambda x: {
        "bad_words_ids": [[x[3]], x[1:3]],
        "suppress_tokens": [x[4]],
        "begin_suppress_tokens": [x[0]],
        "no_repeat_ngram_size": 2,
    },
    "several ends": lambda x: {"eos_token_id": [EOS, TURN, *x[2:8]], "min_new_tokens": 2},
    "early stopping": lambda x: {
        "eos_token_id": x[1:],
        "min_new_tokens": 1,
        "early_stopping": True,
    },
    "never stopping": lambda x: {
        "eos_token_id": x[1:],
        "min_new_tokens": 1,
        "early_stopping": "never",
        "length_penalty": 2.0,
    },
    "forced tokens": lambda x: {
        "forced_bos_token_id": 9,
        "forced_eos_token_id": EOS,
        "suppress_tokens": [x[0]],
        "renormalize_logits": True,
    },
    "the source": lambda x: {"encoder_repetition_penalty": 2.0, "encoder_no_repeat_ngram_size": 2},
    "biases": lambda x: {
        "sequence_bias": [[[x[0]], -3.0], [[20], 2.0]],
        "exponential_decay_length_penalty": (4, 1.6),
    },
}


@pytest.mark.parametrize("kind", ["bart", "llama"])
@pytest.mark.parametrize("name", CONFIGS)
def test_each_setting_of_a_generation_config_is_honoured(kind, name):
    network = tiny.network_of(kind)
    own = {"max_new_tokens": 9, "num_beams": 3} | CONFIGS[name](favourites(network, kind))
    assert_as_generate(tiny.save(network, tiny.tokenizer_of(kind), **own), network)


def test_an_encoder_decoder_counts_its_start_in_its_lengths_and_may_start_on_bos():
    network = tiny.network_of("bart", decoder_start_token_id=None)
    folder = tiny.save(network, tiny.tokenizer_of("bart"), min_length=6, max_length=7)
    trace = assert_as_generate(folder, network)
    assert len(trace.candidates[0].actions) == 6
    assert "stopped by its limit of 6 tokens" in " ".join(trace.notes)


def test_bigbird_keeps_its_sparse_attention_after_a_short_text():
    kind, options = "bigbird_pegasus", {"max_new_tokens": 10, "min_new_tokens": 4}
    model, ids = tiny.model_of(kind), tiny.inputs_of(tiny.tokenizer_of(kind), "{text}")
    model.summarize("The ferry ran.")
    found = model.explain(TEXT).candidates[0]

    def log_prob(attention_type):
        network = tiny.network_of(kind, attention_type=attention_type)
        labels = torch.tensor([found.actions])
        return -len(found.actions) * network(ids, labels=labels).loss.item()

    assert found.log_prob == pytest.approx(log_prob("block_sparse"), abs=1e-3)
    assert found.log_prob != pytest.approx(log_prob("original_full"), abs=1e-2)
    assert [found.actions] == tiny.generated(tiny.network_of(kind), ids, **options)


def test_a_summary_can_outgrow_the_room_in_the_cache():
    network = tiny.network_of("llama")
    own = {"min_new_tokens": 132, "max_new_tokens": 132}
    assert_as_generate(tiny.save(network, tiny.tokenizer_of("llama"), **own), network, [2])


@pytest.mark.parametrize(
    ("kind", "own", "note"),
    [
        ("t5", {"max_length": 512}, "length limit is cut to 400"),
        ("llama", {"max_length": 90}, "max_length counts the prompt"),
        ("llama", {"do_sample": True, "temperature": 0.7}, "config samples"),
        ("llama", {"stop_strings": ["."], "guidance_scale": 2}, "guidance_scale, stop_strings"),
        ("llama", {"no_repeat_ngram_size": 3}, "cannot copy 3 pieces in a row"),
    ],
)
def test_a_setting_that_is_not_honoured_gets_a_note(kind, own, note):
    model = summ_core.load(tiny.save(tiny.network_of(kind), tiny.tokenizer_of(kind), **own))
    assert note in " ".join(model.summarize(TEXT, max_length=3).notes)


def test_a_prefix_may_hold_what_the_config_bans():
    tokenizer = tiny.tokenizer_of("llama")
    banned = tokenizer("Nobody")["input_ids"]
    folder = tiny.save(tiny.network_of("llama"), tokenizer, suppress_tokens=banned)
    trace = summ_core.load(folder).explain(TEXT, prefix="Nobody", max_length=4)
    actions = torch.tensor(trace.candidates[0].actions)
    assert torch.isin(actions, torch.tensor(banned)).nonzero().numel() == len(banned)
    assert trace.summary.startswith("Nobody")
