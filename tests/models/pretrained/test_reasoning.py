"""A model's reasoning is never its summary."""

import pytest
import torch

import summ_core
from tests.models.pretrained import tiny
from tests.models.pretrained.tiny import TEXT


def reasoner(opening="", special=False, after_closing="Nobody"):
    """Each piece decides the next: it writes "<think> Rescuers </think> Nobody" and ends."""
    tokenizer = tiny.tokenizer_of("llama")
    tokenizer.add_tokens(["<think>", "</think>"], special_tokens=special)
    tokenizer.add_tokens(["Rescuers", "Nobody"])
    tokenizer.chat_template = tiny.TEMPLATE.replace("model:", f"model:{opening}")
    size = 120
    network = tiny.network_of("llama", vocab_size=size, hidden_size=size, num_hidden_layers=1)
    for name, weight in network.named_parameters():
        if "o_proj" in name or "down_proj" in name or "lm_head" in name:
            weight.data.zero_()
    network.model.embed_tokens.weight.data = torch.eye(size)
    follows = {":": "<think>", "<think>": "Rescuers", "Rescuers": "</think>", "Nobody": "</s>"}
    for piece, following in (follows | {"</think>": "Nobody", "\n": after_closing}).items():
        (before,), (after,) = tokenizer([piece, following])["input_ids"]
        network.lm_head.weight.data[after, before] = 5
    return summ_core.load(tiny.save(network, tokenizer, max_new_tokens=8)), tokenizer


@pytest.mark.parametrize("opening", ["", "<think>", "<think>\n"])
@pytest.mark.parametrize("special", [False, True])
def test_a_model_that_always_reasons_is_made_to_answer_at_once(opening, special):
    model, tokenizer = reasoner(opening, special)
    for settings in ({}, {"prompt": "Say:"}):
        trace = model.explain(TEXT, **settings)
        assert tokenizer.decode(trace.candidates[0].actions) == "Nobody</s>"
        assert trace.summary == "Nobody"
        assert "reasons before it answers" in trace.notes[-1]


@pytest.mark.parametrize(("first", "steps"), [("<think>", [[3]]), ("Rescuers", [[2]])])
@pytest.mark.parametrize("special", [False, True])
def test_reasoning_that_it_writes_all_the_same_is_left_out(first, steps, special):
    model, _ = reasoner("<think>\n", special, after_closing=first)
    trace = model.explain(TEXT)
    assert (trace.summary, trace.summary_steps) == ("Nobody", steps)
    assert model.summarize(TEXT).text == "Nobody"


def test_reasoning_that_never_ends_is_no_summary_but_a_given_summary_stays():
    model, _ = reasoner(after_closing="<think>")
    assert model.summarize(TEXT, max_length=2).text == ""
    assert model.explain(TEXT, summary="Rescuers</think>").summary == "Rescuers</think>"
