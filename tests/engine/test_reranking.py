import pytest
import torch

import summ_core
from app.examples import EXAMPLES
from summ_core import SummscopeError
from summ_core.engine.marginal_relevance import picks
from summ_core.locations import REVERSE_MODEL
from summ_core.models.source import make_source
from summ_core.text.document import read_document
from tests.tiny import TEXTS, VOCABULARY, tiny_model, tiny_summarizer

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
        summ_core.load("writer").summarize(EXAMPLES["ferry"].text, mmi_weight=1)


def test_mmr_passes_over_a_near_copy_of_its_first_pick():
    # Their cosines with the text are 0.6, 0.8 and 0.8; the last is twice the second.
    text, candidates = torch.tensor([1.0, 0.0]), torch.tensor([[3.0, -4.0], [4.0, 3.0], [8.0, 6.0]])
    order, merits = zip(*picks(text, candidates, 0.7), strict=True)
    assert order == (1, 0, 2)
    assert merits == pytest.approx((0.56, 0.42 - 0.3 * 0, 0.56 - 0.3 * 1))
    assert [i for i, _ in picks(text, candidates, 1)] == [1, 2, 0]


def test_mmr_ranks_the_whole_beam_by_the_model_s_embeddings():
    model, settings = tiny_model(), {"beam_size": 6, "groups": 3, "unknown": "avoid"}
    summarizer = tiny_summarizer(model, **settings)

    def vector(text):
        ids = make_source([read_document(text)], VOCABULARY).ids[0]
        return model.embedding.weight[ids].mean(0)

    before = summarizer.summarize(TEXTS[2], n_best=6).candidates
    cosines = [torch.cosine_similarity(vector(x.text), vector(TEXTS[2]), 0).item() for x in before]
    (best,) = summarizer.summarize(TEXTS[2], mmr_weight=0.5).candidates
    assert best.score == pytest.approx(0.5 * max(cosines), abs=1e-5)
    assert best.text == before[best.first_rank].text
    with pytest.raises(SummscopeError, match="not by both"):
        summarizer.summarize(TEXTS[2], mmr_weight=0.5, mmi_weight=1)
