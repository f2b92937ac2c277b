"""Searching under the copy constraint, with random weights that want anything but the text."""

import pytest

import summ_core
from summ_core.api.neural import NeuralSummarizer
from summ_core.engine.engine import Engine
from summ_core.engine.word_codec import WordCodec
from summ_core.search.settings import SearchSettings
from summ_core.text.part_to_read import ReadingSettings
from tests.tiny import VOCABULARY, tiny_model

LEAD = "The storm closed the harbour at Pellwick for nine long days in the spring of 2019."
SENTENCES = [
    LEAD,
    "Mayor Okonedo visited a ferry in dry dock.",
    "He promised money for a new wall.",
    "A diver found two anchors off Ansel.",
    "A shop in Karsholm sold out of rope.",
]
TEXT = " ".join(SENTENCES)
POINTERS = ["C10101", "seass-pointer", "pointer-softmax", "switch-pointer", "copynet", "rewrite"]
SEARCHES = [{"beam_size": 1}, {"n_best": 4}, {"groups": 2, "n_best": 4}, {"top_k": 3, "n_best": 4}]


def summarizer(variant="C10101", seed=0):
    engine = Engine(tiny_model(variant, seed), WordCodec(VOCABULARY, ReadingSettings()))
    return NeuralSummarizer("tiny", engine, SearchSettings(copy_constraint=True, min_length=20))


@pytest.mark.parametrize("settings", SEARCHES)
@pytest.mark.parametrize("variant", POINTERS)
def test_every_candidate_is_the_text_s_sentences_in_order(variant, settings):
    for candidate in summarizer(variant).summarize(TEXT, **settings).candidates:
        numbers = [SENTENCES.index(sentence) for sentence in candidate.sentences]
        assert numbers == sorted(set(numbers))
        assert len(candidate.words) >= 20 or numbers[-1] == 4  # then no sentence is left
        assert not candidate.cut
        assert all(TEXT[slice(*word.span)] == word.text for word in candidate.words)
        assert [word.span for word in candidate.words] == sorted(x.span for x in candidate.words)


@pytest.mark.parametrize("variant", POINTERS[:2])
def test_batching_changes_nothing(variant):
    model = summarizer(variant)
    texts = [" ".join(SENTENCES[start:]) for start in range(5)] + [f"{TEXT} {TEXT}", "Storm"]
    alone = [model.summarize(text).text for text in texts]
    assert [summary.text for summary in model.summarize_many(texts)] == alone


@pytest.mark.parametrize("penalty", [0, 0.7, 1])
def test_a_score_is_the_model_s_log_probability_over_the_length_to_a_power(penalty):
    model = summarizer()
    for found in model.summarize(TEXT, n_best=4, length_penalty=penalty).candidates:
        (given,) = model.explain(TEXT, summary=found.text, copy_constraint=False).candidates
        assert found.log_prob == pytest.approx(given.log_prob, abs=1e-3)
        assert found.score == pytest.approx(found.log_prob / (len(found.words) + 1) ** penalty)


def test_only_sentences_that_fit_are_begun():
    model = summarizer()
    for limit in range(27, 54, 3):
        (best,) = model.summarize(TEXT, min_length=limit - 1, max_length=limit).candidates
        assert not best.cut
        assert best.sentences[-1] in SENTENCES
    assert model.summarize(TEXT, max_length=4).candidates[0].cut


def test_a_model_without_a_pointer_is_refused():
    with pytest.raises(summ_core.SummscopeError, match="needs a model with a pointer"):
        summarizer("C00000").summarize(TEXT)


@pytest.mark.parametrize("variant", POINTERS)
@pytest.mark.parametrize("text", ["Pellwick", "Pellwick harbour reopens", "Storm closed it."])
def test_a_tiny_text_is_its_own_summary_without_the_constraint_too(variant, text):
    model = summarizer(variant)
    tiny, long = model.summarize_many([text, TEXT], copy_constraint=False, min_length=3)
    assert tiny.text == text
    assert long.text == model.summarize(TEXT, copy_constraint=False, min_length=3).text


def test_a_hidden_word_takes_its_sentence_out():
    trace = summarizer().explain(TEXT, hide=[1])
    assert "storm" not in trace.summary
    assert trace.summary.endswith(".")
