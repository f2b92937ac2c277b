from math import log

import pytest

from summ_core import SummscopeError
from summ_core.check.verdict.other import OtherJudge
from summ_core.training.rewards import Attempt, entailment, load_reward, opening_reward


def reward(name, *texts):
    (value,) = load_reward(name)([Attempt(*texts)])
    return value


def test_rouge_and_weighted_sums():
    assert reward("rouge1", "ferries sank", "the ferry sank today") == pytest.approx(2 / 3)
    pair = "ferries sank", "ferry sank today"
    assert reward("rouge1+rouge2", *pair) == pytest.approx((4 / 5 + 2 / 3) / 2)
    assert reward("3*rouge1 + rouge2", *pair) == pytest.approx(0.75 * 4 / 5 + 0.25 * 2 / 3)


def test_the_opening_reward():
    opening = "a big old ferry sank today ."
    assert opening_reward("the ferry sank .\na big old ferry .", opening) == pytest.approx(4 / 7)
    assert opening_reward("a big old ferry .", opening) == 1


def test_a_user_s_function_gets_the_summary_and_the_reference():
    assert reward("operator:contains", "a ferry", "ferry") == 1
    with pytest.raises(SummscopeError, match="reward operator:add failed"):
        reward("operator:add", "a", "b")


def test_novelty_is_the_share_of_new_trigrams_times_the_relative_length():
    text, reference = "the old ferry sank in a storm", "one two three four five six seven eight"
    # Of "old ferry sank" and "ferry sank today", the text lacks the second.
    assert reward("novelty", "old ferry sank today", reference, text) == 1 / 2 * 4 / 8
    assert reward("novelty", "ferry sank in a", reference, text) == 0
    assert reward("novelty", "ha ha ha ha ha ha", reference, text) == 6 / 8
    assert reward("novelty", "", "", text) == 0


def test_entailment_is_a_mean_over_sentences_times_the_relative_length(monkeypatch):
    reference = "the ferry sank in a storm and nobody died ."

    class Table:
        def probabilities(self, pairs):
            chances = {(reference, "it sank ."): 0.9, (reference, "all died ."): 0.1}
            return [chances[pair] for pair in pairs]

    monkeypatch.setattr("summ_core.training.rewards.other_judge", lambda name: Table())
    batch = [Attempt(x, reference) for x in ("it sank .\nall died .", "it sank .", "")]
    assert entailment(batch) == pytest.approx([0.5 * 4 / 9, 0.9 * 2 / 9, 0])


def test_padding_a_summary_earns_no_novelty():
    text, reference = "the old ferry sank in a storm", "a ferry is lost"
    assert reward("novelty", "old ferry sank - - - -", reference, text) == 0
    assert reward("novelty", "ha " * 4, reference, text) == 1
    assert reward("novelty", "ha " * 30, reference, text) == 1


@pytest.mark.slow
def test_an_entailment_model_scores_pairs_in_batches(tmp_path):
    from tests.check.test_other_checkers import tiny_model

    model = OtherJudge(str(tiny_model(tmp_path, ["other", "entailment"], [log(0.3), log(0.7)])))
    pairs = [("it sank " * count, "it did") for count in range(1, 41)]
    assert model.probabilities(pairs) == pytest.approx([0.7] * 40)
    assert model.probabilities([]) == []
