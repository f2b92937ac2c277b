import math

import pytest

from summ_core import SummscopeError
from summ_core.evaluation.corpus import score_outputs
from summ_core.io.corpus import Example
from summ_core.metrics.bertscore import bertscore
from summ_core.metrics.interface import METRICS, add_metric


def test_a_corpus_gets_bleu_from_pooled_counts():
    examples = [Example("", ("a b c d e f",)), Example("", ("p q r s", "w x y z w"))]
    result = score_outputs([["A b c d x"], ["p q\nr s"]], examples, metrics=["bleu"])
    # Of 1- to 4-grams, the first matches 4/5, 3/4, 2/3 and 1/2, and the second all 4, 3, 2 and 1.
    first = math.exp(1 - 6 / 5) * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25
    pooled = math.exp(1 - 10 / 9) * (8 / 9 * 6 / 7 * 4 / 5 * 2 / 3) ** 0.25
    assert result.column("bleu") == pytest.approx([100 * first, 100])
    assert result.totals()["bleu"] == pytest.approx(100 * pooled)


def test_a_users_metric_is_always_scored_and_the_costly_ones_only_if_asked(request):
    add_metric("letters", lambda summary, text, references: len(summary))
    request.addfinalizer(lambda: METRICS.pop("letters"))
    examples = [Example("A ferry sank.", ("ferry",))] * 2
    plain = score_outputs([["A ferry sank."], [""]], examples)
    assert (plain.further, plain.totals()["letters"]) == (("letters",), 6.5)
    checked = score_outputs([["A ferry sank."], [""]], examples, metrics=["support"])
    assert (checked.column("support"), checked.column("unchecked")) == ([1, 0], [0, 100])
    for name in [*checked.totals(), "completeness", "likelihood", "bleu"]:
        with pytest.raises(SummscopeError, match=f"already a metric named {name}"):
            add_metric(name, lambda *_: 1)
    with pytest.raises(SummscopeError, match="no metric 'meteor'"):
        score_outputs([["a"]] * 2, examples, metrics=["meteor"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("distilbert/distilbert-base-uncased", [83.3482, 84.1527]),
        ("FacebookAI/roberta-base", [93.0852, 89.2523]),
    ],
)
def test_bertscore_is_that_of_its_authors_package(model, expected):
    """By bert-score 0.3.13. It asks RoBERTa for a leading space, and was given it by hand."""
    pairs = {
        "The ferry sank near the harbour on Monday.": ["A boat went down outside the port."],
        "Voss opened the bridge.": ["The council met.", "The mayor opened a new bridge on Monday."],
    }
    scores = [bertscore(summary, "", references, model) for summary, references in pairs.items()]
    assert scores == pytest.approx(expected, abs=0.001)
    assert bertscore("", "", ["A boat."], model) == 0
