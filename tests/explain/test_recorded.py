"""A trace is replayed on what it recorded, whatever the model would read today."""

import pytest

from summ_core import SummscopeError
from summ_core.api.neural import NeuralSummarizer
from summ_core.engine.engine import Engine
from summ_core.engine.word_codec import WordCodec
from summ_core.search.settings import SearchSettings
from summ_core.text.part_to_read import ReadingSettings
from tests.search.test_copy_constraint import TEXT, summarizer
from tests.tiny import VOCABULARY, tiny_model

STORY = f"Nothing moved at all, and we all asked each other why? {TEXT}"
READINGS = [{"first_sentence": True}, {"news_sentence": True}, {"max_tokens": 30}]


def reading(settings):
    engine = Engine(tiny_model(), WordCodec(VOCABULARY, ReadingSettings(**settings)))
    return NeuralSummarizer("tiny", engine, SearchSettings(min_length=4, max_length=6))


@pytest.mark.parametrize(("then", "now"), [(0, 1), (1, 0), (2, 1)])
def test_replay_and_attribution_keep_to_the_recorded_tokens(then, now):
    old, new = reading(READINGS[then]), reading(READINGS[now])
    trace = old.explain(STORY)
    assert new.explain(STORY).source_tokens != trace.source_tokens
    assert new.replay(trace, 1) == old.replay(trace, 1)
    assert new.attribute(trace, "gradient") == old.attribute(trace, "gradient")


def test_a_trace_whose_tokens_are_not_its_text_s_is_refused():
    model = reading({})
    trace = model.explain(STORY)
    other = trace.model_copy(update={"source_tokens": ["Everything", *trace.source_tokens[1:]]})
    with pytest.raises(SummscopeError, match="no longer divides into the tokens"):
        model.replay(other, 1)


def test_a_summary_that_today_s_constraint_bans_has_no_overruled_words():
    model = summarizer()
    shortened = model.explain(TEXT, summary="The storm closed the harbour.").candidates
    trace = model.explain(TEXT)
    stored = trace.model_copy(update={"candidates": trace.candidates[:1] + shortened})
    again = model.replay(stored, 1)
    assert (again.summary, again.overruled) == ("The storm closed the harbour.", None)
