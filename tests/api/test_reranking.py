import pytest

import summ_core
from app.examples import EXAMPLES
from summ_core import SummscopeError
from summ_core.locations import REVERSE_MODEL

TEXT = "The council said on Friday that the city museum will close for six days for repairs."


def test_mmi_ranks_by_both_directions_and_length():
    # The reverse model must know every word: a given word that it lacks pays for its letters.
    text = TEXT.replace("repairs", "work")
    model, reverse = summ_core.load("s2s-att-pointer"), summ_core.load(REVERSE_MODEL)
    before = model.summarize(text, n_best=12).candidates
    settings = {"mmi_weight": 0.7, "mmi_length_weight": 0.25}
    after = model.summarize(text, n_best=12, **settings).candidates
    for each in after:
        assert each.text == before[each.first_rank].text
        backwards = reverse.explain(each.text, summary=text).candidates[0].log_prob
        expected = each.log_prob + 0.7 * backwards + 0.25 * len(each.words)
        assert each.score == pytest.approx(expected, abs=1e-3)
    assert [each.score for each in after] == sorted((each.score for each in after), reverse=True)
    assert model.summarize(text, **settings).text == after[0].text


def test_the_reverse_model_prefers_a_sentence_s_own_headline():
    reverse = summ_core.load(REVERSE_MODEL)
    own, other = (
        reverse.explain(headline, summary=TEXT).candidates[0].log_prob
        for headline in ("City museum to close for repairs", "Council to meet on Friday")
    )
    assert own > other


def test_the_shipped_reverse_model_refuses_an_article():
    with pytest.raises(SummscopeError, match="use MMI with a headline model"):
        summ_core.load("article").summarize(EXAMPLES["ferry"].text, mmi_weight=1)
