"""ContextCite on fictional texts in which one planted sentence holds a fact."""

from itertools import islice

import pytest

from benchmarks.planted import planted_texts, trials
from summ_core.text.document import read_document
from tests.models.pretrained.test_real_models import FLAN, downloaded


def test_only_the_planted_sentence_has_the_topic_and_the_details():
    for text, place, topic, details in islice(planted_texts("The town"), 0, None, 7):
        document = read_document(text)
        numbered = zip(document.words, document.sentence_of, strict=True)
        assert {number for word, number in numbered if word in {topic, *details}} == {place}


@pytest.mark.slow
def test_the_planted_sentence_ranks_first_nine_times_in_ten():
    downloaded(FLAN)
    ranks = [trial.rank for trial in islice(trials(FLAN), 10)]
    assert len(ranks) == 10
    assert ranks.count(1) >= 9
