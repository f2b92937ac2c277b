import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

import summ_core
from summ_core import rouge
from summ_core.evaluation.corpus import evaluate
from summ_core.io.corpus import Example


def test_precision_and_recall_on_an_uneven_pair():
    scores = rouge("red boats", "the red boat sank at dawn")
    assert scores.rouge1 == pytest.approx((100, 100 / 3, 50))
    assert scores.rouge2 == pytest.approx((100, 20, 100 / 3))


@pytest.mark.parametrize("separator", ["\n", " "])
def test_rouge_l_is_taken_sentence_by_sentence(separator):
    one, other = "Cats sleep.", "Dogs bark."
    assert rouge(one + separator + other, other + separator + one).rougeL.f1 == 100


def test_several_references_are_averaged():
    assert rouge("red boat", ["red boat", "blue car"]).rouge1.f1 == 50


def test_text_that_the_scorer_cannot_read_is_flagged():
    assert "letters a to z" in rouge("Паром затонул", "Паром затонул").note
    assert rouge("A café", "A café").note is None


def test_a_corpus_score_is_a_plain_mean_in_which_a_blank_text_counts():
    examples = [Example("Cats sleep.", ("Cats sleep.",)), Example("", ("Dogs bark.",))]
    result = evaluate(summ_core.load("lead-3"), examples)
    assert (result.mean("rouge1"), len(result.rows), result.without_summary) == (50, 2, 1)


SENTENCES = st.lists(st.lists(st.sampled_from("abcde"), max_size=12).map(" ".join), max_size=4)


@given(SENTENCES, SENTENCES)
def test_rouge_l_is_rouge_score_s(summary, reference):
    summary, reference = ("\n".join(["a", *lines, "b"]) for lines in (summary, reference))
    expected = RougeScorer(["rougeLsum"]).score(reference, summary)["rougeLsum"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("summ_core.metrics.subsequences._COLUMNS_HELD", 5)
        assert rouge(summary, reference).rougeL == pytest.approx([100 * x for x in expected])


def test_rouge_l_of_one_long_sentence():
    words = [f"w{number}" for number in range(3000)]
    assert rouge(" ".join(words[1000:] + words[:1000]), " ".join(words)).rougeL.f1 == pytest.approx(
        200 / 3
    )


def test_half_an_emoji_is_no_word():
    assert rouge("The bridge \ud83d closed.", "The bridge closed.").rouge1.f1 == 100
