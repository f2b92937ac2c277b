"""The selector's terms, worked out by hand."""

from dataclasses import replace
from math import tanh

import pytest
import torch
from torch.testing import assert_close

from summ_core.models.protocol import STOP
from tests.models.selector.tiny import SENTENCES, TEXT, WORTH, checkpoint, source_of

SHORT = "Storm hit Ansel. Ferry left Ansel today. Rope sold."  # 4, 5 and 3 tokens


def f1(matches, length, reference):
    precision, recall = matches / length, matches / reference
    return 100 * 2 * precision * recall / (precision + recall)


@pytest.fixture
def plain():
    """Give a model with no learned corrections, and a memory whose gates and ratings are known."""
    model = checkpoint().model
    for weight in (*model.correct.parameters(), *model.length.parameters(), model.repetition):
        weight.zero_()  # so the reference has 55 tokens, and a repeated word earns half
    openness = torch.tensor([0.9, 0.5, 0.8, 0.1, 0.7, 0.3, 0.6, 0.2, 0.1, 0.4, 0.3, 0.1])
    memory = model.encode(source_of(SHORT), gate=openness[None, :, None].expand(1, -1, 6))
    chances = torch.tensor([[0.6, 0.5, 0.1, 0.9], [0.3, 0.4, 0.2, 0.25], [0.1, 0.2, 0.7, 0.8]])
    return model, replace(memory, ratings=chances.logit()[None])


def terms_at(model, memory, *actions):
    signals = model.force(memory, torch.tensor([[*actions, STOP]])).signals
    return {name: values[0, -1].tolist() for name, values in signals.items()}


def test_the_first_step_s_terms(plain):
    terms = terms_at(*plain)
    content = [f1(passed, n, 55) - 0.05 * n for passed, n in [(2.3, 4), (1.9, 5), (0.8, 3)]]
    assert terms["content"] == pytest.approx(content, abs=1e-4)
    assert terms["coverage"] == [0, 0, 0]
    assert terms["main_point"] == pytest.approx([4 * 0.6, 4 * 0.3, 4 * 0.1])
    assert terms["key_fact"] == pytest.approx([3 * 0.5, 3 * 0.4, 3 * 0.2])
    assert terms["debris"] == pytest.approx([-2 * 0.1, -2 * 0.2, -2 * 0.7])
    assert terms["dangling"] == pytest.approx([-6 * 0.1, -6 * 0.75, -6 * 0.2], abs=1e-5)


def test_a_later_step_counts_what_has_been_said(plain):
    terms, again = terms_at(*plain, 1), 0.6 + 0.1  # "Ansel" and the stop
    gain = f1(2.3 + 1.9, 9, 55) - f1(2.3, 4, 55)
    assert terms["content"][1] == pytest.approx(gain - 0.05 * 5, abs=1e-4)
    lost = f1(2.3 + 1.9, 9, 55) - f1(2.3 + 1.9 - again / 2, 9, 55)
    assert terms["coverage"][1] == pytest.approx(-lost - 3 * 0.4 * (again / 1.9) ** 2, abs=1e-4)
    assert terms["main_point"][1] == pytest.approx(4 * 0.3 * (1 - 0.6))


def test_the_learned_correction_is_a_number_of_matches(plain):
    before = terms_at(*plain)["content"][2]
    plain[0].correct.bias[0] = 0.5
    expected = f1(0.8 + 0.5 * tanh(0.8), 3, 55) - f1(0.8, 3, 55)
    assert terms_at(*plain)["content"][2] - before == pytest.approx(expected, abs=1e-4)


def test_only_an_earlier_sentence_supplies_a_referent(plain):
    plain[0].link.weight.zero_()
    plain[0].link.bias.zero_()  # so each link has a chance of a half
    first, _, last = terms_at(*plain, 2)["dangling"]
    assert [first, last] == pytest.approx([-6 * 0.1, -6 * 0.2 / 2], abs=1e-5)


def test_the_gate_is_the_only_way_from_the_words_to_the_scores():
    model, actions = checkpoint().model, torch.tensor([[1, 3, STOP]])
    sources = source_of(SHORT), source_of("The dive ended. Nine old anchors rusted. We left.")

    def scores(openness):
        gate = torch.full((1, 12, 6), openness)
        return [model.force(model.encode(x, gate=gate), actions).signals["scores"] for x in sources]

    assert_close(*scores(0.0))
    assert (torch.sub(*scores(0.5)).abs() > 1e-4).all()


def test_a_sentence_whose_gates_are_closed_earns_nothing():
    model, source = checkpoint().model, source_of(SHORT)
    terms = terms_at(model, model.encode(replace(source, gate_open=source.sentences != 1)))
    assert terms["content"][1] == pytest.approx(-WORTH["token"] * 5)
    assert terms["main_point"][1] + terms["key_fact"][1] < 0.01


def test_padding_changes_nothing():
    model, texts = checkpoint().model, [SHORT, TEXT, "Storm", SENTENCES[0]]
    actions = torch.tensor([[1, STOP]])
    memory = model.encode(source_of(*texts))
    together = model.force(memory, actions.expand(len(texts), -1))
    for row, text in enumerate(texts):
        alone = model.force(model.encode(source_of(text)), actions)
        (scores,) = alone.signals["scores"]
        assert_close(together.signals["scores"][row, :, : scores.shape[1]], scores)
        assert_close(together.log_probs[row], alone.log_probs[0])


def test_encoding_a_text_s_own_embeddings_changes_nothing():
    model, source = checkpoint().model, source_of(TEXT)
    assert_close(model.encode(source, model.embed(source)).ratings, model.encode(source).ratings)
