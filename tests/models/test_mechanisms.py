"""Single mechanisms, on cases small enough to work out by hand."""

from dataclasses import replace
from math import log

import pytest
import torch
from torch.testing import assert_close

from summ_core.models.coverage import coverage_before, coverage_loss
from summ_core.models.kernels.shared import SharedMatrix
from summ_core.models.mechanisms.copy_bias import CopyBias
from summ_core.models.mechanisms.importance import ImportanceBias, selection
from summ_core.models.rnn.parts import RuleInput
from summ_core.models.rnn.types import StepInput
from summ_core.text.vocabulary import START
from summ_core.training.recipe import Stage
from tests.tiny import (
    ADDITIONS,
    VOCABULARY,
    loss_input,
    tiny_batch,
    tiny_blueprint,
    tiny_model,
    tiny_objective,
    tiny_pairs,
)


def test_coverage_counts_earlier_steps_only():
    attention = torch.tensor([[0.7, 0.3, 0.0], [0.5, 0.1, 0.4], [0.0, 0.5, 0.5]])
    expected = torch.tensor([[0.0, 0.0, 0.0], [0.7, 0.3, 0.0], [1.2, 0.4, 0.4]])
    assert_close(coverage_before(attention), expected)
    assert_close(coverage_loss(attention), torch.tensor([0.0, 0.6, 0.8]))


@pytest.mark.parametrize("variant", ["C11001", "G11100", "D11110", "C11111-gru-gate"])
@pytest.mark.parametrize("switch", [-1000.0, 1000.0])
def test_loss_and_gradients_stay_finite_at_extreme_scores(variant, switch):
    model = tiny_model(variant, **ADDITIONS)
    torch.nn.init.constant_(model.head.switch.bias, switch)
    extremes, score = [], model.attention.score

    def stretch(*inputs):
        scores = score(*inputs)
        extremes.append(1000 * (50 * (scores - scores.mean())).tanh())
        return extremes[-1]

    model.attention.score = stretch
    stage = Stage(steps=1, coverage_weight=1, importance_weight=1)
    loss = tiny_objective(model)(tiny_pairs(), stage).total
    loss.backward()
    assert torch.cat(extremes).max() > 990
    assert torch.cat(extremes).min() < -990
    assert loss.isfinite()
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())


def test_a_shared_matrix_gives_the_gradients_of_plain_products():
    torch.manual_seed(0)
    values = torch.randn(2, 5, 3, dtype=torch.double, requires_grad=True)
    query = torch.randn(2, 2, 3, dtype=torch.double, requires_grad=True)

    def three_steps(values, query):
        shared = SharedMatrix(values)
        for _ in range(3):
            query = shared.read(shared.match(query).softmax(-1))
        return query + values.sum()

    assert torch.autograd.gradcheck(three_steps, (values, query))


def step_after(word, scores):
    """In "a ferry left the harbour in a storm ." with `scores` as the last attention."""
    model = tiny_model(**ADDITIONS)
    memory = model.encode(tiny_batch(model, [2])[0])
    state = replace(model.start(memory), scores=torch.tensor([[scores]]))
    return StepInput(memory, state, torch.tensor([[VOCABULARY.ids[word]]]))


def test_a_copied_word_is_traced_to_its_places_by_attention():
    scores = [log(3), 9, 9, 9, 9, 9, log(1), 9, 9]
    expected = torch.tensor([0.75, 0, 0, 0, 0, 0, 0.25, 0, 0])
    assert_close(step_after("a", scores).copied[0, 0], expected)
    assert not step_after("said", scores).copied.any()


def test_copy_bias_favours_what_follows_and_keeps_its_place_over_a_generated_word():
    rule, blank, hidden = CopyBias(tiny_blueprint()), torch.zeros(1, 1, 9), torch.zeros(1, 1, 6)
    # Next word 3, next four 1, anything later 0.5, same sentence 1, used already -1.
    expected = torch.tensor([[[1.0, 0.0, 5.5, 2.5, 2.5, 2.5, 1.5, 1.5, 1.5]]])
    history = rule.start(blank)
    for word in ("ferry", "said"):
        scores, history, _ = rule(
            blank, RuleInput(step_after(word, [0.0] * 9), hidden, history, None)
        )
        assert_close(scores, expected)


def test_importance_bias_reads_the_word_and_its_sentence():
    model, rule = tiny_model(), ImportanceBias(tiny_blueprint())
    encoding = model.encode(tiny_batch(model, [1])[0]).encoding
    chances = torch.tensor([[0.2, 0.5, 0.77]])
    prepared = rule.prepare(encoding.adding(importance_logits=chances.logit()))
    scores, *_ = rule(torch.zeros(1, 1, 3), RuleInput(None, torch.zeros(1, 1, 6), None, prepared))
    assert_close(scores[0], 0.5 * chances.log() + 0.5 * log(0.49 + 0.01))


def test_important_words_are_those_in_a_pair_that_the_summary_has():
    # "a ferry left ." uses the first three words.
    right = torch.tensor([[20.0] * 3 + [-20.0] * 6])
    assert selection(loss_input(2, importance_logits=right)).mean() < 1e-6
    assert selection(loss_input(2, importance_logits=right.roll(1))).mean().item() == pytest.approx(
        2 * 20 / 9
    )


def test_source_features_add_position_sentence_and_count():
    model = tiny_model(features=ADDITIONS["features"])
    source, _ = tiny_batch(model, [0])
    ferry = 9  # in the second sentence, one of two, and in position bucket floor(2 * sqrt 9)
    for name, bucket in {"position": 6, "sentence": 1, "count": 2}.items():
        feature = model.features[name]
        assert_close(feature(source)[0, ferry], feature.table.weight[bucket])


def test_embeddings_gate_and_fed_vector_can_be_given():
    model = tiny_model("C10001-gate")
    source, _ = tiny_batch(model)
    memory = model.encode(source)
    again = model.encode(source, model.embed(source), memory.encoding.gate)
    assert_close(again.states.values, memory.states.values)
    assert not model.encode(source, gate=0 * memory.encoding.gate).states.values.any()

    start, state = torch.full((3, 1), START), model.start(memory)
    plain = model.step(memory, state, start).log_probs
    assert_close(model.step(memory, state, start, model.embedding(start)).log_probs, plain)
    assert not torch.allclose(
        model.step(memory, state, start, torch.ones(3, 1, 5)).log_probs, plain
    )
