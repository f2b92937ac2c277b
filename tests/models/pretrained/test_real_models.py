"""These download three models, 830 MB, the first time."""

import numpy as np
import pytest
import transformers

import summ_core
from app.examples import EXAMPLES
from summ_core import SummscopeError
from summ_core.checkpoint.pretrained import read_generation
from tests.models.pretrained import tiny

pytestmark = pytest.mark.slow

FLAN, CHAT = "google/flan-t5-small", "HuggingFaceTB/SmolLM2-135M-Instruct"
TEXT = " ".join(EXAMPLES["ferry"].text.split()[:83]).rpartition(". ")[0] + "."


def downloaded(name):
    try:
        return summ_core.download(name)
    except SummscopeError as error:
        pytest.skip(f"needs Hugging Face: {error}")


@pytest.mark.parametrize("name", [FLAN, CHAT, "google-t5/t5-small"])
def test_greedy_and_beam_search_give_the_tokens_of_generate(name):
    folder, search = downloaded(name), summ_core.model_info(name).search
    assert search == read_generation(folder).search.model_dump()
    model, tokenizer = summ_core.load(name), transformers.AutoTokenizer.from_pretrained(folder)
    kind = transformers.AutoModelForCausalLM if name == CHAT else transformers.AutoModelForSeq2SeqLM
    network = kind.from_pretrained(folder, dtype="float32")
    own = {"max_new_tokens": 200}
    if name != CHAT:
        own = dict(network.config.task_specific_params["summarization"])
        assert own.pop("prefix") + "{text}" == search["prompt"]
    ids = tiny.inputs_of(tokenizer, search["prompt"], TEXT)
    for size in (1, 4):
        (expected,) = tiny.generated(network, ids, **own | {"num_beams": size})
        trace = model.explain(TEXT, beam_size=size)
        assert trace.candidates[0].actions == expected
        assert trace.summary.split() == tokenizer.decode(expected, skip_special_tokens=True).split()


def test_a_trace_and_its_attributions_are_by_word():
    t5 = summ_core.load(downloaded("t5-small"))
    text = "Rescuers pulled 214 people from the Nordlys Belle 🎉 on Tuesday. Nobody was hurt."
    trace = t5.explain(text, beam_size=2, min_length=5, max_length=20)
    assert "Nordlys" in trace.source_tokens
    assert np.shape(trace.attention) == (len(trace.summary_tokens), len(trace.source_tokens))
    assert np.sum(trace.attention, 1) == pytest.approx(1, abs=1e-4)
    assert (trace.p_gen, trace.gate_saliency) == (None, None)
    assert t5.replay(trace, 1).summary == trace.candidates[1].summary

    own = t5.explain(text, summary="Nordlys Belle")
    assert own.summary_tokens == ["Nordlys", "Belle"]
    assert own.source_tokens[np.argmax(own.attention[0])] in ("Nordlys", "Belle")
    falls = t5.attribute(own, "occlusion", 0).values
    assert falls[0] > falls[-1]  # the name is in the first sentence
    assert len(t5.attribute(own, "integrated-gradients").values) == len(own.source_tokens)
    place = own.source_tokens.index("Nordlys")
    assert t5.explain(text, summary="Nordlys", hide=[place]).attention[0][place] == 0
