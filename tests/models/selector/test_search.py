"""Searching over sentences, with weights that know nothing."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from summ_core import SummscopeError
from summ_core.models.protocol import STOP
from summ_core.text.document import read_document
from tests.models.selector.tiny import (
    SENTENCES,
    TEXT,
    checkpoint,
    selector,
    source_of,
    summarizer_of,
)

SEARCHES = [
    {"beam_size": 1},
    {},
    {"groups": 2},
    {"sibling_penalty": 2},
    {"top_k": 3},
    {"top_p": 0.9},
    {"mmr_weight": 0.5},
]
TOKENS = {sentence: len(read_document(sentence).tokens) for sentence in SENTENCES}
WORDS = {sentence: len(sentence.split()) for sentence in SENTENCES}
SEEDS = st.integers(0, 2)
few = settings(max_examples=25)


@pytest.mark.parametrize("seed", range(4))
def test_a_wide_beam_finds_the_best_of_all_subsets_and_orders(seed):
    made, text = checkpoint(seed), " ".join(SENTENCES[:4])
    made.model.repetition.fill_(-10)  # or two orders would leave a little apart for later steps
    memory = made.model.encode(source_of(text))
    best = {}
    for count in range(1, 5):
        for order in permutations(range(1, 5), count):
            total = made.model.force(memory, torch.tensor([[*order, STOP]])).scores.sum().item()
            summary = " ".join(SENTENCES[action - 1] for action in sorted(order))
            best[summary] = max(total, best.get(summary, total))
    found = summarizer_of(made).summarize(text, beam_size=16, n_best=16).candidates
    assert [x.text for x in found] == sorted(best, key=best.get, reverse=True)
    assert [x.score for x in found] == pytest.approx([best[x.text] for x in found], abs=1e-3)


@pytest.mark.parametrize("search", SEARCHES, ids=str)
def test_candidates_are_distinct_sets_of_whole_sentences_in_the_text_s_order(search):
    found = selector().summarize(TEXT, n_best=4, min_length=20, max_length=40, **search).candidates
    assert len({candidate.text for candidate in found}) == len(found)
    assert search or len(found) == 4
    for candidate in found:
        numbers = [SENTENCES.index(sentence) for sentence in candidate.sentences]
        assert numbers == sorted(set(numbers))
        assert len(candidate.words) >= 20
        assert all(TEXT[slice(*word.span)] == word.text for word in candidate.words)


def test_samples_follow_their_seed():
    def drawn(seed):
        return selector().summarize(TEXT, top_k=5, n_best=4, sentences=2, seed=seed).candidates

    assert drawn(0) == drawn(0) != drawn(1)


@few
@given(SEEDS, st.integers(1, 27), st.integers(0, 40), st.sampled_from(SEARCHES))
def test_a_length_in_tokens_is_kept(seed, least, more, search):
    most = least + more
    summary = selector(seed).summarize(TEXT, min_length=least, max_length=most, **search)
    length = len(summary.words)
    assert 0 < length <= most
    assert summary.candidates[0].cut == (most < min(TOKENS.values()))
    if not summary.candidates[0].cut and length < least:
        assert all(length + n > most for x, n in TOKENS.items() if x not in summary.sentences)


@few
@given(SEEDS, st.integers(1, 70), st.sampled_from(SEARCHES))
def test_a_length_in_words_is_kept_and_nearly_filled(seed, words, search):
    summary = selector(seed).summarize(TEXT, words=words, max_length=2, **search)
    length = len(summary.text.split())
    assert 0 < length <= words
    assert any("No whole sentence" in x for x in summary.notes) == (words < min(WORDS.values()))
    if length < 0.8 * words:
        assert all(length + n > words for x, n in WORDS.items() if x not in summary.sentences)


@few
@given(SEEDS, st.integers(1, 8), st.sampled_from(SEARCHES))
def test_a_length_in_sentences_is_met_as_far_as_the_text_goes(seed, count, search):
    found = selector(seed).summarize(TEXT, sentences=count, max_length=2, **search).sentences
    assert len(found) == min(count, len(SENTENCES))
    assert set(found) <= set(SENTENCES)


AWKWARD = [*". ? ! \" “ ” ( ) - -- , : ' No. n't $5 🎉 Mr. <s> * # 1.".split(), "\n", "\n\n", " "]
AWKWARD += ["Ann: ", "Bo Holt: ", "The ferry sank", " It was not. ", " he said", "a rumour:", " "]


@given(st.lists(st.sampled_from(AWKWARD), max_size=25).map("".join), st.integers(0, 12))
def test_any_text_gets_a_reason_or_a_summary_that_fits_and_replays(text, words):
    (summary,) = selector().summarize_many([text], words=words)
    if summary.error:
        assert not summary.candidates
        return
    assert 0 < len(summary.text.split()) <= (words or 100)
    trace = selector().explain(text, words=words)
    assert trace.summary == summary.text
    assert (
        selector().replay(trace, len(trace.candidates) - 1).summary == trace.candidates[-1].summary
    )


def test_a_repeated_sentence_is_said_once():
    text = " ".join([SENTENCES[0]] * 3 + SENTENCES[1:2])
    assert selector().summarize(text, sentences=4).sentences == SENTENCES[:2]


@pytest.mark.parametrize("search", SEARCHES, ids=str)
@pytest.mark.parametrize("text", ["Pellwick", "Pellwick harbour reopens", SENTENCES[0]])
def test_a_lone_sentence_is_its_own_summary(text, search):
    assert selector().explain(text, min_length=40, **search).summary == text


@pytest.mark.parametrize(
    ("search", "length"),
    [({}, 100), ({"max_length": 1}, 1), ({"words": 30}, 30), ({"sentences": 1}, 400)],
)
def test_a_text_with_no_punctuation_is_cut_at_the_limit(search, length):
    summary = selector().summarize("the storm " * 300, **search)
    assert summary.text.lower().split() == ("the storm " * 300).split()[:length]
    assert summary.candidates[0].cut
    assert summary.tokens_read == 600


def test_a_cut_leaves_a_word_and_not_just_an_opening_quote():
    assert selector().explain('"Storms close harbours."', max_length=1).summary == "Storms"


def test_a_stray_mark_is_no_summary_though_nothing_else_fits():
    trace = selector().explain(f"{SENTENCES[0]}\n\n(", words=3)
    assert (trace.summary, trace.decisions[0].bars) == ("A storm closed", [None, "no words"])


def test_a_long_chain_of_denials_is_left_at_a_point_that_needs_no_more():
    chain = [f"It was not {number}." for number in range(600)]
    found = selector().summarize(" ".join(chain), max_length=12, beam_size=1).sentences
    assert found == chain[-len(found) :]


def test_by_section_gives_each_section_the_length():
    text = "\n\n".join(TEXT.replace("2019", str(year)) for year in range(2000, 2016))
    summary = selector().summarize(text, by_section=True, sentences=1)
    assert len(summary.sentences) == len(summary.text.split("\n\n")) > 1
    assert all(re.sub(r"\d{4}", "2019", x) in SENTENCES for x in summary.sentences)


def test_threads_that_share_a_model_get_what_they_would_alone():
    def explained(text):
        return selector().explain(text, sentences=2).model_dump(exclude={"seconds"})

    texts = [" ".join(SENTENCES[start:] + SENTENCES[:start]) for start in range(5)]
    with ThreadPoolExecutor(5) as pool:
        assert list(pool.map(explained, texts)) == list(map(explained, texts))


@pytest.mark.parametrize("search", [{"copy_constraint": False}, {"whole_phrases": True}])
def test_other_words_are_refused_with_the_model_that_writes_them(search):
    with pytest.raises(SummscopeError, match="use the model writer"):
        selector().summarize(TEXT, **search)
