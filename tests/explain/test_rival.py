"""Which word a summary's is set against. The text is fictional."""

import pytest

from tests.tiny import tiny_model, tiny_summarizer

TEXT = (
    "Tomas Okonedo, a young postman, headed the winning goal for Ansel. "
    "The visitors lost control after Piet Varnham was sent off for a second foul. "
    "The club expects to hire 120 stewards for the final. Critics counted 87 empty seats at noon."
)


@pytest.mark.parametrize("variant", ["C10101", "pointer-softmax"])
def test_the_odds_are_those_that_forcing_each_word_gives(variant):
    model = tiny_summarizer(tiny_model(variant))
    ours, theirs = (model.explain(TEXT, summary=f"The {word}") for word in ("club", "visitors"))
    found = model.attribute(ours, "gradient", 1, instead="visitors")
    assert found.log_odds == pytest.approx(ours.log_probs[1] - theirs.log_probs[1], abs=1e-4)
