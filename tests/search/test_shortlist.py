"""The content selector's shortlist."""

import numpy as np
import pytest
from summ_core.search.copying.passages import passages_of
from summ_core.search.copying.shortlist import best_summaries

from summ_core.api.neural import NeuralSummarizer
from summ_core.engine.engine import Engine
from summ_core.engine.word_codec import WordCodec
from summ_core.search.settings import SearchSettings
from summ_core.text.document import read_document
from summ_core.text.reading import ReadingSettings
from tests.search.test_copy_constraint import TEXT, summarizer
from tests.tiny import VOCABULARY, tiny_model

DOCUMENT = read_document(TEXT)


def best(by_sentence, count=1, min_length=1, max_length=100):
    importance = np.array([by_sentence[number] for number in DOCUMENT.sentence_of])
    passages = passages_of(DOCUMENT, {})
    found = best_summaries(passages, DOCUMENT.words, importance, count, min_length, max_length)
    return [sorted({DOCUMENT.sentence_of[position] for position in row}) for row in found]


@pytest.mark.parametrize(
    ("by_sentence", "limits", "expected"),
    [
        ([0.5, 0, 0, 0.9, 0], {}, [0, 1, 3]),
        ([0.5, 0, 0, 0, 0], {}, [0, 1]),  # the lead brings a brief second sentence
        ([0.1, 0, 0.9, 0, 0], {}, [0, 1, 2]),
        ([0.5, 0, 0, 0, 0.5], {"min_length": 30}, [0, 1, 4]),
        ([0.5, 0, 0, 0.8, 0.9], {"max_length": 39}, [0, 1, 4]),
    ],
)
def test_the_best_summary_has_the_important_sentences(by_sentence, limits, expected):
    assert best(by_sentence, **limits) == [expected]


def test_the_candidates_are_the_shortlist():
    model, codec = tiny_model(importance=True), WordCodec(VOCABULARY, ReadingSettings())
    settings = SearchSettings(copy_constraint=True, shortlist=3, n_best=4, min_length=20)
    selecting = NeuralSummarizer("tiny", Engine(model, codec), settings)
    importance = np.array(selecting.explain(TEXT).importance)
    listed = best_summaries(codec.passages(DOCUMENT), DOCUMENT.words, importance, 3, 20, 100)
    spans = {tuple(DOCUMENT.tokens[position][1:] for position in row) for row in listed}
    for summary in selecting.summarize_many([TEXT, "A storm came.", TEXT])[::2]:
        assert {tuple(word.span for word in x.words) for x in summary.candidates} == spans
    assert len(spans) == 3


def test_a_model_without_a_selector_ignores_it():
    assert summarizer().summarize(TEXT, shortlist=1) == summarizer().summarize(TEXT)
