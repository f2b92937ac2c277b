"""Heads, shares, contrasts and what-if, against the library and against finite differences."""

import json

import numpy as np
import pytest
import torch
import transformers

import summ_core
from summ_core import SummscopeError, Trace
from summ_core.explain.profile import shares_of
from summ_core.text.document import read_document
from tests.models.pretrained import tiny
from tests.tiny import TEXTS, tiny_model, tiny_summarizer

KINDS = ["t5", "bart", "pegasus", "led", "encoder-decoder", "llama", "qwen2", "gpt2", "mistral"]
KINDS += [pytest.param(kind, marks=pytest.mark.slow) for kind in ("bigbird_pegasus", "t5gemma")]
SUMMARY = "Rescuers pulled people from the ferry"


def library_pass(kind, trace, **inputs):
    """One ordinary call on the trace's summary. -> its output, and the prompt's length"""
    folder, is_pair = tiny.folder_of(kind), kind in tiny.PAIRS
    auto = transformers.AutoModelForSeq2SeqLM if is_pair else transformers.AutoModelForCausalLM
    network = auto.from_pretrained(folder, attn_implementation="eager")
    ids = tiny.inputs_of(transformers.AutoTokenizer.from_pretrained(folder), trace.search.prompt)
    before = torch.tensor([trace.candidates[0].actions[:-1]])
    if change := inputs.pop("change", None):
        change(network)
    with torch.no_grad():
        if not is_pair:
            return network(torch.cat([ids, before], 1), **inputs), ids.shape[1]
        start = network.generation_config.decoder_start_token_id
        start = torch.tensor([[tiny.BOS if start is None else start]])
        return network(ids, decoder_input_ids=torch.cat([start, before], 1), **inputs), ids.shape[1]


@pytest.mark.parametrize("kind", ["t5", "llama"])
def test_a_number_in_several_pieces_is_one_word_and_is_not_new(kind):
    text = "Rescuers pulled 2,141 people from the ferry, 4.2 miles out."
    trace = tiny.model_of(kind).explain(text, summary="2,141 people, 4.2 miles out")
    assert trace.summary_tokens == ["2,141", "people", ",", "4.2", "miles", "out"]
    assert not any(trace.novel)


@pytest.mark.parametrize("kind", KINDS)
def test_each_head_s_attention_is_the_library_s_own(kind):
    model = tiny.model_of(kind)
    trace = model.explain(tiny.TEXT, summary=SUMMARY)
    output, length = library_pass(kind, trace, output_attentions=True)
    if kind in tiny.PAIRS:
        expected = torch.cat(output.cross_attentions)[..., :length]
    else:
        expected = torch.cat(output.attentions)[:, :, length - 1 :, :length]
    by_word = torch.stack([expected[:, :, steps].mean(2) for steps in trace.summary_steps], 2)
    on_text = by_word @ model._engine_of(trace).codec.shares(read_document(tiny.TEXT))
    heads = model.heads(trace)
    assert trace.heads == (2, 4)
    assert heads.attention == pytest.approx(on_text.numpy(), abs=1e-5)

    one = heads.trace(1, 2)
    assert Trace.from_dict(one.to_dict()).head == (1, 2)
    assert one.attention_on_text == pytest.approx(on_text[1, 2].sum(1), abs=1e-5)
    on_prompt = by_word[1, 2].sum(1) - on_text[1, 2].sum(1)
    assert one.attention_on_prompt == pytest.approx(on_prompt, abs=1e-5)


def test_a_chat_model_s_attention_divides_among_text_prompt_and_its_own_words():
    trace = tiny.model_of("llama").explain(tiny.TEXT, summary=SUMMARY)
    shares = np.array(
        [trace.attention_on_text, trace.attention_on_prompt, trace.attention_on_summary]
    )
    assert shares.sum(0) == pytest.approx(1, abs=1e-5)
    assert shares[:, -1].min() > 0


def test_the_head_that_copies_ranks_first():
    model = tiny_summarizer(tiny_model(architecture="transformer"))
    trace = model.explain("The storm closed the harbour.", summary="the ferry harbour")
    attention = torch.full((2, 2, 3, 6), 1 / 6)
    attention[1, 0] = torch.eye(6)[[3, 0, 4]]
    heads = summ_core.Heads(trace, attention, attention.sum(-1))
    assert heads.ranked()[0] == (1, 0)
    # "the" is in the text twice, "harbour" once, and "ferry" does not count.
    assert heads.copying == pytest.approx(np.array([[0.25, 0.25], [1, 0.25]]))


