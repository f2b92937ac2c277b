"""One text gets one score."""

from math import log

import pytest

import summ_core
from app.examples import EXAMPLES
from tests.tiny import TEXTS, tiny_model, tiny_summarizer


@pytest.mark.parametrize(
    ("name", "settings"),
    [("switch-pointer", {}), ("pointer-softmax", {}), ("s2s-att-pointer", {"mmi_weight": 0.5})],
)
@pytest.mark.parametrize("example", ["factory", "football"])
def test_a_found_summary_scores_the_same_when_it_is_typed(name, settings, example):
    model, text = summ_core.load(name), EXAMPLES[example].text
    found = model.explain(text, unknown="avoid", **settings).candidates[0]
    (typed,) = model.explain(text, summary=found.summary, **settings).candidates
    assert (typed.log_prob, typed.score) == pytest.approx((found.log_prob, found.score), abs=1e-3)


def test_an_unknown_word_pays_for_its_letters():
    model = tiny_summarizer()
    gibberish, unknown = (model.explain(TEXTS[2], summary=f"a {x}") for x in ("xqzv", "<unk>"))
    assert gibberish.log_probs[1] == pytest.approx(unknown.log_probs[1] - 5 * log(27), abs=1e-4)
    fall = unknown.candidates[0].log_prob - gibberish.candidates[0].log_prob
    assert fall == pytest.approx(5 * log(27), abs=1e-4)


def test_gibberish_scores_under_english():
    model, text = summ_core.load("s2s-att"), EXAMPLES["ferry"].text
    english, gibberish = (
        model.explain(text, summary=x).candidates[0].score
        for x in ("Mayor eats red apples", "Xqz vbnm plok wrt")
    )
    assert gibberish < english


def test_a_replaced_word_is_not_counted_as_copied():
    model = tiny_model("C00000")
    model.head.bias.data[1] = 100  # it writes nothing but <unk>
    trace = tiny_summarizer(model, min_length=6).explain("Zorblax won.")
    assert set(trace.origins) == {"replaced"}
    assert "zorblax won" in trace.summary.lower()
    assert trace.statistics.copy_rate == 0


def test_a_pasted_list_keeps_its_lines_and_each_is_checked_alone():
    text = "Fog closed the port on Monday. Ten ships waited outside. It opened at noon."
    lines = ["- Fog closed the port on Monday", "- Ten ships waited outside"]
    trace = summ_core.load("lead-3").explain(text, summary="\n".join(lines))
    assert trace.summary.splitlines() == trace.candidates[0].summary.splitlines() == lines
    assert len(trace.check["sentences"]) == 2
