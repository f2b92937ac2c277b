"""These download t5-small, 243 MB, the first time."""

import numpy as np
import pytest
import transformers

import summ_core
from app.examples import EXAMPLES
from summ_core import SummscopeError
from summ_core.checkpoint import hub

TEXT = " ".join(EXAMPLES["ferry"].text.split()[:83]).rpartition(". ")[0] + "."


@pytest.fixture(scope="module")
def folder():
    try:
        return summ_core.download("t5-small")
    except SummscopeError as error:
        pytest.skip(f"needs Hugging Face: {error}")


@pytest.fixture(scope="module")
def t5(folder):
    return summ_core.load("google-t5/t5-small")


@pytest.mark.parametrize(("beams", "blocked", "penalty"), [(1, 0, 1.0), (4, 3, 2.0), (3, 0, 0.5)])
def test_our_search_gives_the_text_of_generate(t5, folder, beams, blocked, penalty):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    beam = {"length_penalty": penalty, "early_stopping": True} if beams > 1 else {}
    (ids,) = network.generate(
        **tokenizer("summarize: " + TEXT, return_tensors="pt"),
        num_beams=beams,
        min_new_tokens=12,
        max_new_tokens=48,
        no_repeat_ngram_size=blocked,
        **beam,
    )
    ours = t5.summarize(
        TEXT,
        beam_size=beams,
        min_length=12,
        max_length=48,
        block_ngrams=blocked,
        length_penalty=penalty,
    )
    assert ours.text == tokenizer.decode(ids, skip_special_tokens=True)


def test_a_trace_and_its_attributions_are_by_word(t5):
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


def test_a_local_folder_loads_too(t5, folder):
    settings = {"beam_size": 1, "max_length": 8}
    ours = summ_core.load(folder).summarize(TEXT, **settings)
    assert ours.text == t5.summarize(TEXT, **settings).text


def test_without_the_extra_the_refusal_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(hub, "has_extra", lambda: False)
    with pytest.raises(SummscopeError, match=r"pip install .*\[pretrained\]"):
        summ_core.load("facebook/bart-large-cnn")
    listed = {info.name: info for info in summ_core.list_models(pretrained=True)}
    assert listed["facebook/bart-large-cnn"].download_megabytes > 1500