@pytest.mark.parametrize(
    ("kind", "projection"),
    [
        ("bart", "model.decoder.layers.1.encoder_attn.out_proj"),
        ("llama", "model.layers.1.self_attn.o_proj"),
    ],
)
def test_a_head_that_is_off_is_one_whose_output_weights_are_zero(kind, projection):
    def blank(network):
        network.get_submodule(projection).weight.data[:, 8:12] = 0

    model = tiny.model_of(kind)
    before = model.explain(tiny.TEXT, summary=SUMMARY)
    trace = model.explain(tiny.TEXT, summary=SUMMARY, heads_off=[(1, 2)])
    actions = trace.candidates[0].actions
    logits = library_pass(kind, trace, change=blank)[0].logits[0, -len(actions) :]
    expected = logits.log_softmax(-1)[range(len(actions)), actions].sum().item()
    assert trace.candidates[0].log_prob == pytest.approx(expected, abs=1e-3)
    assert not model.heads(trace).attention[1, 2].any()
    assert (
        model.explain(tiny.TEXT, summary=SUMMARY).log_probs == before.log_probs != trace.log_probs
    )


@pytest.mark.parametrize("kind", ["t5", "llama"])
def test_hidden_words_get_no_attention_and_a_prefix_is_kept(kind):
    model = tiny.model_of(kind)
    trace = model.explain(tiny.TEXT, hide=[1, 2], prefix="Nobody was")
    assert trace.summary.startswith("Nobody was")
    assert not model.heads(trace).attention[..., 1:3].any()


def test_heads_are_refused_where_there_are_none():
    with pytest.raises(SummscopeError, match="layers 0 to 1, with heads 0 to 3"):
        tiny.model_of("t5").explain(tiny.TEXT, heads_off=[(2, 0)])
    model = tiny_summarizer()
    with pytest.raises(SummscopeError, match="no heads"):
        model.heads(model.explain(TEXTS[0], summary="the storm"))


@pytest.mark.parametrize("kind", ["C10001", "convs2s", "pegasus", "llama"])
def test_contrastive_gradients_match_finite_differences(kind):
    own = {"C10001": {}, "convs2s": {"architecture": kind}}
    model = tiny_summarizer(tiny_model(**own[kind])) if kind in own else tiny.model_of(kind)
    trace = model.explain(tiny.TEXT, summary="the ferry")
    step, actions = trace.summary_steps[1][0], trace.candidates[0].actions
    rival = next(x.action for x in trace.alternatives[1] if x.action != actions[step])
    found = model.attribute(trace, "gradient", 1, instead=rival)

    engine, document = model._engine_of(trace), read_document(tiny.TEXT)
    source, shares = engine.codec.source([document]), engine.codec.shares(document)

    @torch.no_grad()
    def log_odds(token, stretch):
        embeddings = engine.model.embed(source) * (1 + stretch * shares[:, token, None])
        memory = engine.model.encode(source, embeddings)
        every = engine.model.force(memory, torch.tensor([actions]), True).distributions[0, step]
        return (every[actions[step]] - every[rival]).item()

    assert found.log_odds == pytest.approx(log_odds(0, 0), abs=1e-4)
    tokens = np.argsort(np.abs(found.values))[-4:]
    slopes = [(log_odds(token, 0.005) - log_odds(token, -0.005)) / 0.01 for token in tokens]
    assert np.array(found.values)[tokens] == pytest.approx(slopes, rel=0.03, abs=5e-4)
    assert abs(slopes[-1]) > 5e-3


def test_a_finding_s_rival_is_what_the_text_has_in_its_place():
    model = tiny.model_of("llama")
    trace = model.explain(tiny.TEXT, summary="Rescuers pulled 412 people from the deck.")
    assert trace.rival(2) == "214"
    assert model.attribute(trace, "occlusion", 2, instead="214").rival == "214"
    assert trace.rival(0) in [x.action for x in trace.alternatives[0]]
    with pytest.raises(SummscopeError, match="needs a `word`"):
        model.attribute(trace, "gradient", instead="214")


def test_attribution_is_summed_by_tenth_and_by_sentence():
    trace = summ_core.load("lead-3").explain("Fog fell. Ships stayed in port today.")
    _, tenths, sentences, words = shares_of(trace, [-3, 0, 0, 0, 0, 0, 0, 0, 1])
    assert tenths == pytest.approx([0.675, 0.075, *[0] * 6, 0.025, 0.225])
    assert sentences[:3] == pytest.approx([0.75, 0.25, 0])
    assert words[:2] == pytest.approx([1 / 3, 2 / 3])


def test_the_profile_command_sums_a_table_and_counts_what_it_skips(summscope, tmp_path):
    rows = [{"text": text} for text in (tiny.TEXT, TEXTS[0], "…")]
    (tmp_path / "texts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command = ["profile", "--data", tmp_path / "texts.jsonl", "--model", tiny.folder_of("llama")]
    found = json.loads(summscope(*command, "--json")[1])
    assert (found["texts"], found["skipped"]) == (2, 1)
    assert sum(found["by_tenth"]) == pytest.approx(100, abs=0.1)
    assert "Sentence  Share" in summscope(*command, "--method", "attention")[1]
    assert "is not one of" in summscope(*command, "--method", "guess")[0]
