from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import summ_core
from summ_core import SummscopeError
from summ_core.engine.alignment import align
from summ_core.text.document import read_document
from summ_core.text.part_to_read import ReadingSettings
from summ_core.text.vocabulary import END, UNKNOWN
from tests.tiny import ADDITIONS, TEXTS, VOCABULARY, tiny_model, tiny_summarizer


def fond_of(word, **settings):
    """A model without a pointer that always writes this word if it may."""
    model = tiny_model("C00000")
    with torch.no_grad():
        model.head.bias[VOCABULARY.ids[word]] = 50
    return tiny_summarizer(model, **settings)


def aligned(actions, attention, text, shares=(0, 0)):
    choices = align(actions, torch.tensor(attention), shares, read_document(text), VOCABULARY, True)
    return [(each.word, each.position, each.origin) for each in choices]


def test_an_unknown_word_becomes_the_most_attended_real_word():
    attention = [[0.05, 0.2, 0.1, 0.2, 0.2, 0.25]] * 2  # the last place is padding
    choices = aligned([UNKNOWN, UNKNOWN], attention, "Ann, Bo's.")
    assert choices == [("bo", 2, "replaced"), ("ann", 0, "replaced")]


def test_a_number_shape_becomes_the_most_attended_number_of_that_shape():
    choices = aligned([VOCABULARY.ids["####"]], [[0.1, 0.5, 0.2, 0.2]], "2015 12 2019 boats")
    assert choices == [("2019", 2, "replaced")]


def test_a_word_is_copied_when_the_pointer_gave_most_of_its_probability():
    actions = [VOCABULARY.ids["the"], VOCABULARY.ids["ferry"]]
    choices = aligned(actions, [[0.1, 0, 0.9, 0]] * 2, "the storm the ferry", shares=[0.4, 0.6])
    assert choices == [("the", 2, "generated"), ("ferry", 3, "copied")]


def test_no_placeholder_reaches_the_reader():
    assert fond_of("####", max_length=2).summarize("It sank in 1912.").text == "1912 1912"
    assert "#" not in fond_of("####").summarize("It sank at 12.").text
    assert {word.origin for word in fond_of("<unk>").summarize("It sank.").words} == {"replaced"}
    assert "replaced" not in {
        w.origin for w in fond_of("<unk>", unknown="avoid").summarize("It sank.").words
    }
    assert fond_of("<unk>", unknown="keep", max_length=1).summarize("It sank.").text == "<unk>"


def test_lengths_hold_and_the_user_is_told_of_their_effects():
    eager = fond_of("</s>", min_length=6, unknown="avoid")
    assert len(eager.summarize(TEXTS[0]).words) == 6
    assert "text is short" in eager.summarize(TEXTS[2]).notes[0]
    endless = fond_of("ferry").summarize(TEXTS[0], max_length=3)
    assert (endless.text, endless.candidates[0].cut) == ("Ferry ferry ferry", True)
    assert endless.notes == ("The summary was stopped by its limit of 3 tokens.",)


def test_a_cut_summary_is_trimmed_to_its_last_whole_sentence():
    model = tiny_model("C00000")
    with torch.no_grad():
        model.head.bias[[VOCABULARY.ids["."], END]] = torch.tensor([50.0, -50.0])
    summarizer = tiny_summarizer(model, max_length=3, block_ngrams=1, beam_size=1)
    assert len(summarizer.summarize(TEXTS[0]).words) == 3
    assert len(summarizer.summarize(TEXTS[0], whole_sentences=True).words) == 1


@pytest.mark.parametrize(
    ("reading", "read", "words"),
    [
        (ReadingSettings(max_tokens=20), "Okonedo said.", 13),
        (ReadingSettings(max_tokens=4), "closed the", 4),
        (ReadingSettings(first_sentence=True), "Okonedo said.", 13),
    ],
)
def test_the_user_is_told_when_only_part_was_read(reading, read, words):
    summary = tiny_summarizer(reading=reading).summarize(TEXTS[0])
    assert TEXTS[0][: summary.characters_read].endswith(read)
    assert summary.notes[0] == f"The model read only the first {words} of the text's 17 words."


@pytest.mark.parametrize("summarizer", [tiny_summarizer(), summ_core.load("lead-3")])
def test_a_blank_row_keeps_its_place_and_says_why(summarizer):
    results = summarizer.summarize_many([TEXTS[0], " \n", "?! -- 🎉", None, TEXTS[2]])
    assert [r.text for r in results[::4]] == [summarizer.summarize(t).text for t in TEXTS[::2]]
    for result, cause in zip(results[1:4], ["is empty", "no words", "a string"], strict=True):
        assert (result.text, result.sentences) == ("", [])
        assert cause in result.error
    with pytest.raises(SummscopeError, match="is empty"):
        summarizer.summarize("")


def test_each_candidate_is_written_from_its_own_attention():
    summarizer = tiny_summarizer(tiny_model("C11101", **ADDITIONS), beam_size=4, n_best=4)
    for text, together in zip(TEXTS, summarizer.summarize_many(TEXTS), strict=True):
        alone = summarizer.summarize(text)
        assert len(alone.candidates) == (1 if text == "Zorblax won." else 4)  # too short to vary
        assert [c.words for c in alone.candidates] == [c.words for c in together.candidates]
        assert alone.words == summarizer.summarize(text, n_best=1).words


def test_threads_can_share_a_model():
    summarizer = tiny_summarizer(tiny_model("C11101-gate", **ADDITIONS))
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(summarizer.summarize, TEXTS * 4))
    assert results == [summarizer.summarize(text) for text in TEXTS] * 4


@given(st.text() | st.text("ab'\"“().,-$5 \n"), st.integers(0, 5))
def test_any_text_gets_a_summary_or_a_reason(text, seed):
    for summarizer in (tiny_summarizer(tiny_model(seed=seed)), summ_core.load("lead-3")):
        (summary,) = summarizer.summarize_many([text])
        assert bool(summary.words) != bool(summary.error)


def test_lead_3_is_the_first_three_sentences():
    summary = summ_core.load("lead-3").summarize(
        "Dr. Lee won. The U.S. lost 3.5 points! Why? Rain."
    )
    assert summary.sentences == ["Dr. Lee won.", "The U.S. lost 3.5 points!", "Why?"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"beam_size": 0}, "beam_size"),
        ({"min_length": 9, "max_length": 3}, "min_length 9 is above max_length 3"),
        ({"beams": 3}, "beams is not a known setting"),
    ],
)
def test_impossible_settings_are_refused(settings, cause):
    with pytest.raises(SummscopeError, match=cause):
        tiny_summarizer().summarize(TEXTS[0], **settings)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"prefix": 5}, "Impossible what-if"), ({"prefix": "A", "summary": "A ferry"}, "not both")],
)
def test_an_impossible_prefix_is_refused_by_name(changes, cause):
    with pytest.raises(SummscopeError, match=cause):
        tiny_summarizer(tiny_model()).explain("A ferry left.", **changes)


def test_a_teaser_that_was_passed_over_is_placed_in_the_user_s_own_text():
    news = "Police closed the harbor on Monday after a ferry hit the pier, Okonedo said. Why?"
    text = f"Nothing \ufb02oated. {news} The ferry is still in the harbor."
    model = tiny_summarizer(
        reading=ReadingSettings(news_sentence=True), rate=lambda _: [0, 1, 0, 0]
    )
    summary, spans = model.summarize(text), model.explain(text).source_spans
    assert text[summary.characters_skipped : summary.characters_read] == news
    assert text[spans[0][0] : spans[-1][1]] == news
    assert "began at sentence 2" in summary.notes[0]
